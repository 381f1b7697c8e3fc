//! Whole trips in one call, for a world that is lent with its clock.

use core::ops::Range;
use core::time::Duration;

use super::{Past, Rewindable, Suspicion};
use crate::Error;
use crate::clock::SimulationClock;
use crate::replay::Recording;
use crate::sim::GameClock;
use crate::source::TimeSource;
use crate::time::{Moment, SimTime, Tick};

impl<E: Clone, K> Past<E, K> {
    /// Takes `world` and `clock` to `target`, as [`Timeline::seek_to_moment`] does.
    ///
    /// # Errors
    /// As that. A past [with digests](Self::with_digests) arrives although it differs on the way.
    ///
    /// [`Timeline::seek_to_moment`]: crate::replay::Timeline::seek_to_moment
    pub fn seek<W, S>(
        &mut self,
        world: &mut W,
        clock: &mut SimulationClock<S>,
        target: Moment,
    ) -> Result<(), Error>
    where
        W: Rewindable<E, Keyframe = K> + ?Sized,
        S: TimeSource,
    {
        self.travel(world, clock, target, |past, clock, game| past.jump(clock, game, Some(target)))
    }

    /// One frame of a rewind. It moves the picture back by `time`, with no cut and no sound, and
    /// stands at the oldest tick. Keep the clock paused meanwhile.
    ///
    /// # Errors
    /// As [`seek`](Self::seek).
    pub fn rewind<W, S>(
        &mut self,
        world: &mut W,
        clock: &mut SimulationClock<S>,
        time: Duration,
    ) -> Result<(), Error>
    where
        W: Rewindable<E, Keyframe = K> + ?Sized,
        S: TimeSource,
    {
        self.glide_to(world, clock, self.rewound(clock.render_time().moment(), time.as_secs_f64()))
    }

    /// Ends a rewind on the last whole tick that the picture has reached, so that what it has undone
    /// stays undone.
    ///
    /// # Errors
    /// As [`seek`](Self::seek).
    pub fn end_rewind<W, S>(
        &mut self,
        world: &mut W,
        clock: &mut SimulationClock<S>,
    ) -> Result<(), Error>
    where
        W: Rewindable<E, Keyframe = K> + ?Sized,
        S: TimeSource,
    {
        self.glide_to(world, clock, self.landing(clock.render_time().moment()).into())
    }

    /// The ticks of `span` as a recording. It plays them in `world`, and then puts that back as it was.
    ///
    /// # Errors
    /// If it does not hold the span, or if the world was changed other than by its steps and inputs.
    pub fn record<W>(&self, world: &mut W, span: Range<Tick>) -> Result<Recording<E>, Error>
    where
        W: Rewindable<E, Keyframe = K> + ?Sized,
    {
        self.require_span(&span)?;
        let now = self.now();
        let suspicion = Suspicion { since: span.start, present: world.digest(now) };
        let (present, _) = world.keyframe(now);
        let recording = self.to_recording(span, world, Some(suspicion));
        if world.restore(&present, now) {
            recording
        } else {
            Err(Error::KeyframeRefused { tick: now.tick() })
        }
    }

    fn glide_to<W, S>(
        &mut self,
        world: &mut W,
        clock: &mut SimulationClock<S>,
        target: Moment,
    ) -> Result<(), Error>
    where
        W: Rewindable<E, Keyframe = K> + ?Sized,
        S: TimeSource,
    {
        if clock.render_time().moment() == target {
            return Ok(());
        }
        self.travel(world, clock, target, |past, clock, game| past.glide(clock, game, target))
    }

    fn travel<W, S>(
        &mut self,
        world: &mut W,
        clock: &mut SimulationClock<S>,
        target: Moment,
        arrive: impl FnOnce(&Self, &mut SimulationClock<S>, GameClock),
    ) -> Result<(), Error>
    where
        W: Rewindable<E, Keyframe = K> + ?Sized,
        S: TimeSource,
    {
        clock.time().goes_on_from(SimTime::new(clock.tick(), self.now().rate()))?;
        self.take_a_digest(world);
        let mut game = clock.game_clock();
        let mut progress = self.go_towards(world, &mut game, target, || true)?;
        let difference = self.take_difference();
        if difference.is_some() {
            progress = self.go_towards(world, &mut game, target, || true)?;
        }
        if progress.is_done() {
            arrive(self, clock, game);
            return difference.or(self.fault).map_or(Ok(()), Err);
        }
        self.jump(clock, game, None);
        Err(self.fault.unwrap_or(Error::WorldNotReady { tick: clock.tick() }))
    }
}
