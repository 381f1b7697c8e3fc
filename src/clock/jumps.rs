//! Jumps and other moves of the tick: a new game, a load, a rollback, another rate.

use super::accumulator::Accumulator;
use super::ledger::Ledger;
use super::limits::Limits;
use super::viewpoint::Viewpoint;
use super::{ClockSave, SimulationClock};
use crate::Error;
use crate::sim::{GameClock, Step};
use crate::source::TimeSource;
use crate::time::{ChangeRate, Moment, RateChange, SimTime, Tick, TickRate, Ticks};

/// # Moving the tick
impl<S: TimeSource> SimulationClock<S> {
    /// [`restore`](Self::restore) to tick 0: a new game.
    pub fn reset(&mut self) {
        self.restore(Tick::ZERO);
    }

    /// Jumps to `tick`, and starts a new [era](Self::era) there.
    ///
    /// It discards the wall time since the last frame, the accumulator, the owed and dropped
    /// ticks, any open plan and any [`pause_at`](Self::pause_at). Pause, scale and slew stay.
    pub fn restore(&mut self, tick: Tick) {
        self.jump_to(self.game_clock_at(tick));
    }

    /// What [`load`](Self::load) needs in order to play on from here.
    pub fn save(&self) -> ClockSave {
        ClockSave::of(&self.game)
    }

    /// [`restore`](Self::restore) to a save, with its stamp sequence.
    ///
    /// # Errors
    /// If the save has another tick rate.
    pub fn load(&mut self, save: &ClockSave) -> Result<(), Error> {
        self.jump_to(save.game_clock(self.rate())?);
        Ok(())
    }

    /// Moves to `tick` for a rollback, and keeps the era, wall time, the accumulator, what is owed
    /// and any open plan.
    ///
    /// It is for a library such as GGRS, which asks for each tick in turn. To repeat ticks yourself,
    /// prefer [`GameClock::run_until`]: it leaves this clock alone, so a pause, a halt or queued
    /// input cannot disturb it.
    ///
    /// The tick's stamps start again from the first, as a replay of that tick needs.
    ///
    /// ```
    /// use tickwarp::prelude::*;
    ///
    /// let mut clock = SimulationClock::new(ManualSource::new(), TickRate::HZ_60);
    /// let mut x = 0;
    /// let (saved_tick, saved_x) = (clock.tick(), x);
    /// clock.run_ticks(Ticks::new(3), &mut step_fn(|_| x += 1)); // on a guess at a peer's input
    ///
    /// x = saved_x;
    /// clock.rewind(saved_tick);
    /// clock.run_ticks(Ticks::new(3), &mut step_fn(|_| x += 2)); // on the true input
    /// assert_eq!((clock.tick().get(), x), (3, 6));
    /// ```
    pub fn rewind(&mut self, tick: Tick) {
        self.viewpoint.rewind(self.tick(), tick);
        self.game = self.game_clock_at(tick);
    }

    /// Goes on at another tick rate, and returns the change to apply to the world.
    ///
    /// The clock's seconds are kept, rounded up to a tick of the new rate. Render time stays where
    /// it is, or moves on by less than a tick. Owed ticks and a target of
    /// [`pause_at`](Self::pause_at) are converted, and default limits follow the new rate. An open
    /// plan is settled first.
    ///
    /// ```
    /// use tickwarp::gameplay::ChangeRate;
    /// use tickwarp::prelude::*;
    ///
    /// let mut clock = SimulationClock::new(ManualSource::new(), TickRate::HZ_60);
    /// let mut gun = Cooldown::new(Ticks::new(60));
    /// gun.restart(clock.time());
    ///
    /// let change = clock.set_rate(TickRate::hz(30));
    /// gun.change_rate(change);
    /// assert_eq!(gun.remaining(clock.time()), Ticks::new(30));
    /// ```
    #[doc(alias = "set_timestep")]
    pub fn set_rate(&mut self, rate: TickRate) -> RateChange {
        let change = RateChange::new(self.rate(), rate);
        if rate == self.rate() {
            return change;
        }
        self.settle_abandoned_frame();
        let (shown, showed_latest) =
            (self.render_time(), self.render_time().has_reached(self.time()));
        let has_taken_input = self.has_an_open_tick();
        self.game.change_rate(change);
        self.settings.pause_at.change_rate(change);
        self.ledger.change_rate(change);
        self.limits = Limits::new(self.limits.chosen, rate);

        let before = self.time() - Ticks::ONE;
        // A billionth more, so that rounding never takes the picture back.
        let alpha = shown.secs_since(before) / rate.tick_secs_f64() + 1e-9;
        self.accumulator = Accumulator::holding(rate, alpha);
        self.viewpoint.start_from(before.tick());
        if has_taken_input {
            self.show_the_open_tick();
        }
        if showed_latest {
            self.show_latest();
        }
        change
    }

    pub(crate) fn game_clock(&self) -> GameClock {
        self.game.clone()
    }

    fn game_clock_at(&self, tick: Tick) -> GameClock {
        GameClock::starting_at(SimTime::new(tick, self.rate()))
    }

    /// Moves to `game` in a new era. If `shown` is before its tick, the era starts a tick earlier.
    pub(crate) fn jump_to_show(&mut self, game: GameClock, shown: Moment) {
        self.restore(shown.tick());
        (self.game, self.accumulator) = (game, Accumulator::holding(self.rate(), shown.fraction()));
    }

    /// [`Self::jump_to_show`] with no new era, and no sound.
    pub(crate) fn glide_to_show(&mut self, game: GameClock, shown: Moment) {
        (self.game, self.accumulator) = (game, Accumulator::holding(self.rate(), shown.fraction()));
        self.open = None;
        self.viewpoint.start_from(shown.tick());
        self.hush();
    }

    /// Silences the cues that the picture has reached.
    pub(crate) fn hush(&mut self) {
        self.viewpoint.hush();
    }

    /// For a jump within a frame, so that the next frame is no cut.
    pub(crate) fn count_the_frame(&mut self) {
        self.viewpoint.count_the_frame();
    }

    /// Lends the next step while time stands, so that `handle` can give the world input at once, as a
    /// session does in a pause. Stamps carry on into that step, and the picture shows what was done.
    /// The world must not coast over that tick.
    pub fn open_tick(&mut self, handle: impl FnOnce(&mut Step)) {
        self.within_the_tick(handle);
        self.show_the_open_tick();
    }

    /// Whether its next step has been [opened](Self::open_tick).
    pub fn has_an_open_tick(&self) -> bool {
        self.viewpoint.is_ahead_of(self.tick())
    }

    /// Lends the next step early, to hand over input. The clock stays at its tick.
    pub(crate) fn within_the_tick(&mut self, run: impl FnOnce(&mut Step)) {
        self.game.within_the_tick(run);
    }

    /// Shows what input has done to the tick that is yet to be stepped, and never less than that.
    pub(crate) fn show_the_open_tick(&mut self) {
        self.viewpoint.start_from(self.tick() + Ticks::ONE);
        self.show_latest();
    }

    pub(crate) fn jump_to(&mut self, game: GameClock) {
        self.settings.pause_at = None;
        self.open = None;
        self.discard_wall_time();
        self.conditioner.empty();
        self.accumulator = Accumulator::new(game.now().rate());
        self.limits = Limits::new(self.limits.chosen, game.now().rate());
        self.ledger = Ledger::new(self.time_scale());
        self.viewpoint = Viewpoint::new(game.now(), self.viewpoint.delta());
        self.game = game;
    }
}
