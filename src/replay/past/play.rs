//! Moving a world along its past, and on from the end of it.

use super::{Past, Rewindable, Upkeep};
use crate::Error;
use crate::clock::SimulationClock;
use crate::replay::store::Stored;
use crate::sim::{FixedStepper, GameClock, Input, InputHandler, Step};
use crate::source::TimeSource;
use crate::time::{SimTime, Tick, Ticks};

/// A past with its world, for the length of a call.
struct Playing<'a, E, K, W: ?Sized> {
    past: &'a mut Past<E, K>,
    world: &'a mut W,
}

impl<E, K> Past<E, K> {
    /// `world` on this past, to give to the clock in its place. In the past it plays the recorded
    /// inputs and ignores new ones. At the end it records those.
    ///
    /// # Panics
    /// In a step, if the clock has jumped since the last.
    pub fn with<'a, W>(&'a mut self, world: &'a mut W) -> impl FixedStepper + InputHandler<E>
    where
        E: Clone,
        W: Rewindable<E, Keyframe = K> + ?Sized,
    {
        Playing { past: self, world }
    }

    pub(crate) fn coast_limit(&self, from: SimTime) -> Ticks {
        let follows = self.fault.is_none() && from == self.now();
        if follows { self.place.head.ticks_to_next() } else { Ticks::ZERO }
    }

    #[inline]
    fn require_the_clock_at(&self, now: SimTime) {
        if now != self.now() {
            moved_behind_its_back(self.now(), now);
        }
    }

    /// Takes a new input, which `world` gets after any that the tape has for this tick.
    pub(crate) fn handle<W>(&mut self, world: &mut W, input: Input<E>, step: &mut Step)
    where
        E: Clone,
        W: InputHandler<E> + ?Sized,
    {
        self.require_the_clock_at(step.now());
        if step.tick() < self.end {
            step.marks.ignores_input_until = Some(self.end);
        } else {
            let (head, bytes) = (&mut self.place.head, self.tape.bytes());
            head.play_inputs(&self.tape, world, step);
            head.record(&mut self.tape, input, world, step);
            if self.tape.bytes() != bytes {
                self.fit();
            }
        }
    }
}

impl<E: Clone, K> Past<E, K> {
    /// While time stands at the end of the past: hands `world` what is still recorded for this tick,
    /// and then the inputs that `give` passes on. The picture shows what they did, as after
    /// [`SimulationClock::open_tick`]. In the past it does nothing.
    pub fn hand_over_early<W, S>(
        &mut self,
        world: &mut W,
        clock: &mut SimulationClock<S>,
        give: impl FnOnce(&mut dyn InputHandler<E>, &mut Step),
    ) where
        W: Rewindable<E, Keyframe = K> + ?Sized,
        S: TimeSource,
    {
        if clock.tick() < self.end {
            return;
        }
        clock.within_the_tick(|step| {
            let mut playing = Playing { past: self, world };
            playing.play_inputs(step);
            give(&mut playing, step);
        });
        if self.place.head.is_open {
            clock.show_the_open_tick();
        }
        self.start_anew_if_overfull(world, || clock.game_clock());
    }

    pub(super) fn play_inputs<W>(&mut self, world: &mut W, step: &mut Step)
    where
        W: Rewindable<E, Keyframe = K> + ?Sized,
    {
        Playing { past: self, world }.play_inputs(step);
    }
}

#[cold]
fn moved_behind_its_back(expected: SimTime, found: SimTime) -> ! {
    panic!(
        "a timeline at tick {} of {} was run from tick {} of {}: the clock was reset, loaded, \
         rewound or given another rate. Make a new timeline after that, or go there with `seek`",
        expected.tick(),
        expected.rate(),
        found.tick(),
        found.rate(),
    )
}

