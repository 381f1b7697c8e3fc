use super::recording::Recording;
use super::tape::Tape;
use crate::Error;
use crate::sim::{FixedStepper, InputHandler, Step};
use crate::time::{SimTime, Tick, Ticks};

/// Wraps a world, feeds it a [`Recording`], and checks its state against the recorded digests.
///
/// Step the replay in place of the world, at any frame rate or warp. It halts at the end, or at
/// the first digest that differs, and is unready from then on.
///
/// A coast stops at each digest. In a [determinism check](crate::testing::DeterminismCheck) it
/// stops only at the last one, so that long coasts are tested too.
///
/// ```
/// use tickwarp::*;
///
/// #[derive(Default)]
/// struct Bank { gold: u64 }
///
/// impl FixedStepper for Bank {
///     fn step(&mut self, _: &mut Step) { self.gold += 1; }
/// }
///
/// impl InputHandler<u64> for Bank {
///     fn handle(&mut self, input: Input<u64>, _: &mut Step) { self.gold *= input.event(); }
/// }
///
/// let digest = |bank: &Bank, _: SimTime| bank.gold;
/// let mut clock = SimulationClock::new(ManualSource::new(), TickRate::HZ_60);
/// let mut queue = InputQueue::new();
/// let mut recorder = Recorder::new(Bank::default(), clock.time(), Ticks::new(60), digest)?;
/// for bet in [2, 3] {
///     queue.push(bet).expect("the queue has room");
///     clock.run_ticks(Ticks::new(100), &mut queue.feed(&clock, &mut recorder));
/// }
///
/// clock.reset();
/// let mut replay = Replay::new(Bank::default(), clock.time(), recorder.to_recording()?, digest)?;
/// clock.run_ticks(Ticks::MAX, &mut replay);
/// assert_eq!(replay.outcome(), Some(Ok(())));
/// assert_eq!(replay.world().gold, 400);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Replay<W, E>(pub(super) Tape<W, E>);

impl<W, E> Replay<W, E> {
    /// Starts to replay into `world`, whose clock reads `now`.
    ///
    /// # Errors
    /// If the recording has another tick rate, starts at another tick, or starts from another
    /// state.
    pub fn new(
        world: W,
        now: SimTime,
        recording: Recording<E>,
        digest: fn(&W, SimTime) -> u64,
    ) -> Result<Self, Error> {
        let mut replay = Self(Tape::new(world, now));
        replay.0.open(recording, digest)?;
        replay.stop_at_the_end();
        Ok(replay)
    }

    /// `None` while it plays, then whether it reached the end with every digest equal.
    ///
    /// The error is [`Error::ReplayDiverged`], or says that the clock was moved between steps.
    pub fn outcome(&self) -> Option<Result<(), Error>> {
        self.0.stop
    }

    /// The world, to draw it.
    pub fn world(&self) -> &W {
        &self.0.world
    }

    /// The world, to change it. A change to its state shows at the next digest.
    pub fn world_mut(&mut self) -> &mut W {
        &mut self.0.world
    }

    /// Ends the replay, and returns the world.
    pub fn into_world(self) -> W {
        self.0.world
    }

    fn stop_at_the_end(&mut self) {
        if self.0.digests.as_ref().is_some_and(|digests| digests.next().is_none()) {
            self.0.stop = Some(Ok(()));
        }
    }
}

impl<W: FixedStepper + InputHandler<E>, E> FixedStepper for Replay<W, E> {
    fn step(&mut self, step: &mut Step) {
        while self.0.due_input(step.now()).is_some() {
            self.0.world.handle(self.0.inputs.pop_front().expect("it is due"), step);
        }
        self.0.step(step);
        self.stop_at_the_end();
        step.halted |= self.0.stop.is_some();
    }

    fn coast(&mut self, from: SimTime, limit: Ticks) -> Ticks {
        self.0.coast(from, limit)
    }

    fn coast_limit(&self, from: SimTime) -> Ticks {
        self.0.coast_limit(from)
    }

    fn is_ready(&self, tick: Tick) -> bool {
        self.0.is_ready(tick)
    }
}
