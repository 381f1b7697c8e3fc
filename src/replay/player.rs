use alloc::collections::VecDeque;

use super::digests::Digests;
use super::fed::ticks_to_next;
use super::recording::Recording;
use crate::Error;
use crate::sim::{FixedStepper, Input, InputHandler, Step, offer_coast};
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
pub struct Replay<W, E> {
    world: W,
    inputs: VecDeque<Input<E>>,
    digests: Digests<W>,
    now: SimTime,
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
        super::continues(recording.start(), now)?;
        let digests = Digests::start(recording.checkpoints, digest, &world, now)?;
        let outcome = digests.are_all_matched().then_some(Ok(()));
        Ok(Self { world, inputs: recording.inputs.into(), digests, now, outcome })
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

    /// Whether there is more to play, given that the clock is at `now`.
    fn plays(&mut self, now: SimTime) -> bool {
        self.outcome = self.outcome.or(super::continues(self.now, now).err().map(Err));
        self.outcome.is_none()
    }

    /// The ticks to the next step that takes an input or leads to a digest.
    fn ticks_to_next_entry(&self) -> Ticks {
        ticks_to_next(self.inputs.front(), self.now).min(self.digests.coast_limit(self.now))
    }
}

impl<W: FixedStepper + InputHandler<E>, E> FixedStepper for Replay<W, E> {
    fn step(&mut self, step: &mut Step) {
        if self.plays(step.now()) {
            let due = self.inputs.iter().take_while(|input| input.tick() == step.tick()).count();
            for input in self.inputs.drain(..due) {
                self.world.handle(input, step);
            }
            self.world.step(step);
            self.now += Ticks::ONE;
            let compared = self.digests.compare_after(step, &self.world);
            self.outcome =
                (compared.is_err() || self.digests.are_all_matched()).then_some(compared);
        }
        if self.outcome.is_some() {
            step.halt();
        }
    }

    fn coast(&mut self, from: SimTime, limit: Ticks) -> Ticks {
        if !self.plays(from) {
            return Ticks::ZERO;
        }
        let limit = limit.min(self.ticks_to_next_entry());
        let coasted = offer_coast(&mut self.world, from, limit);
        self.now += coasted;
        coasted
    }

    fn coast_limit(&self, from: SimTime) -> Ticks {
        let plays = self.outcome.is_none() && from == self.now;
        if plays {
            self.world.coast_limit(from).min(self.ticks_to_next_entry())
        } else {
            Ticks::ZERO
        }
    }

    fn is_ready(&self, tick: Tick) -> bool {
        self.outcome.is_none() && self.world.is_ready(tick)
    }
}
