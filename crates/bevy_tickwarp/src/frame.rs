//! One frame: the system that stands in for Bevy's `run_fixed_main_schedule`.

use std::mem;
use std::time::Duration;

use bevy_ecs::prelude::*;
use bevy_time::{Real, Time};
use tickwarp::{FixedStepper, FrameReport, PresentationInstant, SimTime, Step, Tick, Ticks};

use crate::clock::Clock;
use crate::follow::{Followed, follow};
use crate::now::{Now, Phase};
use crate::parts::Parts;
use crate::past::Past;
use crate::tick;
use crate::times::{self, Due, Times};

pub(crate) fn run(world: &mut World) {
    let mut past = follow_with_the_past(world);
    Parts::each(world, |part, world| part.gather_input(world));
    let requested = mem::take(&mut world.resource_mut::<Clock>().requested);
    let mut clock = Clock::take(world);
    let Due { wall, added } = Times::take_frame(world, &mut clock);

    let mut app = Live { world, past: past.as_deref_mut(), has_stepped: false };
    let mut report = clock.advance_by(wall, &mut app);
    if added > Duration::ZERO {
        report = sum(report, clock.run_for(added, &mut app));
        report.real_delta = app.world.resource::<Time<Real>>().delta();
    }
    // A halt ends the frame, so then they wait for the next.
    let waiting = if report.halted { requested } else { Ticks::ZERO };
    if requested > waiting {
        report = sum(report, clock.run_ticks(requested, &mut app));
    }

    times::write(world, &mut clock);
    let (time, at) = (clock.time(), clock.render_time());
    let mut resource = Clock::put_back(world, clock);
    (resource.report, resource.requested) = (report, waiting);
    if report.ran() > Ticks::ZERO {
        let mut followed = world.resource_mut::<Followed>();
        (followed.time, followed.has_begun) = (time, true);
    }
    <dyn Past>::put_back(world, past);
    draw(world, time, at);
}

/// Follows the clock, and takes out a timeline that goes on from where the clock is.
pub(crate) fn follow_with_the_past(world: &mut World) -> Option<Box<dyn Past>> {
    let has_moved = follow(world);
    let mut past = <dyn Past>::take(world)?;
    if has_moved || !past.has_started() {
        past.start(world);
    }
    Some(past)
}

pub(crate) fn draw(world: &mut World, time: SimTime, at: PresentationInstant) {
    world.resource_mut::<Now>().set(Phase::Drawing(at), time);
    Parts::each(world, |part, world| part.draw(world, at));
}

fn sum(mut report: FrameReport, extra: FrameReport) -> FrameReport {
    report.stepped += extra.stepped;
    report.coasted += extra.coasted;
    report.dropped += extra.dropped;
    report.halted |= extra.halted;
    report.arrived |= extra.arrived;
    report
}

/// The app as a frame runs it: with new input, and through its timeline if it has one.
struct Live<'a> {
    world: &'a mut World,
    past: Option<&'a mut (dyn Past + 'static)>,
    has_stepped: bool,
}

impl FixedStepper for Live<'_> {
    fn step(&mut self, step: &mut Step) {
        self.has_stepped = true;
        Parts::each(self.world, |part, world| part.hand_out_input(world, step.now()));
        match &mut self.past {
            Some(past) => past.step(self.world, step),
            None => tick::step(self.world, step),
        }
    }

    fn coast(&mut self, from: SimTime, limit: Ticks) -> Ticks {
        match &mut self.past {
            // A frame's first tick is the one that its input is for.
            _ if !self.has_stepped => Ticks::ZERO,
            Some(past) => past.coast(self.world, from, limit),
            None => tick::coast(self.world, from, limit),
        }
    }

    fn is_ready(&self, tick: Tick) -> bool {
        self.past.as_ref().is_none_or(|past| past.is_ready(tick))
    }
}
