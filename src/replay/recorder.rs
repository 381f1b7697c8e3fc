use alloc::vec;
use alloc::vec::Vec;

use super::recording::{Checkpoint, Recording};
use crate::Error;
use crate::sim::{FixedStepper, Input, InputHandler, Step, offer_coast};
use crate::time::{SimTime, Tick, Ticks};

/// Wraps a world, and records the inputs that it takes and digests of its state.
///
/// Step the recorder in place of the world. See [`Replay`](crate::Replay) for an example.
///
/// It sees only the inputs that come through it, as from [`InputQueue::feed`](crate::InputQueue::feed).
/// **If the world holds a queue of its own, nothing from that queue is recorded.**
///
/// Memory grows with the events and not the ticks: whenever the digests outnumber the inputs by
/// 1,024, every other one is dropped and their spacing doubles.
///
/// ```
/// use tickwarp::prelude::*;
/// use tickwarp::replay::Recorder;
/// # #[derive(Clone)]
/// # struct Bank { gold: u64 }
/// # impl FixedStepper for Bank {
/// #     fn step(&mut self, _: &mut Step) { self.gold += 1; }
/// # }
/// # impl InputHandler<u64> for Bank {
/// #     fn handle(&mut self, input: Input<u64>, _: &mut Step) { self.gold += input.event(); }
/// # }
///
/// let mut clock = SimulationClock::new(ManualSource::new(), TickRate::HZ_60);
/// let digest = |bank: &Bank, _| bank.gold;
/// let mut recorder = Recorder::new(Bank { gold: 0 }, clock.time(), Ticks::new(60), digest)?;
/// let mut queue = InputQueue::new();
/// queue.push(100).unwrap();
/// clock.run_ticks(Ticks::new(90), &mut queue.feed(&clock, &mut recorder));
/// assert_eq!(recorder.to_recording()?.inputs().len(), 1);
/// # Ok::<(), tickwarp::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Recorder<W, E> {
    world: W,
    digest: fn(&W, SimTime) -> u64,
    recording: Recording<E>,
    spacing: Ticks,
    now: SimTime,
    interruption: Option<Error>,
}

impl<W, E> Recorder<W, E> {
    const SPARE_DIGESTS: usize = 1024;

    /// Starts to record `world` at `now`, taking a digest `every` so many ticks.
    ///
    /// The digest must be the same in every run and on every machine that will replay it, which
    /// std's `DefaultHasher` does not promise. So it is a plain function, which captures nothing.
    ///
    /// # Errors
    /// If `every` is zero.
    pub fn new(
        world: W,
        now: SimTime,
        every: Ticks,
        digest: fn(&W, SimTime) -> u64,
    ) -> Result<Self, Error> {
        let spacing = every.checked_period()?;
        let checkpoints = vec![Checkpoint::of(&world, now, digest)];
        let recording = Recording { rate: now.rate(), inputs: Vec::new(), checkpoints };
        Ok(Self { world, digest, recording, spacing, now, interruption: None })
    }

    /// The world, to draw it.
    pub fn world(&self) -> &W {
        &self.world
    }

    /// The world, to change it. No change made here is recorded.
    pub fn world_mut(&mut self) -> &mut W {
        &mut self.world
    }

    /// Ends the recording, and returns the world.
    pub fn into_world(self) -> W {
        self.world
    }

    /// The recording so far, ending with a digest of the present state.
    ///
    /// # Errors
    /// If the clock was moved between steps, as by `reset` or `rewind`: a recording is one
    /// unbroken run.
    pub fn to_recording(&self) -> Result<Recording<E>, Error>
    where
        E: Clone,
    {
        if let Some(error) = self.interruption {
            return Err(error);
        }
        let mut recording = self.recording.clone();
        // The inputs of a step that panicked belong to no finished tick.
        recording.inputs.retain(|input| input.tick() < self.now.tick());
        if recording.end() != self.now {
            recording.checkpoints.push(Checkpoint::of(&self.world, self.now, self.digest));
        }
        Ok(recording)
    }

    fn next_digest(&self) -> Tick {
        self.recording.end().tick() + self.spacing
    }

    /// Digests are taken after a step, so this leaves room for one. A broken run takes none.
    fn ticks_to_digest(&self, from: SimTime) -> Ticks {
        let is_unbroken = self.interruption.is_none() && from == self.now;
        if is_unbroken { from.tick().until(self.next_digest()) - Ticks::ONE } else { Ticks::MAX }
    }

    /// Whether the run is still unbroken, given that the clock is at `now`.
    fn follows(&mut self, now: SimTime) -> bool {
        self.interruption = self.interruption.or(super::continues(self.now, now).err());
        self.interruption.is_none()
    }

    fn take_digest(&mut self) {
        let Recording { inputs, checkpoints, .. } = &mut self.recording;
        checkpoints.push(Checkpoint::of(&self.world, self.now, self.digest));
        // An odd count keeps both the first and the newest.
        if checkpoints.len() > inputs.len() + Self::SPARE_DIGESTS && checkpoints.len() % 2 == 1 {
            *checkpoints = checkpoints.iter().copied().step_by(2).collect();
            self.spacing += self.spacing;
        }
    }
}

impl<W: FixedStepper, E> FixedStepper for Recorder<W, E> {
    fn step(&mut self, step: &mut Step) {
        if step.is_in_a_check {
            // Digests would cut short the coasts that are to be tested.
            self.spacing = Ticks::MAX;
        }
        self.world.step(step);
        if self.follows(step.now()) {
            self.now += Ticks::ONE;
            if self.now.tick() == self.next_digest() {
                self.take_digest();
            }
        }
    }

    fn coast(&mut self, from: SimTime, limit: Ticks) -> Ticks {
        self.follows(from);
        let limit = limit.min(self.ticks_to_digest(from));
        let coasted = offer_coast(&mut self.world, from, limit);
        self.now += coasted;
        coasted
    }

    fn coast_limit(&self, from: SimTime) -> Ticks {
        self.world.coast_limit(from).min(self.ticks_to_digest(from))
    }

    fn is_ready(&self, tick: Tick) -> bool {
        self.world.is_ready(tick)
    }
}

impl<W: InputHandler<E>, E: Clone> InputHandler<E> for Recorder<W, E> {
    fn handle(&mut self, input: Input<E>, step: &mut Step) {
        // A replay must hand it over in the tick that took it, whatever tick it was meant for.
        let input = input.moved_to(step.tick());
        if self.follows(step.now()) {
            self.recording.inputs.push(input.clone());
        }
        self.world.handle(input, step);
    }
}
