use alloc::vec::Vec;

use super::head::{Arrival, Head};
use super::recording::{Checkpoint, Recording};
use super::tape::{Digest, Tape};
use crate::Error;
use crate::sim::{FixedStepper, Input, InputHandler, Step, offer_coast};
use crate::time::{SimTime, Tick, Ticks};

/// How many more digests than inputs a recording may have.
const SPARE_DIGESTS: u64 = 1024;

/// Wraps a world, and records the inputs that it takes and digests of its state.
///
/// Step the recorder in place of the world, and feed the inputs through it. See
/// [`Replay`](super::Replay) for an example.
///
/// A recording is one unbroken run. It ends where the clock jumps or changes its rate, or where the
/// world panics, and the game then goes on unrecorded.
///
/// Memory grows with the events and not the ticks: whenever the digests outnumber the inputs by
/// 1,024, every other one is dropped and their spacing doubles.
#[derive(Clone, Debug)]
pub struct Recorder<W, E> {
    world: W,
    tape: Tape<E>,
    head: Head,
    digest: fn(&W, SimTime) -> u64,
    spacing: Ticks,
    /// The digest from before `world_mut`, until the run goes on.
    before_a_visit: Option<u64>,
    ending: Option<Result<Checkpoint, Error>>,
}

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
        let (tape, spacing) = (Tape::new(|_| 0), every.checked_period()?);
        let head = Head::new(&tape, now, 0, false);
        let mut recorder =
            Self { world, tape, head, digest, spacing, before_a_visit: None, ending: None };
        recorder.take_a_digest();
        Ok(recorder)
    }

    /// The world, to draw it.
    pub fn world(&self) -> &W {
        &self.world
    }

    /// The world, to change what is not its state. It takes a digest before and after, and a change
    /// of state makes [`to_recording`](Self::to_recording) fail.
    pub fn world_mut(&mut self) -> &mut W {
        if self.ending.is_none() && self.head.torn.is_none() && self.before_a_visit.is_none() {
            self.before_a_visit = Some(self.present_digest());
        }
        &mut self.world
    }

    /// Ends the recording, and returns the world.
    pub fn into_world(self) -> W {
        self.world
    }

    /// The recording so far, or up to where it ended. After a panic it includes the tick that
    /// panicked, so its replay panics too.
    ///
    /// # Errors
    /// If the state was changed through [`world_mut`](Self::world_mut), which no replay would repeat.
    /// If nothing was recorded, because the clock was not at the recorder's first tick or rate.
    pub fn to_recording(&self) -> Result<Recording<E>, Error>
    where
        E: Clone,
    {
        let last =
            self.ending.unwrap_or_else(|| self.find_an_edit().map(|()| self.last_checkpoint()))?;
        let earlier = self.tape.digests.iter().filter(|digest| digest.at.tick < last.tick);
        let earlier = earlier.map(|digest| Checkpoint::new(digest.at.tick, digest.value));
        let inputs = self.tape.log.iter_from(0).take_while(|input| input.tick() < last.tick);
        let inputs: Vec<_> = inputs.map(Input::cloned).collect();
        Ok(Recording {
            rate: self.head.now.rate(),
            inputs,
            checkpoints: earlier.chain([last]).collect(),
        })
    }

    fn present_digest(&self) -> u64 {
        (self.digest)(&self.world, self.head.now)
    }

    fn find_an_edit(&self) -> Result<(), Error> {
        let is_edited = self.before_a_visit.is_some_and(|before| before != self.present_digest());
        if is_edited { Err(Error::WorldEdited { tick: self.head.now.tick() }) } else { Ok(()) }
    }

    fn last_checkpoint(&self) -> Checkpoint {
        match self.head.torn {
            Some(tick) => Checkpoint::unreached(tick),
            None => {
                let digest = self.before_a_visit.unwrap_or_else(|| self.present_digest());
                Checkpoint::new(self.head.now.tick(), digest)
            }
        }
    }

    /// Whether the recording goes on, given that the clock is at `now`.
    #[inline]
    fn follows(&mut self, now: SimTime) -> bool {
        if self.ending.is_none() && (now != self.head.now || self.head.torn.is_some()) {
            let has_begun = self.head.came_by != Arrival::Load || self.head.torn.is_some();
            let start = if has_begun { Ok(()) } else { now.goes_on_from(self.head.now) };
            self.ending = Some(start.map(|()| self.last_checkpoint()));
        } else if self.ending.is_none() && self.before_a_visit.is_some() {
            self.ending = self.find_an_edit().err().map(Err);
            self.before_a_visit = None;
        }
        self.ending.is_none()
    }

    fn next_digest(&self) -> Tick {
        self.tape.digests.back().map_or(Tick::ZERO, |last| last.at.tick + self.spacing)
    }

    /// The ticks before the step that leads to it.
    fn ticks_to_a_digest(&self) -> Ticks {
        self.head.now.tick().until(self.next_digest() - Ticks::ONE)
    }

    fn take_a_digest(&mut self) {
        let digest = Digest { at: self.head.position(), value: self.present_digest() };
        self.tape.digests.push_back(digest);
        // An odd count leaves even gaps.
        let count = self.tape.digests.len() as u64;
        if count + 1 >= self.tape.log.end() + SPARE_DIGESTS && count % 2 == 1 {
            self.tape.thin_digests();
            self.spacing += self.spacing;
        }
    }
}

impl<W: FixedStepper, E> FixedStepper for Recorder<W, E> {
    fn step(&mut self, step: &mut Step) {
        if !self.follows(step.now()) {
            return self.world.step(step);
        }
        self.head.step(&mut self.world, step);
        if self.head.now.tick() >= self.next_digest() {
            self.take_a_digest();
        }
    }

    fn coast(&mut self, from: SimTime, limit: Ticks) -> Ticks {
        if !self.follows(from) {
            return offer_coast(&mut self.world, from, limit);
        }
        let limit = limit.min(self.ticks_to_a_digest());
        self.head.coast(&mut self.world, limit)
    }

    fn coast_limit(&self, from: SimTime) -> Ticks {
        let follows = self.ending.is_none() && from == self.head.now;
        self.world.coast_limit(from).min(if follows {
            self.ticks_to_a_digest()
        } else {
            Ticks::MAX
        })
    }

    fn is_ready(&self, tick: Tick) -> bool {
        self.world.is_ready(tick)
    }
}

impl<W: InputHandler<E>, E: Clone> InputHandler<E> for Recorder<W, E> {
    fn handle(&mut self, input: Input<E>, step: &mut Step) {
        if self.follows(step.now()) {
            self.head.record(&mut self.tape, input, &mut self.world, step);
        } else {
            self.world.handle(input.moved_to(step.tick()), step);
        }
    }
}
