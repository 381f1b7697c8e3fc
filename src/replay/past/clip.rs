//! A span of the past as a recording.

use alloc::vec::Vec;
use core::ops::Range;
use core::time::Duration;

use super::{Past, Rewindable};
use crate::Error;
use crate::replay::head::Head;
use crate::replay::recording::{Checkpoint, Recording};
use crate::replay::store::Stored;
use crate::replay::tape::Tape;
use crate::sim::{FixedStepper, GameClock, Input, InputHandler, Step};
use crate::time::{SimTime, Tick, Ticks};

/// What to compare a recording's states with, when the world may have been edited.
#[derive(Clone, Copy)]
pub(crate) struct Suspicion {
    pub since: Tick,
    /// The digest of the world as it is now.
    pub present: u64,
}

/// A second world on a tape, which changes nothing there.
struct Rerun<'a, E, W: ?Sized> {
    tape: &'a Tape<E>,
    head: Head,
    world: &'a mut W,
}

impl<E: Clone, W: FixedStepper + InputHandler<E> + ?Sized> FixedStepper for Rerun<'_, E, W> {
    fn step(&mut self, step: &mut Step) {
        self.head.play_inputs(self.tape, self.world, step);
        self.head.step(self.world, step);
        self.head.expected(self.tape);
    }

    fn coast(&mut self, _: SimTime, limit: Ticks) -> Ticks {
        self.head.coast(self.world, limit)
    }

    fn is_ready(&self, tick: Tick) -> bool {
        self.world.is_ready(tick)
    }
}

impl<E: Clone, W: Rewindable<E> + ?Sized> Rerun<'_, E, W> {
    fn load(&mut self, stored: &Stored<W::Keyframe>) -> Result<GameClock, Error> {
        if !self.world.restore(&stored.state, stored.clock.now()) {
            return Err(Error::KeyframeRefused { tick: stored.position().tick });
        }
        self.head = Head::new(self.tape, stored.clock.now(), stored.inputs, stored.is_open);
        Ok(stored.clock.clone())
    }

    fn play_to(&mut self, clock: &mut GameClock, tick: Tick) -> Result<(), Error> {
        clock.run_until(tick, self);
        let reached = clock.now().tick();
        if reached < tick { Err(Error::WorldNotReady { tick: reached }) } else { Ok(()) }
    }

    fn digest(&mut self) -> u64 {
        self.world.digest(self.head.now)
    }
}

impl<E: Clone, K> Past<E, K> {
    pub(super) fn require_span(&self, &Range { start, end }: &Range<Tick>) -> Result<(), Error> {
        self.require_held(start)?;
        self.require_held(end)?;
        if end < start { Err(Error::SpanReversed { start, end }) } else { Ok(()) }
    }

    /// Plays `span` in `spare`, and leaves that at its start.
    pub(crate) fn to_recording<W>(
        &self,
        span: Range<Tick>,
        spare: &mut W,
        mut suspicion: Option<Suspicion>,
    ) -> Result<Recording<E>, Error>
    where
        W: Rewindable<E, Keyframe = K> + ?Sized,
    {
        self.require_span(&span)?;
        let (present, rate) = (self.place.head, self.now().rate());
        let first = self.store.keyframe_for(self.tape.start_of(span.start));
        let mut rerun = Rerun { tape: &self.tape, head: present, world: spare };
        let mut clock = rerun.load(first)?;

        let spacing = rate.ticks_in(Duration::from_secs(1)).max(span.start.until(span.end) / 1024);
        let (mut checkpoints, mut due) = (Vec::new(), span.start);
        let mut witness = self.store.keyframe_after(first.position());
        let mut must_see_the_present =
            first.position() <= present.position() && present.torn.is_none();
        loop {
            let now = must_see_the_present.then_some(present.now.tick());
            let stops = witness.map(|stored| stored.position().tick).into_iter().chain(now);
            let tick = stops.filter(|_| suspicion.is_some()).fold(due, Tick::min);
            rerun.play_to(&mut clock, tick)?;
            let digest = rerun.digest();
            if let Some(suspicion) = &mut suspicion {
                let here = rerun.head.position();
                let mut is_edited =
                    here == present.position() && now.is_some() && digest != suspicion.present;
                must_see_the_present &= tick < present.now.tick();
                while let Some(stored) = witness.filter(|stored| stored.position().tick <= tick) {
                    if stored.position() == here && tick >= suspicion.since {
                        rerun.load(stored)?;
                        is_edited |= digest != rerun.digest();
                        suspicion.since = if is_edited { suspicion.since } else { tick };
                    }
                    witness = self.store.keyframe_after(stored.position());
                }
                if is_edited {
                    return Err(Error::WorldEdited { tick: suspicion.since });
                }
            }
            if tick == due {
                checkpoints.push(Checkpoint::new(tick, digest));
                if tick == span.end {
                    break;
                }
                due = span.end.min(tick + spacing);
            }
        }
        clock = rerun.load(first)?;
        rerun.play_to(&mut clock, span.start)?;

        let crash = present.torn.filter(|tick| present.now.tick() == span.end && *tick > span.end);
        checkpoints.extend(crash.map(Checkpoint::unreached));
        let inputs = self.tape.log.iter_from(rerun.head.position().inputs);
        let inputs = inputs.take_while(|input| input.tick() < crash.unwrap_or(span.end));
        Ok(Recording { rate, inputs: inputs.map(Input::cloned).collect(), checkpoints })
    }
}
