//! Taking a world to another point of its past.

use super::{Past, Place, Rewindable};
use crate::Error;
use crate::clock::SimulationClock;
use crate::replay::head::{Arrival, Head};
use crate::replay::store::Stored;
use crate::replay::tape::Position;
use crate::sim::GameClock;
use crate::source::TimeSource;
use crate::time::{Moment, SimTime, Tick, Ticks};

/// How far a seek that is [spread over frames](crate::replay::Timeline::seek_within) has come.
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

/// The seek that was last begun.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Seek {
    /// Where it began to play, and where it is going.
    from: Tick,
    to: Tick,
    /// How far it went back. After a short way, more such moves are likely, so it leaves rungs.
    back: Ticks,
    next_rung: Option<Tick>,
}

/// Where a world is to go.
#[derive(Clone, Copy)]
struct Goal {
    tick: Tick,
    /// It must play from here or earlier.
    latest_start: Position,
    /// Whether it is to be drawn between the tick before and that one.
    is_between: bool,
}

impl<E: Clone, K> Past<E, K> {
    pub(crate) fn seek_within<W, S>(
        &mut self,
        world: &mut W,
        clock: &mut SimulationClock<S>,
        target: Moment,
        mut most_steps: Ticks,
    ) -> Result<SeekProgress, Error>
    where
        W: Rewindable<E, Keyframe = K> + ?Sized,
        S: TimeSource,
    {
        clock.time().goes_on_from(SimTime::new(clock.tick(), self.now().rate()))?;
        let mut game = clock.game_clock();
        let may_step = || {
            most_steps > Ticks::ZERO && {
                most_steps -= Ticks::ONE;
                true
            }
        };
        let progress = self.go_towards(world, &mut game, target, may_step)?;
        self.jump(clock, game, progress.is_done().then_some(target));
        self.fault.map_or(Ok(progress), Err)
    }

    /// Starts a new era at `game`, which has got to `target` if there is one.
    pub(crate) fn jump<S: TimeSource>(
        &self,
        clock: &mut SimulationClock<S>,
        game: GameClock,
        target: Option<Moment>,
    ) {
        let shown = target.unwrap_or(game.now().tick().into());
        clock.jump_to_show(game, shown);
        self.show_what_the_tick_has_taken(clock);
    }

    /// [`Self::jump`] with no new era, and no sound.
    pub(crate) fn glide<S: TimeSource>(
        &self,
        clock: &mut SimulationClock<S>,
        game: GameClock,
        target: Moment,
    ) {
        clock.glide_to_show(game, target);
        self.show_what_the_tick_has_taken(clock);
    }

    /// Where a rewind gets to. Input that the first state has taken cannot be undone, so its tick is
    /// shown whole.
    pub(crate) fn rewound(&self, from: Moment, secs: f64) -> Moment {
        let moment = from.plus(-secs / self.now().rate().tick_secs_f64());
        let start = self.start().tick();
        let is_too_early = moment.tick() < start + Ticks::new(self.store.first().is_open.into());
        if is_too_early { start.into() } else { moment }
    }

    /// Where a rewind ends: on the last whole tick that the picture has reached.
    pub(crate) fn landing(&self, shown: Moment) -> Tick {
        self.rewound(shown.tick().into(), 0.0).tick()
    }

    fn show_what_the_tick_has_taken<S: TimeSource>(&self, clock: &mut SimulationClock<S>) {
        if self.place.head.is_open {
            clock.show_the_open_tick();
            clock.hush();
        }
    }

    /// Takes `world` and its clock `game` towards `target`, for as long as it `may_step`. It stops
    /// at a fault.
    pub(crate) fn go_towards<W>(
        &mut self,
        world: &mut W,
        game: &mut GameClock,
        target: Moment,
        mut may_step: impl FnMut() -> bool,
    ) -> Result<SeekProgress, Error>
    where
        W: Rewindable<E, Keyframe = K> + ?Sized,
    {
        let goal = self.goal(target)?;
        let back = goal.tick.until(self.now().tick());
        let is_on_the_way = game.now() == self.now() && self.is_on_the_way_to(goal);
        if !is_on_the_way {
            *game = self.load_for(goal, world)?;
        }
        // A keyframe that this seek has just taken is no new start.
        if self.seek.to != goal.tick || !is_on_the_way {
            self.seek = Seek { from: game.now().tick(), to: goal.tick, back, next_rung: None };
        }
        self.play_to(goal, world, game, &mut may_step);

        let now = game.now().tick();
        if now == self.end && !goal.is_between && self.fault.is_none() {
            game.within_the_tick(|step| self.play_inputs(world, step));
        }
        Ok(SeekProgress { done: self.seek.from.until(now), left: now.until(goal.tick) })
    }

