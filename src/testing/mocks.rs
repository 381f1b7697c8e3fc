use core::time::Duration;

use crate::present::{Presentation, PresentationInstant};
use crate::sim::{FixedStepper, Step};
use crate::source::TimeSource;
use crate::time::{SimTime, Tick, Ticks};

mockall::mock! {
    /// A mock [`TimeSource`], with `expect_now()`. A clock reads it once when it is built.
    ///
    /// ```
    /// use std::time::Duration;
    /// use tickwarp::prelude::*;
    /// use tickwarp::testing::MockTimeSource;
    ///
    /// let mut source = MockTimeSource::new();
    /// source.expect_now().once().return_const(Duration::ZERO);
    /// SimulationClock::new(source, TickRate::HZ_60);
    /// ```
    #[derive(Debug)]
    pub TimeSource {}

    impl TimeSource for TimeSource {
        fn now(&self) -> Duration;
    }
}

mockall::mock! {
    /// A mock [`FixedStepper`] that never coasts and is always ready, so `expect_step()` is enough.
    ///
    /// ```
    /// use tickwarp::testing::MockFixedStepper;
    /// use tickwarp::{ManualSource, SimulationClock, TickRate, Ticks};
    ///
    /// let mut world = MockFixedStepper::new();
    /// world.expect_step().times(3).return_const(());
    /// SimulationClock::new(ManualSource::new(), TickRate::HZ_60).run_ticks(Ticks::new(3), &mut world);
    /// ```
    #[derive(Debug)]
    pub FixedStepper {}

    impl FixedStepper for FixedStepper {
        fn step(&mut self, step: &mut Step);
    }
}

mockall::mock! {
    /// A mock [`Presentation`], with `expect_present()`.
    ///
    /// ```
    /// use tickwarp::prelude::*;
    /// use tickwarp::testing::MockPresentation;
    ///
    /// let mut screen = MockPresentation::<u32>::new();
    /// screen.expect_present().once().withf(|world, _| *world == 7).return_const(());
    /// SimulationClock::new(ManualSource::new(), TickRate::HZ_60).present(&7, &mut screen);
    /// ```
    pub Presentation<W: ?Sized + 'static> {}

    impl<W: ?Sized + 'static> Presentation<W> for Presentation<W> {
        fn present(&mut self, world: &W, at: PresentationInstant);
    }
}

mockall::mock! {
    #[derive(Debug)]
    pub AllMethods {}

    impl FixedStepper for AllMethods {
        fn step(&mut self, step: &mut Step);
        fn coast(&mut self, from: SimTime, limit: Ticks) -> Ticks;
        fn coast_limit(&self, from: SimTime) -> Ticks;
    }
}

mockall::mock! {
    #[derive(Debug)]
    pub Readiness {
        pub fn is_ready(&self, tick: Tick) -> bool;
    }
}

use __mock_MockAllMethods_FixedStepper as expectations;

/// A mock of all of [`FixedStepper`]. It is ready unless
/// [`expect_is_ready`](Self::expect_is_ready) is used.
///
/// ```
/// use tickwarp::prelude::*;
/// use tickwarp::testing::MockCoastingStepper;
///
/// let mut world = MockCoastingStepper::new();
/// world.expect_coast().once().returning(|_, limit| limit);
/// world.expect_step().once().return_const(());
/// SimulationClock::new(ManualSource::new(), TickRate::HZ_60).run_ticks(Ticks::new(99), &mut world);
/// ```
#[derive(Debug, Default)]
pub struct MockCoastingStepper {
    mock: MockAllMethods,
    readiness: Option<MockReadiness>,
}

impl MockCoastingStepper {
    /// A mock with no expectations.
    pub fn new() -> Self {
        Self::default()
    }

    /// Expects calls to [`step`](FixedStepper::step).
    pub fn expect_step(&mut self) -> &mut expectations::__step::Expectation {
        self.mock.expect_step()
    }

    /// Expects calls to [`coast`](FixedStepper::coast). An empty coast is never offered.
    pub fn expect_coast(&mut self) -> &mut expectations::__coast::Expectation {
        self.mock.expect_coast()
    }

    /// Expects calls to [`coast_limit`](FixedStepper::coast_limit), which come only to a part of a
    /// larger world.
    pub fn expect_coast_limit(&mut self) -> &mut expectations::__coast_limit::Expectation {
        self.mock.expect_coast_limit()
    }

    /// Expects calls to [`is_ready`](FixedStepper::is_ready).
    pub fn expect_is_ready(&mut self) -> &mut __mock_MockReadiness::__is_ready::Expectation {
        self.readiness.get_or_insert_default().expect_is_ready()
    }

    /// Checks that the expectations so far were met, and clears them.
    pub fn checkpoint(&mut self) {
        self.readiness = None;
        self.mock.checkpoint();
    }
}

impl FixedStepper for MockCoastingStepper {
    fn step(&mut self, step: &mut Step) {
        self.mock.step(step);
    }

    fn coast(&mut self, from: SimTime, limit: Ticks) -> Ticks {
        self.mock.coast(from, limit)
    }

    fn coast_limit(&self, from: SimTime) -> Ticks {
        self.mock.coast_limit(from)
    }

    fn is_ready(&self, tick: Tick) -> bool {
        self.readiness.as_ref().is_none_or(|mock| mock.is_ready(tick))
    }
}