impl<E: Clone, K, W: Rewindable<E, Keyframe = K> + ?Sized> Playing<'_, E, K, W> {
    #[inline]
    fn check(&mut self) {
        let Past { place, tape, fault, upkeep, .. } = self.past;
        let (now, expected) = (place.head.now, place.head.expected(tape));
        let expected = expected.filter(|_| upkeep.is_none_or(|upkeep| !upkeep.has_differed));
        if expected.is_some_and(|digest| digest != self.world.digest(now)) {
            *fault = Some(Error::ReplayDiverged { tick: now.tick() });
        }
    }

    #[inline]
    fn play_inputs(&mut self, step: &mut Step) {
        let Past { place, tape, .. } = self.past;
        if place.head.has_an_input_due() {
            place.head.play_inputs(tape, self.world, step);
            self.check();
        }
    }

    /// Counts a step, and takes a keyframe if one is due.
    #[inline]
    fn count_a_step(&mut self) {
        let past = &mut *self.past;
        let here = past.place.head.position();
        past.place.steps += 1;
        let is_wanted = self.world.wants_a_keyframe();
        let mut spacing = past.spacing.get();
        if let Some(next) = past.place.next_keyframe {
            if next <= here {
                past.place.steps = u64::from(next < here);
                past.place.next_keyframe = past.store.keyframe_after(here).map(Stored::position);
                return;
            }
            // Any closer, and it would only be thinned out again.
            spacing = spacing.max(past.store.coarseness);
        }
        let overdue = if is_wanted { Some(0) } else { past.place.steps.checked_sub(spacing) };
        // Reading the wall time has a cost too.
        let is_earned = |upkeep: Upkeep| {
            overdue.is_some_and(|steps| steps % 32 == 0)
                && upkeep.keyframes.is_due(self.world.wall_time())
        };
        if overdue.is_some() && past.upkeep.is_none_or(is_earned) {
            past.keep(self.world, GameClock::starting_at(past.now()));
        }
    }
}

impl<E: Clone, K, W: Rewindable<E, Keyframe = K> + ?Sized> FixedStepper for Playing<'_, E, K, W> {
    #[inline]
    fn step(&mut self, step: &mut Step) {
        let past = &mut *self.past;
        past.require_the_clock_at(step.now());
        if past.fault.is_some() {
            return step.finish();
        }
        // A queue that was not there for the past learns of it in the first step after it.
        if step.tick() < past.end || past.has_replayed {
            step.marks.ignores_input_until = Some(past.end);
            past.has_replayed = step.tick() < past.end;
        }
        self.play_inputs(step);
        let past = &mut *self.past;
        past.place.head.step(self.world, step);
        let now = past.now();
        if now.tick() > past.end {
            past.end = now.tick();
            past.look_after(self.world);
        }
        self.check();
        if self.past.fault.is_some() {
            return step.finish();
        }
        self.count_a_step();
        self.past.start_anew_if_overfull(self.world, || GameClock::starting_at(now));
    }

    #[inline]
    fn coast(&mut self, from: SimTime, limit: Ticks) -> Ticks {
        let past = &mut *self.past;
        past.require_the_clock_at(from);
        let limit = if past.fault.is_some() { Ticks::ZERO } else { limit };
        let coasted = past.place.head.coast(self.world, limit);
        past.end = past.end.max(past.now().tick());
        coasted
    }

    fn coast_limit(&self, from: SimTime) -> Ticks {
        self.past.coast_limit(from).min(self.world.coast_limit(from))
    }

    #[inline]
    fn is_ready(&self, tick: Tick) -> bool {
        self.past.fault.is_none() && self.world.is_ready(tick)
    }
}

impl<E: Clone, K, W: Rewindable<E, Keyframe = K> + ?Sized> InputHandler<E>
    for Playing<'_, E, K, W>
{
    fn handle(&mut self, input: Input<E>, step: &mut Step) {
        if step.now() == self.past.now() {
            self.play_inputs(step);
        }
        self.past.handle(self.world, input, step);
    }
}