    fn goal(&self, target: Moment) -> Result<Goal, Error> {
        let is_between = target != target.tick().into();
        let tick = target.tick() + Ticks::new(is_between.into());
        self.require_held(tick)?;
        self.require_held(target.tick())?;
        // It comes before a tick's inputs, except at the end.
        let latest_start = match target.tick() {
            end if end == self.end && !self.is_torn() => {
                Position { tick, inputs: self.tape.log.end() }
            }
            earlier => self.tape.start_of(earlier).max(self.store.first().position()),
        };
        Ok(Goal { tick, latest_start, is_between })
    }

    /// Whether playing on is no more work than playing from a keyframe.
    fn is_on_the_way_to(&self, goal: Goal) -> bool {
        let (head, start) = (self.place.head, self.store.nearest(goal.latest_start).0.position());
        let is_there = goal.is_between
            && (head.now.tick(), head.came_by, head.is_open) == (goal.tick, Arrival::Step, false);
        self.fault.is_none()
            && head.torn.is_none()
            && (is_there || (start..=goal.latest_start).contains(&head.position()))
    }

    fn load_for<W>(&mut self, goal: Goal, world: &mut W) -> Result<GameClock, Error>
    where
        W: Rewindable<E, Keyframe = K> + ?Sized,
    {
        if self.place.head.torn.is_some() && self.now().tick() == self.end {
            // The inputs of a step that panicked belong to no finished tick.
            let finished = self.tape.start_of(self.end).max(self.store.first().position());
            self.forget_after(finished);
        }
        self.store.keep_rungs_to(
            goal.latest_start,
            if goal.is_between { self.now().tick() } else { Tick::ZERO },
        );
        let (stored, steps) = self.store.nearest(goal.latest_start);
        let was_torn = self.place.head.torn.replace(self.place.head.now.tick());
        if !world.restore(&stored.state, stored.clock.now()) {
            self.place.head.torn = was_torn;
            return Err(Error::KeyframeRefused { tick: stored.position().tick });
        }
        self.place = Place {
            head: Head::new(&self.tape, stored.clock.now(), stored.inputs, stored.is_open),
            steps,
            next_keyframe: self.store.keyframe_after(stored.position()).map(Stored::position),
        };
        self.fault = None;
        Ok(stored.clock.clone())
    }

    fn play_to<W>(
        &mut self,
        goal: Goal,
        world: &mut W,
        game: &mut GameClock,
        may_step: &mut impl FnMut() -> bool,
    ) where
        W: Rewindable<E, Keyframe = K> + ?Sized,
    {
        while let Some(rung) = self.seek.next_rung.or_else(|| self.next_rung(goal)) {
            self.seek.next_rung = Some(rung);
            game.run_towards(rung, &mut self.with(world), &mut *may_step);
            if game.now().tick() < rung || self.fault.is_some() {
                return;
            }
            let stored = self.stored(world, game.clone());
            self.store.add_rung(stored, self.allowance());
            self.seek.next_rung = None;
        }
        game.run_towards(goal.tick, &mut self.with(world), may_step);
    }

    /// Each rung takes a quarter off the way to `goal`, or more if there is room for few.
    fn next_rung(&self, goal: Goal) -> Option<Tick> {
        let (target, back) =
            (goal.latest_start.tick, Some(self.seek.back).filter(|back| *back > Ticks::ZERO)?);
        let closest = if goal.is_between { back.min(Ticks::new(64)) } else { back };
        let size = self.store.keyframe_for(self.place.head.position()).size();
        let room = self.store.room_for_rungs(size, self.allowance()) as f64;
        let distance = self.now().tick().until(target);
        let left = Ticks::new(libm::pow(distance.get() as f64, room / (room + 1.0)) as u64)
            .min(distance - distance / 4 - Ticks::ONE);
        (room > 0.0 && distance > closest.max(Ticks::new(2))).then_some(target - left)
    }
}
