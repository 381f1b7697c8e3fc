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
    pub fn seek_within<W, S>(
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
        let goal = self.goal(target)?;
        let mut game = clock.game_clock();
        let back = goal.tick.until(self.now().tick());
        let is_on_the_way = game.now() == self.now() && self.is_on_the_way_to(goal);
        if !is_on_the_way {
            game = self.load_for(goal, world);
        }
        // A keyframe that this seek has just taken is no new start.
        if self.seek.1 != goal.tick || !is_on_the_way {
            self.seek = (game.now().tick(), goal.tick);
        }
        let mut may_step = || {
            most_steps > Ticks::ZERO && {
                most_steps -= Ticks::ONE;
                true
            }
        };
        self.play_to(goal, back, world, &mut game, &mut may_step);

        let left = game.now().tick().until(goal.tick);
        if goal.is_between && left == Ticks::ZERO {
            clock.jump_into_the_last_tick(game, target.fraction());
        } else {
            clock.jump_to(game);
        }
        self.fault.map_or(Ok(SeekProgress { done: self.seek.0.until(clock.tick()), left }), Err)
    }

    fn goal(&self, target: Moment) -> Result<Goal, Error> {
        let is_between = target != target.tick().into();
        let tick = target.tick() + Ticks::new(is_between.into());
        self.require_held(tick)?;
        self.require_held(target.tick())?;
        let latest_start = self.tape.start_of(target.tick()).max(self.store.first().position());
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

    fn load_for<W>(&mut self, goal: Goal, world: &mut W) -> GameClock
    where
        W: Rewindable<E, Keyframe = K> + ?Sized,
    {
        if self.place.head.torn.is_some() && self.now().tick() == self.end {
            // The inputs of a step that panicked belong to no finished tick.
            self.tape.forget_after(self.tape.start_of(self.end).max(self.store.first().position()));
        }
        self.store.keep_rungs_to(goal.latest_start);
        let (stored, steps) = self.store.nearest(goal.latest_start);
        self.place.head.torn = Some(self.now().tick());
        world.restore(&stored.state, stored.clock.now());
        self.place = Place {
            head: Head::new(&self.tape, stored.clock.now(), stored.inputs, stored.is_open),
            steps,
            next_keyframe: self.store.keyframe_after(stored.position()).map(Stored::position),
        };
        self.fault = None;
        stored.clock.clone()
    }

    /// Plays towards `goal`, which is `back` from where the world was. If that is a short way, more
    /// such moves are likely, so it leaves rungs for them.
    fn play_to<W>(
        &mut self,
        goal: Goal,
        back: Ticks,
        world: &mut W,
        game: &mut GameClock,
        may_step: &mut impl FnMut() -> bool,
    ) where
        W: Rewindable<E, Keyframe = K> + ?Sized,
    {
        let closest = if goal.is_between { back.min(Ticks::new(64)) } else { back };
        while let Some(rung) =
            self.next_rung(goal.latest_start.tick, closest).filter(|_| back > Ticks::ZERO)
        {
            game.run_towards(rung, &mut self.with(world), &mut *may_step);
            if game.now().tick() < rung || self.fault.is_some() {
                return;
            }
            let stored = self.stored(world, game.clone());
            self.store.add_rung(stored, self.allowance());
        }
        game.run_towards(goal.tick, &mut self.with(world), may_step);
    }

    /// Each rung takes a quarter off the way to `target`, or more if there is room for few.
    fn next_rung(&self, target: Tick, closest: Ticks) -> Option<Tick> {
        let size = self.store.keyframe_for(self.place.head.position()).size();
        let room = self.store.room_for_rungs(size, self.allowance()) as f64;
        let distance = self.now().tick().until(target);
        let left = Ticks::new(libm::pow(distance.get() as f64, room / (room + 1.0)) as u64)
            .min(distance - distance / 4 - Ticks::ONE);
        (room > 0.0 && distance > closest.max(Ticks::new(2))).then_some(target - left)
    }
}
