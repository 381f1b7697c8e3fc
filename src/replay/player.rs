use super::head::Head;
use super::recording::Recording;
use super::tape::Tape;
use crate::Error;
use crate::sim::{FixedStepper, InputHandler, Step};
use crate::time::{SimTime, Tick, Ticks};

/// Wraps a world, feeds it a [`Recording`], and checks its state against the recorded digests.
///
/// Step the replay in place of the world, at any frame rate or warp. It halts at the end, or at
/// the first digest that differs, and no tick runs or counts as dropped after that. A coast stops
/// at each digest.
///
/// ```
/// use tickwarp::prelude::*;
/// use tickwarp::replay::{Recorder, Replay};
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
/// # Ok::<(), tickwarp::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Replay<W, E> {
    world: W,
    tape: Tape<E>,
    head: Head,
    end: Tick,
    digest: fn(&W, SimTime) -> u64,
    outcome: Option<Result<(), Error>>,
}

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
        recording.starts_from(now, || digest(&world, now))?;
        let (mut tape, end) = (Tape::new(|_| 0), recording.end().tick());
        tape.append(recording);
        let (head, outcome) =
            (Head::new(&tape, now, 0, false), (end == now.tick()).then_some(Ok(())));
        Ok(Self { world, tape, head, end, digest, outcome })
    }

    /// `None` while it plays, then whether it reached the end with every digest equal.
    ///
    /// The error is [`Error::ReplayDiverged`], or says that the clock was moved between steps.
    pub fn outcome(&self) -> Option<Result<(), Error>> {
        self.outcome
    }

    /// The world, to draw it.
    pub fn world(&self) -> &W {
        &self.world
    }

    /// The world, to change it. A change to its state shows at the next digest.
    pub fn world_mut(&mut self) -> &mut W {
        &mut self.world
    }

    /// Ends the replay, and returns the world.
    pub fn into_world(self) -> W {
        self.world
    }

    /// Whether it goes on, given that the clock is at `now`.
    fn follows(&mut self, now: SimTime) -> bool {
        self.outcome = self.outcome.or(now.goes_on_from(self.head.now).err().map(Err));
        self.outcome.is_none()
    }
}

impl<W: FixedStepper + InputHandler<E>, E> FixedStepper for Replay<W, E> {
    fn step(&mut self, step: &mut Step) {
        if self.follows(step.now()) {
            let Self { world, tape, head, .. } = self;
            while head.use_up_an_input(tape, world, step) {}
            head.step(world, step);
            let tick = head.now.tick();
            if head.expected(tape).is_some_and(|digest| digest != (self.digest)(world, head.now)) {
                self.outcome = Some(Err(Error::ReplayDiverged { tick }));
            } else if tick == self.end {
                self.outcome = Some(Ok(()));
            }
        }
        if self.outcome.is_some() {
            step.finish();
        }
    }

    fn coast(&mut self, from: SimTime, limit: Ticks) -> Ticks {
        if self.follows(from) { self.head.coast(&mut self.world, limit) } else { Ticks::ZERO }
    }

    fn coast_limit(&self, from: SimTime) -> Ticks {
        let follows = self.outcome.is_none() && from == self.head.now;
        if follows {
            self.head.ticks_to_next().min(self.world.coast_limit(from))
        } else {
            Ticks::ZERO
        }
    }

    fn is_ready(&self, tick: Tick) -> bool {
        self.outcome.is_none() && self.world.is_ready(tick)
    }
}
