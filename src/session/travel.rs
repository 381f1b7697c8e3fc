//! One frame of a session, on whichever trip it is.

use core::mem;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::actor::{Actor, Packer};
use super::state::{Detour, Then, Trip};
use super::{Control, Error, Save, Session};
use crate::clock::FrameReport;
use crate::pacing::WorkWatch;
use crate::replay::SeekProgress;
use crate::sim::{FixedStepper, GameClock, InputHandler};
use crate::source::TimeSource;
use crate::time::{Moment, Tick, Ticks};

/// # A frame
impl<W, B, E, S> Session<W, B, E, S>
where
    W: FixedStepper + InputHandler<Control<B, E>> + Save,
    B: PartialEq + Clone + Serialize + DeserializeOwned,
    E: Clone + Serialize + DeserializeOwned,
    S: TimeSource,
{
    /// Runs a frame: the ticks that are due, or some more of a seek or a rewind. Call it once in each.
    ///
    /// A report counts the ticks of play, and not those that a seek or a rewind plays again.
    ///
    /// # Errors
    /// If the past, played again, is not what it was. The session then pauses, and the player may go
    /// on. Only the first difference since a load is told.
    ///
    /// If the world refuses one of its own saves, which ends the trip. If it has panicked, until a
    /// seek, a load or a restart.
    pub fn advance(&mut self) -> Result<FrameReport, Error> {
        let before = self.time().tick();
        if self.past.is_torn() && !self.is_going_back() {
            return Err(Error::Panicked { tick: before });
        }
        let mut report = self.play();
        match self.trip {
            None => {}
            Some(Trip::Warp { .. }) if !report.arrived && !report.halted => {}
            Some(Trip::Warp { .. }) => self.arrive(),
            Some(Trip::Steps(ticks)) => self.run_steps(ticks, &mut report),
            Some(Trip::Seek { target, .. }) => report.arrived = self.seek_on(target),
            Some(Trip::Landing { tick, then_seeks }) => self.land(tick, then_seeks),
            Some(Trip::Rewind { speed, shown }) => {
                let secs = report.smoothed_delta.as_secs_f64() * speed.as_f64();
                let next = self.past.rewound(shown, secs);
                let target = self.detour.as_ref().map_or(next, |detour| detour.target);
                if self.glide_to(target) {
                    self.trip = Some(Trip::Rewind { speed, shown: target });
                }
            }
        }
        if self.watched_until.is_some() {
            self.pause_at_a_watched_end(before);
        }
        if let Some(crate::Error::ReplayDiverged { tick }) = self.past.take_difference() {
            self.set_paused(true);
            let is_from_a_file = self.loaded_until.is_some_and(|end| tick <= end);
            return Err(Error::Diverged { tick, is_from_a_file });
        }
        self.error.take().map_or(Ok(report), Err)
    }

    #[inline]
    fn play(&mut self) -> FrameReport {
        let Self { world, clock, queue, past, .. } = self;
        queue.sync(clock);
        clock.advance_with(|ticks| {
            let mut actor = Actor::<_, Control<B, E>>::new(world, Some(ticks.source));
            ticks.run(&mut queue.fed(&mut Packer(past.with(&mut actor))))
        })
    }

    fn run_steps(&mut self, ticks: Ticks, report: &mut FrameReport) {
        if !self.world.is_ready(self.time().tick()) {
            return;
        } else if self.is_live() {
            self.untold.drain(..).for_each(|button| self.queue.press_after_all(button));
        }
        let Self { world, clock, queue, past, .. } = self;
        let mut actor = Actor::<_, Control<B, E>>::new(world, None);
        let steps = clock.run_ticks(ticks, &mut queue.fed(&mut Packer(past.with(&mut actor))));
        *report = FrameReport {
            real_delta: report.real_delta,
            smoothed_delta: report.smoothed_delta,
            ..steps
        };
        self.arrive();
    }

    fn pause_at_a_watched_end(&mut self, before: Tick) {
        let now = Some(self.time().tick());
        if now > self.watched_until {
            self.watched_until = None;
        } else if now == self.watched_until && now > Some(before) && !self.is_going_back() {
            self.set_paused(true);
        }
    }

    /// Says whether it has arrived.
    fn seek_on(&mut self, target: Tick) -> bool {
        let target = target.clamp(*self.held().start(), *self.held().end());
        let mut game = self.clock.game_clock();
        let Some((progress, _)) = self.work_towards(target.into(), &mut game) else {
            self.arrive();
            return false;
        };
        self.past.jump(&mut self.clock, game, None);
        self.clock.count_the_frame();
        self.trip = Some(Trip::Seek { target, progress });
        if progress.is_done() {
            self.arrive();
        }
        progress.is_done()
    }

    pub(super) fn land(&mut self, tick: Tick, then_seeks: Option<Tick>) {
        if self.glide_to(tick.into()) {
            let seek =
                then_seeks.map(|target| Then { branches: true, trip: Some(Trip::seek(target)) });
            let later = seek.map(|seek| mem::replace(&mut self.then, seek));
            self.arrive();
            self.then = later.unwrap_or_default();
        }
    }

    /// Moves the picture back to `target`, and says whether it is there. If that takes more than a
    /// frame, a second world does the work, and the picture stands meanwhile.
    fn glide_to(&mut self, target: Moment) -> bool {
        if self.render_time().moment() == target && !self.past.is_torn() {
            return true;
        }
        let (place, mut game, mut shown) = (self.past.place(), self.clock.game_clock(), None);
        if let Some(detour) = self.detour.take() {
            (game, shown) = (detour.clock, Some(mem::replace(&mut self.world, detour.world)));
            self.past.set_place(detour.place);
        }
        let (progress, replaced) = self.work_towards(target, &mut game).unzip();
        if progress.is_some_and(SeekProgress::is_done) {
            self.past.glide(&mut self.clock, game, target);
            return true;
        }
        if let Some(shown) = shown.or(replaced.flatten()) {
            let world = mem::replace(&mut self.world, shown);
            self.detour =
                progress.map(|_| Detour { world, place: self.past.place(), clock: game, target });
            self.past.set_place(place);
        }
        if progress.is_none() {
            self.arrive();
        }
        false
    }

    /// Plays for one frame's work budget. It also gives back the world that a keyframe has replaced.
    fn work_towards(
        &mut self,
        target: Moment,
        game: &mut GameClock,
    ) -> Option<(SeekProgress, Option<W>)> {
        let source = self.clock.source();
        let mut watch = WorkWatch::start(source, source.now(), self.clock.work_budget());
        let mut actor = Actor::<_, Control<B, E>>::new(&mut self.world, Some(source));
        match self.past.go_towards(&mut actor, game, target, || watch.allows_a_step()) {
            Ok(progress) => Some((progress, actor.replaced)),
            Err(error) => {
                (self.error, self.then) =
                    (actor.refusal.or(Some(error.into())), Default::default());
                None
            }
        }
    }
}
