//! One run of an app, in one scenario.

use std::time::Duration;

use bevy_app::{App, PluginsState};
use bevy_ecs::prelude::*;
use bevy_time::{Fixed, Time, TimeUpdateStrategy, Virtual};
use tickwarp::Ticks;

use super::churn::churn;
use super::divergence::{AppDivergence, Fault};
use super::scenario::{Frame, Scenario};
use super::{frame_input, order};
use crate::app_ext::TickwarpAppExt;
use crate::clock::Clock;
use crate::past::Timeline;
use crate::world_ext::TickwarpWorldExt;

/// The frames without a tick after which an app counts as stuck.
const PATIENCE: u32 = 1000;

pub(super) struct AppRun {
    app: App,
    scenario: Scenario,
    /// Unlike the tick, this goes on when the game resets its clock.
    played: Ticks,
    rng: fastrand::Rng,
}

impl AppRun {
    pub fn new(mut app: App, scenario: Scenario) -> Self {
        assert!(
            app.world().contains_resource::<Clock>(),
            "`check_app` needs an app with a `TickwarpPlugin`"
        );
        if app.plugins_state() == PluginsState::Ready {
            app.finish();
        }
        if app.plugins_state() == PluginsState::Finished {
            app.cleanup();
        }
        order::fix(app.world_mut(), scenario == Scenario::Reversed);
        frame_input::watch_for(app.world_mut());
        #[cfg(feature = "serde")]
        if scenario.needs_a_timeline()
            && app.world().resource::<crate::save::Registry>().is_used
            && !app.world().contains_resource::<Timeline>()
        {
            crate::SaveAppExt::add_rewind::<()>(&mut app, usize::MAX / 2);
        }
        if matches!(scenario, Scenario::EachTickTwice | Scenario::SpawnedAnew)
            && app.world().contains_resource::<Timeline>()
        {
            app.set_keyframe_spacing(Ticks::ONE);
        }
        Self { app, scenario, played: Ticks::ZERO, rng: fastrand::Rng::with_seed(1) }
    }

    /// Runs for `end` ticks, and has `compare` look at the state after each frame that ran any.
    pub fn play(
        mut self,
        end: Ticks,
        mut compare: impl FnMut(Ticks, &mut World) -> Result<(), Fault>,
    ) -> Result<(), AppDivergence> {
        if self.scenario.needs_a_timeline() && !self.app.world().contains_resource::<Timeline>() {
            return Ok(());
        }
        self.play_all(end, &mut compare).map_err(|fault| AppDivergence {
            scenario: self.scenario,
            tick: self.clock().tick(),
            played: self.played,
            fault,
        })
    }

    fn play_all(
        &mut self,
        end: Ticks,
        compare: &mut impl FnMut(Ticks, &mut World) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        // Bevy's first frame has no length.
        self.update(Duration::ZERO);
        self.played = self.clock().report().ran();
        compare(self.played, self.app.world_mut())?;
        if self.scenario == Scenario::PlayedTwice {
            self.frames(end, |_| Ok(()))?;
            self.seek_back(Ticks::MAX)?;
        }
        self.frames(end, |run| {
            if run.scenario == Scenario::EachTickTwice {
                // State that the save lacks is then changed twice.
                let played = run.played;
                run.seek_back(Ticks::ONE)?;
                run.frames(played, |_| Ok(()))?;
            }
            if run.scenario == Scenario::SpawnedAnew {
                let (played, now) = (run.played, run.clock().tick());
                run.seek_back(Ticks::MAX)?;
                run.app.world_mut().seek(now).map_err(Fault::CannotSeek)?;
                run.played = played;
            }
            compare(run.played, run.app.world_mut())
        })
    }

    fn frames(
        &mut self,
        end: Ticks,
        mut compare: impl FnMut(&mut Self) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        let (mut index, mut idle) = (0, 0);
        while self.played < end {
            let ran = self.frame(self.scenario.frame(index), end - self.played);
            (index, idle) = (index + 1, if ran == Ticks::ZERO { idle + 1 } else { 0 });
            if idle > PATIENCE {
                return Err(Fault::Stuck);
            } else if ran > Ticks::ZERO {
                compare(self)?;
            }
        }
        Ok(())
    }

    fn update(&mut self, delta: Duration) {
        if self.scenario == Scenario::Churned {
            churn(self.app.world_mut(), &mut self.rng);
        }
        self.app.insert_resource(TimeUpdateStrategy::ManualDuration(delta)).update();
    }

    fn frame(&mut self, frame: Frame, most: Ticks) -> Ticks {
        let timestep = self.app.world().resource::<Time<Fixed>>().timestep();
        let (delta, speed) = match frame {
            Frame::Ticks(0) => (Duration::ZERO, 1),
            Frame::Ticks(ticks) => (timestep, ticks.min(most.get()).min(1_000_000_000)),
            Frame::Paused => (timestep, 1),
            Frame::PartOfATick(parts) => (timestep.mul_f64(1.1) / parts, 1),
        };
        // A slow tick would count as a stall.
        let mut time = self.app.world_mut().resource_mut::<Time<Virtual>>();
        if time.max_delta() < 2 * timestep {
            time.set_max_delta(2 * timestep);
        }
        time.set_relative_speed_f64(speed as f64);
        if matches!(frame, Frame::Paused) {
            time.pause()
        } else {
            time.unpause()
        }
        self.app.world_mut().resource_mut::<Clock>().set_paused(matches!(frame, Frame::Paused));
        self.update(delta);
        let ran = self.clock().report().ran();
        self.played += ran;
        ran
    }

    fn seek_back(&mut self, most: Ticks) -> Result<(), Fault> {
        let (now, span) = (self.clock().tick(), self.app.world().timeline_span());
        let target = span.map_or(now, |span| span.start.max(now - most));
        self.app.world_mut().seek(target).map_err(Fault::CannotSeek)?;
        self.played -= target.until(now);
        Ok(())
    }

    fn clock(&self) -> &Clock {
        self.app.world().resource()
    }
}
