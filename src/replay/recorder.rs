use super::digests::Digests;
use super::recording::Recording;
use super::tape::Tape;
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
#[derive(Clone, Debug)]
pub struct Recorder<W, E>(Tape<W, E>);

impl<W, E> Recorder<W, E> {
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
        let digests = Digests::to_take(&world, now, every.checked_period()?, digest);
        let mut tape = Tape::new(world, now);
        tape.digests = Some(digests);
        Ok(Self(tape))
    }

    /// The world, to draw it.
    pub fn world(&self) -> &W {
        &self.0.world
    }

    /// The world, to change it. No change made here is recorded.
    pub fn world_mut(&mut self) -> &mut W {
        &mut self.0.world
    }

    /// Ends the recording, and returns the world.
    pub fn into_world(self) -> W {
        self.0.world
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
        let Tape { world, now, inputs, digests, stop, .. } = &self.0;
        stop.unwrap_or(Ok(()))?;
        // The inputs of a step that panicked belong to no finished tick.
        let inputs = inputs.range(..self.0.inputs_before(now.tick())).cloned().collect();
        let checkpoints = digests.as_ref().expect("it takes digests").ending_with(world, *now);
        Ok(Recording { rate: now.rate(), inputs, checkpoints })
    }
}

/// When the run is broken, the game goes on unrecorded.
impl<W: FixedStepper, E> FixedStepper for Recorder<W, E> {
    fn step(&mut self, step: &mut Step) {
        if self.0.follows(step.now()) { self.0.step(step) } else { self.0.world.step(step) }
    }

    fn coast(&mut self, from: SimTime, limit: Ticks) -> Ticks {
        let Self(tape) = self;
        if tape.follows(from) {
            tape.coast(from, limit)
        } else {
            offer_coast(&mut tape.world, from, limit)
        }
    }

    fn coast_limit(&self, from: SimTime) -> Ticks {
        self.0.world.coast_limit(from).min(self.0.ticks_to_next_entry(from).unwrap_or(Ticks::MAX))
    }

    fn is_ready(&self, tick: Tick) -> bool {
        self.0.world.is_ready(tick)
    }
}

impl<W: InputHandler<E>, E: Clone> InputHandler<E> for Recorder<W, E> {
    fn handle(&mut self, input: Input<E>, step: &mut Step) {
        self.0.record(input, step);
    }
}
