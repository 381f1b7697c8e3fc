//! Visiting a timeline's past.

use alloc::vec::Vec;
use core::iter;
use core::ops::Range;
use core::time::Duration;

use super::Timeline;
use crate::Error;
use crate::clock::SimulationClock;
use crate::replay::Replay;
use crate::replay::recording::{Checkpoint, Recording};
use crate::replay::tape::{Tape, continues};
use crate::sim::{FixedStepper, GameClock, InputHandler};
use crate::source::TimeSource;
use crate::time::{Moment, SimTime, Tick, Ticks};

/// How far a seek that is [spread over frames](Timeline::seek_within) has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SeekProgress {
    /// The ticks that it has played.
    pub done: Ticks,
    /// The ticks that it has still to play.
    pub left: Ticks,
}

impl SeekProgress {
    /// Whether the world is at the target.
    pub fn is_done(self) -> bool {
        self.left == Ticks::ZERO
    }

    /// From 0 to 1, for a progress bar.
    pub fn fraction(self) -> f64 {
        1.0 - self.left.get() as f64 / (self.done + self.left).get().max(1) as f64
    }
}

impl<W: FixedStepper + InputHandler<E>, E: Clone> Timeline<W, E> {
    /// Takes the world and `clock` to `target`, forwards or back. It passes over halts.
    ///
    /// The clock is [restored](SimulationClock::restore) there, so a new era starts, the picture
    /// shows exactly that tick, and pause and speed stay. It also mends a world whose step panicked.
    ///
    /// # Errors
    /// If the timeline does not hold `target`, or the clock has another rate. Nothing changes then.
    ///
    /// If on the way the world is not ready, or differs from an opened recording. The world and the
    /// clock then stand at that tick.
    pub fn seek<S: TimeSource>(
        &mut self,
        clock: &mut SimulationClock<S>,
        target: Tick,
    ) -> Result<(), Error> {
        let progress = self.seek_within(clock, target, Ticks::MAX)?;
        if progress.is_done() { Ok(()) } else { Err(Error::WorldNotReady { tick: clock.tick() }) }
    }

    /// [`seek`](Self::seek) to a point between two ticks, so that a slow rewind moves in every frame.
    ///
    /// The picture shows exactly `target`, and play goes on from there. As in ordinary play, the
    /// world and the clock are then at the next tick. The new era starts at `target.tick()`.
    ///
    /// # Errors
    /// As `seek`.
    pub fn seek_to_moment<S: TimeSource>(
        &mut self,
        clock: &mut SimulationClock<S>,
        target: Moment,
    ) -> Result<(), Error> {
        if target == target.tick().into() {
            return self.seek(clock, target.tick());
        }
        let next = target.tick() + Ticks::ONE;
        self.require_held(next)?;
        self.seek(clock, target.tick())?;
        clock.enter_tick(target.fraction(), self);
        self.fault().map_or(Ok(()), Err)?;
        if clock.tick() == next { Ok(()) } else { Err(Error::WorldNotReady { tick: clock.tick() }) }
    }

    /// [`seek`](Self::seek), but it stops after `most_steps`, or when the world is not ready.
    /// Call it in each frame, in place of `advance`, until it is done. Coasted ticks do not count.
    ///
    /// # Errors
    /// As `seek`, except that a world which is not ready is no error.
    pub fn seek_within<S: TimeSource>(
        &mut self,
        clock: &mut SimulationClock<S>,
        target: Tick,
        most_steps: Ticks,
    ) -> Result<SeekProgress, Error> {
        continues(SimTime::new(clock.tick(), self.tape.now.rate()), clock.time())?;
        self.require_held(target)?;

        let (tape, now) = (&self.tape, self.tape.now.tick());
        let is_whole =
            tape.stop.is_none() && !tape.is_torn && tape.taken == tape.inputs_before(now);
        let is_on_the_way = self.keyframes.at_or_before(target).tick() < now && now <= target;
        let mut game = GameClock::starting_at(tape.now);
        if !(is_whole && is_on_the_way) {
            game = self.load_keyframe(target);
        }
        // A keyframe that this seek has just taken is no new start.
        if self.seek.1 != target || game.now().tick() != now {
            self.seek = (game.now().tick(), target);
        }
        game.run_towards(target, most_steps, self);
        clock.jump_to(game);

        let progress = SeekProgress {
            done: self.seek.0.until(clock.tick()),
            left: clock.tick().until(target),
        };
        self.fault().map_or(Ok(progress), Err)
    }

    fn load_keyframe(&mut self, target: Tick) -> GameClock {
        let tape = &mut self.tape;
        tape.is_torn = true;
        let game = self.keyframes.go_to(target, &mut tape.world);
        // The inputs of a step that panicked belong to no finished tick.
        tape.inputs.truncate(tape.inputs_before(self.end));
        tape.taken = tape.inputs_before(game.now().tick());
        (tape.now, tape.stop, tape.is_torn) = (game.now(), None, false);
        game
    }

    /// The ticks of `span` as a recording. The timeline and its world do not change.
    ///
    /// It plays the span in `spare`, which is any other world of the same game, to take a `digest`
    /// about every second. It leaves `spare` at the start of the span, ready for a
    /// [`Replay`](crate::Replay). That is how to show a kill cam while the game goes on.
    ///
    /// # Errors
    /// If the timeline does not hold the span, or `spare` is not ready on the way.
    pub fn to_recording(
        &self,
        span: Range<Tick>,
        spare: &mut W,
        digest: fn(&W, SimTime) -> u64,
    ) -> Result<Recording<E>, Error> {
        self.require_held(span.start)?;
        self.require_held(span.end)?;
        if span.end < span.start {
            return Err(Error::SpanReversed { start: span.start, end: span.end });
        }
        let (rate, keyframe) = (self.tape.now.rate(), self.keyframes.at_or_before(span.start));
        let inputs = |from, to| {
            self.tape
                .inputs
                .range(self.tape.inputs_before(from)..self.tape.inputs_before(to))
                .cloned()
        };
        let play_to = |world: &mut W, clock: &mut GameClock, tick| {
            let mut tape = Tape::new(world, clock.now());
            tape.inputs.extend(inputs(clock.now().tick(), tick));
            clock.run_until(tick, &mut Replay(tape));
            let reached = clock.now().tick();
            if reached < tick { Err(Error::WorldNotReady { tick: reached }) } else { Ok(()) }
        };

        let spacing = rate.ticks_in(Duration::from_secs(1)).max(span.start.until(span.end) / 1024);
        let ticks = iter::successors(Some(span.start), |tick| {
            (*tick < span.end).then(|| span.end.min(*tick + spacing))
        });
        let (mut clock, mut checkpoints) = (keyframe.load_into(spare), Vec::new());
        for tick in ticks {
            play_to(spare, &mut clock, tick)?;
            checkpoints.push(Checkpoint::of(spare, clock.now(), digest));
        }
        clock = keyframe.load_into(spare);
        play_to(spare, &mut clock, span.start)?;
        Ok(Recording { rate, inputs: inputs(span.start, span.end).collect(), checkpoints })
    }

    fn require_held(&self, tick: Tick) -> Result<(), Error> {
        let (start, end) = (self.start().tick(), self.end);
        if (start..=end).contains(&tick) {
            Ok(())
        } else {
            Err(Error::TickNotHeld { tick, start, end })
        }
    }
}
