//! Visiting a timeline's past.

use alloc::vec::Vec;
use core::iter;
use core::ops::Range;
use core::time::Duration;

use super::Timeline;
use crate::Error;
use crate::clock::SimulationClock;
use crate::replay::continues;
use crate::replay::fed::Fed;
use crate::replay::recording::{Checkpoint, Recording};
use crate::sim::{FixedStepper, GameClock, InputHandler};
use crate::source::TimeSource;
use crate::time::{SimTime, Tick, Ticks};

/// How far a seek that is [spread over frames](Timeline::seek_within) has come.
///
/// ```
/// use tickwarp::prelude::*;
/// use tickwarp::replay::{Keyframe, Timeline};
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
/// let keyframe = |bank: &Bank| Keyframe::cloned(bank, 0);
/// let mut timeline = Timeline::<_, u64>::new(Bank { gold: 0 }, &clock, 1 << 20, keyframe)?;
/// clock.run_ticks(Ticks::new(500), &mut timeline);
///
/// let progress = timeline.seek_within(&mut clock, Tick::new(400), Ticks::new(100))?;
/// assert_eq!((progress.is_done(), progress.fraction()), (false, 0.25));
/// # Ok::<(), tickwarp::Error>(())
/// ```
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
    /// The clock is [restored](SimulationClock::restore) there, so the picture shows exactly that
    /// tick, and pause and speed stay. [Restart](crate::present::CueReader::restart) your cue
    /// readers, so that they pass over what was skipped.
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
        continues(SimTime::new(clock.tick(), self.now.rate()), clock.time())?;
        self.require_held(target)?;

        let (keyframe, now) = (self.keyframes.at_or_before(target), self.now.tick());
        let is_on_the_way = self.fault.is_none() && keyframe.tick() < now && now <= target;
        let mut game = GameClock::at(self.now, 0);
        if !is_on_the_way {
            game = keyframe.load_into(&mut self.world);
            self.taken = self.inputs.partition_point(|input| input.tick() < keyframe.tick());
            (self.now, self.fault, self.steps_since_keyframe) = (game.now(), None, Ticks::ZERO);
        }
        // A keyframe that this seek has just taken is no new start.
        if self.seek.1 != target || self.now.tick() != now {
            self.seek = (self.now.tick(), target);
        }
        game.run_towards(target, most_steps, self);
        clock.jump_to(game);

        let now = self.now.tick();
        let progress = SeekProgress { done: self.seek.0.until(now), left: now.until(target) };
        self.fault.map_or(Ok(progress), Err)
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
        let (rate, keyframe) = (self.now.rate(), self.keyframes.at_or_before(span.start));
        let index_of = |tick| self.inputs.partition_point(|input| input.tick() < tick);
        let play_to = |world: &mut W, clock: &mut GameClock, tick| {
            let inputs = &self.inputs[index_of(clock.now().tick())..];
            clock.run_until(tick, &mut Fed(world, inputs));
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

        let inputs = self.inputs[index_of(span.start)..index_of(span.end)].to_vec();
        Ok(Recording { rate, inputs, checkpoints })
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
