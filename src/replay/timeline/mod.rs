//! A world with its past: recording it, and playing it again.

mod seek;

use alloc::vec::Vec;
use core::fmt;

pub use seek::SeekProgress;

use super::digests::Digests;
use super::fed::{Fed, ticks_to_next};
use super::keyframes::{Keyframe, Keyframes};
use super::recording::Recording;
use crate::Error;
use crate::clock::SimulationClock;
use crate::sim::{FixedStepper, GameClock, Input, InputHandler, Step, offer_coast};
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
/// # Ok::<(), tickwarp::Error>(())
/// ```
pub struct Timeline<W, E> {
    world: W,
    now: SimTime,
    end: Tick,
    inputs: Vec<Input<E>>,
    /// How many of those the world has taken.
    taken: usize,
    keyframe: fn(&W) -> Keyframe<W>,
    keyframes: Keyframes<W>,
    spacing: Ticks,
    steps_since_keyframe: Ticks,
    /// Those of an opened recording.
    digests: Option<Digests<W>>,
    fault: Option<Error>,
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
            world,
            now,
            end: now.tick(),
            inputs: Vec::new(),
            taken: 0,
            keyframe,
            spacing: Ticks::new(900),
            steps_since_keyframe: Ticks::ZERO,
            digests: None,
            fault: None,
            seek: (now.tick(), now.tick()),
        })
    }

    /// Takes a keyframe after this many steps, or after each if it is zero. The default is 900.
    /// Fewer make seeks quicker and play slower. Coasted ticks do not count.
    #[must_use]
    pub fn with_keyframe_spacing(self, steps: Ticks) -> Self {
        Self { spacing: steps, ..self }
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
        super::continues(recording.start(), self.now)?;
        let end = recording.end().tick();
        let digests = Digests::start(recording.checkpoints, digest, &self.world, self.now)?;
        self.branch();
        (self.end, self.digests) = (end, Some(digests));
        self.inputs.extend(recording.inputs);
        Ok(())
    }

    /// Forgets all that comes after the present, so that play goes on differently.
    pub fn branch(&mut self) {
        self.inputs.truncate(self.taken);
        self.keyframes.forget_after(self.now.tick());
        (self.end, self.digests, self.fault) = (self.now.tick(), None, None);
    }

    /// The earliest time that it holds.
    pub fn start(&self) -> SimTime {
        self.keyframes.first().clock.now()
    }

    /// The latest time that it holds.
    pub fn end(&self) -> SimTime {
        SimTime::new(self.end, self.now.rate())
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
        self.fault
    }

    /// The world, to draw it.
    pub fn world(&self) -> &W {
        &self.world
    }

    /// The world, to change what is not its state. A change of state is not recorded, so a seek
    /// may undo it.
    pub fn world_mut(&mut self) -> &mut W {
        &mut self.world
    }

    /// Forgets the past, and returns the world.
    pub fn into_world(self) -> W {
        self.world
    }

    /// Whether it can go on, given that the clock is at `now`.
    fn follows(&mut self, now: SimTime) -> bool {
        if now != self.now {
            self.fault = self.fault.or(super::continues(self.now, now).err());
        }
        self.fault.is_none()
    }

    /// The ticks to the next step that takes an input or leads to a digest.
    fn ticks_to_next_entry(&self) -> Ticks {
        let to_digest =
            self.digests.as_ref().map_or(Ticks::MAX, |digests| digests.coast_limit(self.now));
        ticks_to_next(self.inputs.get(self.taken), self.now).min(to_digest)
    }

    fn move_on(&mut self, ticks: Ticks) {
        self.now += ticks;
        self.end = self.end.max(self.now.tick());
    }

    fn keep_a_keyframe_if_due(&mut self) {
        if self.now.tick() > self.keyframes.last().tick() {
            self.steps_since_keyframe += Ticks::ONE;
            if self.steps_since_keyframe >= self.spacing {
                self.keyframes.push(GameClock::at(self.now, 0), (self.keyframe)(&self.world));
                self.steps_since_keyframe = Ticks::ZERO;
            }
        }
    }
}

impl<W: FixedStepper + InputHandler<E>, E: Clone> FixedStepper for Timeline<W, E> {
    fn step(&mut self, step: &mut Step) {
        if self.follows(step.now()) {
            let mut fed = Fed(&mut self.world, &self.inputs[self.taken..]);
            fed.step(step);
            self.taken = self.inputs.len() - fed.1.len();
            self.move_on(Ticks::ONE);
            if let Some(digests) = &mut self.digests {
                self.fault = digests.compare_after(step, &self.world).err();
            }
        }
        match self.fault {
            Some(_) => step.halt(),
            None => self.keep_a_keyframe_if_due(),
        }
    }

    fn coast(&mut self, from: SimTime, limit: Ticks) -> Ticks {
        if !self.follows(from) {
            return Ticks::ZERO;
        }
        let limit = limit.min(self.ticks_to_next_entry());
        let coasted = offer_coast(&mut self.world, from, limit);
        self.move_on(coasted);
        coasted
    }

    fn coast_limit(&self, from: SimTime) -> Ticks {
        if self.fault.is_some() || from != self.now {
            return Ticks::ZERO;
        }
        self.world.coast_limit(from).min(self.ticks_to_next_entry())
    }

    fn is_ready(&self, tick: Tick) -> bool {
        self.fault.is_none() && self.world.is_ready(tick)
    }
}

/// An input that comes before the timeline's end starts a [`branch`](Timeline::branch).
impl<W: InputHandler<E>, E: Clone> InputHandler<E> for Timeline<W, E> {
    fn handle(&mut self, input: Input<E>, step: &mut Step) {
        if !self.follows(step.now()) {
            return;
        }
        if self.now.tick() < self.end {
            self.branch();
        }
        // A seek must hand it over in the tick that took it, whatever tick it was meant for.
        let input = input.moved_to(step.tick());
        self.inputs.push(input.clone());
        self.taken = self.inputs.len();
        self.world.handle(input, step);
    }
}

impl<W: fmt::Debug, E> fmt::Debug for Timeline<W, E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Timeline")
            .field("world", &self.world)
            .field("start", &self.start())
            .field("now", &self.now)
            .field("end", &self.end)
            .finish_non_exhaustive()
    }
}
