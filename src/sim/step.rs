use core::time::Duration;

use crate::time::{SimTime, Tick, TickRate, Ticks, UniqueStamp};

/// The clock as a world sees it for one tick.
///
/// It offers no alpha, no wall time and no time scale, so state cannot depend on them.
/// To get one in a test, call [`GameClock::step`](crate::GameClock::step).
///
/// ```
/// use tickwarp::prelude::*;
///
/// GameClock::new(TickRate::hz(50)).step(&mut step_fn(|step| {
///     assert_eq!((step.tick(), step.delta_secs_f64()), (Tick::ZERO, 0.02));
/// }));
/// ```
#[derive(Debug)]
pub struct Step {
    pub(super) now: SimTime,
    /// The clock's own time, which `now` is not in a step of another rate.
    pub(super) outer_now: SimTime,
    pub(super) stamps_taken: u64,
    pub(crate) marks: Marks,
}

/// What a step tells those who run it. It passes through any wrapper of the user's.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Marks {
    pub halted: bool,
    /// The world has ended on purpose, as a replay does, so later ticks are not missed.
    pub finished: bool,
    /// The world plays its past, and takes no new input before this tick. It also says so in the
    /// first step after that past.
    pub ignores_input_until: Option<Tick>,
}

impl Step {
    /// Halts for good.
    pub(crate) fn finish(&mut self) {
        (self.marks.halted, self.marks.finished) = (true, true);
    }

    /// The clock's own time, and the stamps that have been taken in it.
    pub(crate) fn progress(&self) -> (SimTime, u64) {
        (self.outer_now, self.stamps_taken)
    }

    /// The tick being left. What is due at this tick fires in this step.
    pub fn tick(&self) -> Tick {
        self.now.tick()
    }

    /// The time being left.
    pub fn now(&self) -> SimTime {
        self.now
    }

    /// The time that the clock's own step leaves. It differs from [`now`](Self::now) only inside
    /// [`at_rate`](Self::at_rate).
    ///
    /// What a slower system does is shown at the end of its own, longer tick. Raise a cue or end a
    /// life with this time to have it shown with the clock's next tick.
    ///
    /// ```
    /// use tickwarp::prelude::*;
    ///
    /// let mut clock = SimulationClock::new(ManualSource::new(), TickRate::HZ_60);
    /// let (mut cues, mut reader) = (Cues::new(), CueReader::new());
    /// clock.run_ticks(Ticks::new(2), &mut step_fn(|step| step.at_rate(TickRate::hz(10), |slow| {
    ///     cues.raise(slow.now(), "in six ticks");
    ///     cues.raise(slow.outer_now(), "at once");
    /// })));
    /// assert!(reader.read(&cues, clock.render_time()).eq(["at once"]));
    /// ```
    pub fn outer_now(&self) -> SimTime {
        self.outer_now
    }

    /// The length of the tick in seconds, which is the same at any warp.
    pub fn delta_secs_f64(&self) -> f64 {
        self.now.rate().tick_secs_f64()
    }

    /// [`delta_secs_f64`](Self::delta_secs_f64) as an `f32`.
    #[doc(alias = "delta_secs")]
    pub fn delta_secs_f32(&self) -> f32 {
        self.delta_secs_f64() as f32
    }

    /// The length of the tick, rounded down to a nanosecond. A sum of these drifts, so take the
    /// time that has passed from [`now`](Self::now).
    pub fn delta(&self) -> Duration {
        self.now.rate().duration_of(Ticks::ONE)
    }

    /// A new id for something made in this tick.
    pub fn unique_now(&mut self) -> UniqueStamp {
        UniqueStamp::next(&mut self.stamps_taken, self.outer_now)
    }

    /// Ends the frame after this tick, so that the game can react before more time passes.
    ///
    /// The report says [`halted`](crate::FrameReport::halted), the picture shows this tick's result,
    /// and the rest of the frame does not count as dropped. The next frame runs as usual unless you pause.
    pub fn halt(&mut self) {
        self.marks.halted = true;
    }

    /// Runs a system at another rate: once for each tick of `rate` that begins within this step,
    /// so not at all, once or several times.
    ///
    /// The inner step has that rate's ticks and delta. Its stamps and its halt are this step's.
    /// Nothing is stored, so there is nothing to save. A world that coasts stops at
    /// [`SimTime::next_at_rate`]. To draw what a slower system sets, see
    /// [`PresentationInstant::at_rate`](crate::PresentationInstant::at_rate).
    ///
    /// ```
    /// use tickwarp::prelude::*;
    ///
    /// let (mut clock, mut thoughts) = (GameClock::new(TickRate::HZ_60), 0);
    /// for _ in 0..60 {
    ///     clock.step(&mut step_fn(|step| step.at_rate(TickRate::hz(10), |_| thoughts += 1)));
    /// }
    /// assert_eq!(thoughts, 10);
    /// ```
    pub fn at_rate(&mut self, rate: TickRate, mut run: impl FnMut(&mut Step)) {
        let outer = self.now;
        for tick in outer.tick_at(rate).get()..(outer + Ticks::ONE).tick_at(rate).get() {
            self.now = SimTime::new(Tick::new(tick), rate);
            run(self);
        }
        self.now = outer;
    }

    /// Hands the step over by value and takes it back, for an engine whose systems can only reach
    /// what it owns, such as a Bevy resource.
    ///
    /// ```
    /// use tickwarp::{GameClock, TickRate, step_fn};
    ///
    /// let mut resource = None;
    /// GameClock::new(TickRate::HZ_60).step(&mut step_fn(|step| {
    ///     step.lend(|step| {
    ///         resource.insert(step).unique_now(); // the engine runs its systems
    ///         resource.take().unwrap()
    ///     });
    ///     assert_eq!(step.unique_now().to_string(), "0#2");
    /// }));
    /// ```
    pub fn lend(&mut self, run: impl FnOnce(Step) -> Step) {
        let returned = run(Self { ..*self });
        self.stamps_taken = self.stamps_taken.max(returned.stamps_taken);
        self.marks = Marks { halted: self.marks.halted || returned.marks.halted, ..returned.marks };
    }
}
