//! One run of an app, in one scenario.

use std::time::Duration;

use bevy_app::{App, PluginsState};
use bevy_ecs::prelude::*;
use bevy_time::{Fixed, Time, TimeUpdateStrategy, Virtual};
use tickwarp::Ticks;

use super::divergence::AppDivergence;
use super::order;
use super::scenario::{Frame, Scenario};
use crate::app_ext::TickwarpAppExt;
use crate::clock::Clock;
use crate::past::KeptPast;
use crate::world_ext::TickwarpWorldExt;

/// The frames without a tick after which an app counts as stuck.
const PATIENCE: u32 = 1000;

pub(super) struct AppRun {
    app: App,
    scenario: Scenario,
    /// Unlike the tick, this goes on when the game resets its clock.
    played: Ticks,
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
        if scenario == Scenario::EachTickTwice && app.world().contains_resource::<KeptPast>() {
            app.set_keyframe_spacing(Ticks::ONE);
        }
        Self { app, scenario, played: Ticks::ZERO }
    }

    /// Runs for `end` ticks, and asks whether the state `matches` after each frame that ran any.
    pub fn play(
        mut self,
        end: Ticks,
        mut matches: impl FnMut(Ticks, &mut World) -> bool,
    ) -> Result<(), AppDivergence> {
        if self.scenario.needs_a_timeline() && !self.app.world().contains_resource::<KeptPast>() {
            return Ok(());
        }
        // Bevy's first frame has no length.
        self.app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::ZERO)).update();
        self.played = self.clock().report().ran();
        if !matches(self.played, self.app.world_mut()) {
            return Err(self.divergence(false));
        }
        if self.scenario == Scenario::PlayedTwice {
            self.frames(end, |_| true)?;
            self.seek_back(Ticks::MAX);
        }
        self.frames(end, |run| {
            if run.scenario == Scenario::EachTickTwice {
                // State that the save lacks is then changed twice.
                let played = run.played;
                run.seek_back(Ticks::ONE);
                _ = run.frames(played, |_| true);
            }
            matches(run.played, run.app.world_mut())
        })
    }

    fn frames(
        &mut self,
        end: Ticks,
        mut matches: impl FnMut(&mut Self) -> bool,
    ) -> Result<(), AppDivergence> {
        let (mut index, mut idle) = (0, 0);
        while self.played < end {
            let ran = self.frame(self.scenario.frame(index), end - self.played);
            (index, idle) = (index + 1, if ran == Ticks::ZERO { idle + 1 } else { 0 });
            if idle > PATIENCE || ran > Ticks::ZERO && !matches(self) {
                return Err(self.divergence(idle > PATIENCE));
            }
        }
        Ok(())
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
        self.app.insert_resource(TimeUpdateStrategy::ManualDuration(delta)).update();
        let ran = self.clock().report().ran();
        self.played += ran;
        ran
    }

    fn seek_back(&mut self, most: Ticks) {
        let (now, span) = (self.clock().tick(), self.app.world().timeline_span());
        let target = span.map_or(now, |span| span.start.max(now - most));
        if self.app.world_mut().seek(target).is_ok() {
            self.played -= target.until(now);
        }
    }

    fn clock(&self) -> &Clock {
        self.app.world().resource()
    }

    fn divergence(&self, is_stuck: bool) -> AppDivergence {
        AppDivergence {
            scenario: self.scenario,
            tick: self.clock().tick(),
            played: self.played,
            is_stuck,
        }
    }
}
