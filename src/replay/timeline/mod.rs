//! A world with its past: recording it, and playing it again.

mod seek;

use core::fmt;

pub use seek::SeekProgress;

use super::keyframes::{Keyframe, Keyframes};
use super::recording::Recording;
use super::tape::Tape;
use crate::Error;
use crate::clock::SimulationClock;
use crate::sim::{FixedStepper, Input, InputHandler, Playback, Step};
use crate::source::TimeSource;
use crate::time::{SimTime, Tick, Ticks};

/// Wraps a world and keeps its past, so that you can [`seek`](Self::seek) to any tick of it.
///
/// Step the timeline in place of the world. It keeps each input of type `E`, and every so often a
/// [`Keyframe`]. A seek loads the keyframe before its tick and plays on from there, so the world
/// must be deterministic. After a seek the timeline plays on as recorded, and past its
/// [`end`](Self::end) it records again. New input in the past starts a [`branch`](Self::branch).
///
/// The keyframes stay within a budget. When that is full, the older ones are thinned evenly, so
/// seeks to them take longer. The inputs are all kept, outside the budget.
///
/// ```
/// use tickwarp::prelude::*;
/// use tickwarp::replay::{Keyframe, Timeline};
///
/// #[derive(Clone)]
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
/// let mut clock = SimulationClock::new(ManualSource::new(), TickRate::HZ_60);
/// let mut timeline = Timeline::new(Bank { gold: 0 }, &clock, 1 << 20, |bank| Keyframe::cloned(bank, 0))?;
/// clock.run_ticks(Ticks::new(1000), &mut timeline);
///
/// timeline.seek(&mut clock, Tick::new(300))?;
/// assert_eq!((clock.tick().get(), timeline.world().gold), (300, 300));
///
/// let progress = timeline.seek_within(&mut clock, Tick::new(200), Ticks::new(50))?;
/// assert_eq!((progress.is_done(), progress.fraction()), (false, 0.25));
/// # Ok::<(), tickwarp::Error>(())
/// ```
pub struct Timeline<W, E> {
    tape: Tape<W, E>,
    end: Tick,
    keyframe: fn(&W) -> Keyframe<W>,
    keyframes: Keyframes<W>,
    /// Where the last seek began to play, and its target.
    seek: (Tick, Tick),
}

impl<W, E> Timeline<W, E> {
    /// Starts to keep the past of `world`, from where `clock` is now, in `budget_bytes`.
    ///
    /// # Errors
    /// If the budget is too small for one keyframe.
    pub fn new<S: TimeSource>(
        world: W,
        clock: &SimulationClock<S>,
        budget_bytes: usize,
        keyframe: fn(&W) -> Keyframe<W>,
    ) -> Result<Self, Error> {
        let (now, start) = (clock.time(), clock.game_clock());
        Ok(Self {
            keyframes: Keyframes::new(start, keyframe(&world), budget_bytes)?,
            tape: Tape::new(world, now),
            end: now.tick(),
            keyframe,
            seek: (now.tick(), now.tick()),
        })
    }

    /// Takes a keyframe after this many steps, or after each if it is zero. The default is 900.
    /// Fewer make seeks quicker and play slower. Coasted ticks do not count.
    #[must_use]
    pub fn with_keyframe_spacing(mut self, steps: Ticks) -> Self {
        self.keyframes.spacing = steps;
        self
    }

    /// Makes `recording` the timeline's future, in place of any that it had.
    ///
    /// Keyframes are taken as it is first played, so the first seek to its end plays all of it.
    /// Play stops at the first `digest` that differs from the recorded one, with a
    /// [`fault`](Self::fault).
    ///
    /// # Errors
    /// If the recording has another tick rate, or starts at another tick or state than the present.
    pub fn open(
        &mut self,
        recording: Recording<E>,
        digest: fn(&W, SimTime) -> u64,
    ) -> Result<(), Error> {
        let end = recording.end().tick();
        self.tape.open(recording, digest)?;
        self.keyframes.forget_after(self.tape.now.tick());
        self.end = end;
        Ok(())
    }

    /// Forgets all that comes after the present, so that play goes on differently.
    pub fn branch(&mut self) {
        self.tape.inputs.truncate(self.tape.taken);
        self.keyframes.forget_after(self.tape.now.tick());
        (self.end, self.tape.digests, self.tape.stop) = (self.tape.now.tick(), None, None);
    }

    /// The earliest time that it holds.
    pub fn start(&self) -> SimTime {
        self.keyframes.first().clock.now()
    }

    /// The latest time that it holds.
    pub fn end(&self) -> SimTime {
        SimTime::new(self.end, self.tape.now.rate())
    }

    /// The bytes of its budget that are in use.
    pub fn used_bytes(&self) -> usize {
        self.keyframes.used()
    }

    /// Why it has halted and is not ready, if so. A seek or a branch clears this.
    ///
    /// Either the state differs from an opened recording, or the clock was moved by something other
    /// than a seek. After a new game, a load or a change of rate, make a new timeline.
    pub fn fault(&self) -> Option<Error> {
        self.tape.stop?.err()
    }

    /// The world, to draw it.
    pub fn world(&self) -> &W {
        &self.tape.world
    }

    /// The world, to change what is not its state. A change of state is not recorded, so a seek
    /// may undo it.
    pub fn world_mut(&mut self) -> &mut W {
        &mut self.tape.world
    }

    /// Forgets the past, and returns the world.
    pub fn into_world(self) -> W {
        self.tape.world
    }
}

impl<W: FixedStepper + InputHandler<E>, E: Clone> FixedStepper for Timeline<W, E> {
    fn step(&mut self, step: &mut Step) {
        while let Some(input) = self.tape.due_input(step.now()).cloned() {
            self.tape.taken += 1;
            self.tape.world.handle(input, step);
        }
        self.tape.step(step);
        self.end = self.end.max(self.tape.now.tick());
        if self.tape.stop.is_none() {
            self.keyframes.count_step(self.tape.now, || (self.keyframe)(&self.tape.world));
        }
    }

    fn coast(&mut self, from: SimTime, limit: Ticks) -> Ticks {
        let coasted = self.tape.coast(from, limit);
        self.end = self.end.max(self.tape.now.tick());
        coasted
    }

    fn coast_limit(&self, from: SimTime) -> Ticks {
        self.tape.coast_limit(from)
    }

    fn is_ready(&self, tick: Tick) -> bool {
        self.tape.is_ready(tick)
    }
}

/// An input that comes before the timeline's end starts a [`branch`](Timeline::branch).
impl<W: InputHandler<E>, E: Clone> InputHandler<E> for Timeline<W, E> {
    fn handle(&mut self, input: Input<E>, step: &mut Step) {
        if self.tape.follows(step.now()) {
            if step.tick() < self.end {
                self.branch();
            }
            self.tape.record(input, step);
        }
    }

    fn __playback(&self) -> Option<Playback<'_, E>> {
        Some(Playback { taken: self.tape.inputs.range(..self.tape.taken), end: self.end })
    }
}

impl<W: fmt::Debug, E> fmt::Debug for Timeline<W, E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Timeline")
            .field("world", &self.tape.world)
            .field("start", &self.start())
            .field("now", &self.tape.now)
            .field("end", &self.end)
            .finish_non_exhaustive()
    }
}
