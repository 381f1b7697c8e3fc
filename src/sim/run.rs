//! The one loop of coasts and steps, for a frame, a seek and a rollback alike.

use super::{FixedStepper, GameClock, Marks, offer_coast};
use crate::time::{Tick, Ticks};

/// What was run.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Run {
    pub stepped: Ticks,
    pub coasted: Ticks,
    pub halted: bool,
    pub finished: bool,
    /// Then there is no state of the tick before to draw from.
    pub ended_in_a_coast: bool,
}

impl Run {
    pub fn ticks(self) -> Ticks {
        self.stepped + self.coasted
    }
}

impl GameClock {
    /// Runs `world` up to `target`. It coasts where it can and goes through halts. It stops early
    /// at a tick for which the world is not ready, and does nothing if `target` has passed.
    ///
    /// This is for a rollback or a preview. It runs beside the game's own clock, so the picture,
    /// the wall time and the input queue are not touched.
    ///
    /// ```
    /// use tickwarp::prelude::*;
    ///
    /// let mut clock = SimulationClock::new(ManualSource::new(), TickRate::HZ_60);
    /// let mut x = 0;
    /// let (saved_time, saved_x) = (clock.time(), x);
    /// clock.run_ticks(Ticks::new(3), &mut step_fn(|_| x += 1)); // on a guess at a peer's input
    ///
    /// x = saved_x;
    /// GameClock::starting_at(saved_time).run_until(clock.tick(), &mut step_fn(|_| x += 2));
    /// assert_eq!(x, 6);
    /// ```
    ///
    /// # Panics
    /// If a coast claims more than its limit, which is a bug in the world.
    pub fn run_until<W: FixedStepper + ?Sized>(&mut self, target: Tick, world: &mut W) {
        self.run_towards(target, world, || true);
    }

    /// [`Self::run_until`], for as long as it `may_step`.
    pub(crate) fn run_towards<W: FixedStepper + ?Sized>(
        &mut self,
        target: Tick,
        world: &mut W,
        mut may_step: impl FnMut() -> bool,
    ) {
        while self.run(world, self.now().tick().until(target), Ticks::MAX, &mut may_step).halted {}
    }

    /// Runs `ticks`, which must not lead past `Tick::MAX`, in at most `steps` and up to a halt.
    #[inline]
    pub(crate) fn run<W: FixedStepper + ?Sized>(
        &mut self,
        world: &mut W,
        ticks: Ticks,
        steps: Ticks,
        mut has_time: impl FnMut() -> bool,
    ) -> Run {
        // Bare counts, because nothing here can saturate and this loop runs for every tick.
        let (mut left, mut stepped) = (ticks.get(), 0);
        let (mut marks, mut ended_in_a_coast) = (Marks::default(), false);
        while left > 0
            && stepped < steps.get()
            && !marks.halted
            && has_time()
            && world.is_ready(self.now().tick())
        {
            let coasted = offer_coast(world, self.now(), Ticks::new(left - 1));
            self.skip(coasted);
            left -= coasted.get();
            if coasted > Ticks::ZERO && !world.is_ready(self.now().tick()) {
                ended_in_a_coast = true;
                break;
            }
            marks = self.run_one(world);
            (left, stepped) = (left - 1, stepped + 1);
        }
        let coasted = Ticks::new(ticks.get() - left - stepped);
        let Marks { halted, finished, .. } = marks;
        Run { stepped: Ticks::new(stepped), coasted, halted, finished, ended_in_a_coast }
    }
}
