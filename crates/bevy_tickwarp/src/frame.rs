//! One frame: the system that stands in for Bevy's `run_fixed_main_schedule`.

use std::mem;
use std::time::Duration;

use bevy_ecs::prelude::*;
use bevy_time::{Real, Time};
use tickwarp::{FrameReport, Ticks};

use crate::clock::{AppClock, Clock};
use crate::follow::{Followed, follow};
use crate::parts::Parts;
use crate::past::{Errands, Live, Timeline, detour};
use crate::states::{GameStates, Pauses};
use crate::times::{self, Due, Times};

pub(crate) fn run(world: &mut World) {
    let uses = Parts::used(world);
    if uses.game_states {
        GameStates::settle_before_a_frame(world);
    }
    if uses.loads_or_seeks() {
        Errands::run(world);
    }
    if uses.timeline {
        Timeline::follow(world);
    } else {
        follow(world);
    }
    let is_rewinding = uses.timeline && detour::go_on_rewinding(world);
    if uses.pauses {
        Pauses::follow(world);
        if !is_rewinding {
            Pauses::play_through_those_of_the_past(world);
        }
    }
    if uses.input {
        Parts::each(world, |part, world| part.gather_input(world));
    }

    let mut resource = world.resource_mut::<Clock>();
    let (requested, mut clock) = (mem::take(&mut resource.requested), resource.lend());
    let due = Times::take_frame(world, &mut clock);
    let mut app = Live::new(world, uses);
    let (report, waiting) = match is_rewinding {
        true => (app.stand_still(&mut clock, due.wall), Ticks::ZERO),
        false => play(&mut app, &mut clock, due, requested),
    };
    app.finish(&mut clock);

    times::write(world, &mut clock);
    if report.ran() > Ticks::ZERO {
        let mut followed = world.resource_mut::<Followed>();
        (followed.time, followed.has_begun) = (clock.time(), true);
    }
    let (time, at) = (clock.time(), clock.render_time());
    let mut resource = world.resource_mut::<Clock>();
    resource.give_back(clock);
    (resource.report, resource.requested) = (report, waiting);
    let has_been_asked = resource.has_been_asked();
    Parts::draw(world, time, at);
    if report.halted || has_been_asked {
        world.resource_mut::<Clock>().do_as_asked();
        Pauses::follow(world);
        Errands::run(world);
    }
}

/// It also gives the requested ticks that must wait.
fn play(
    app: &mut Live<'_>,
    clock: &mut AppClock,
    Due { wall, added }: Due,
    requested: Ticks,
) -> (FrameReport, Ticks) {
    let mut report = clock.advance_by(wall, app);
    if added > Duration::ZERO {
        report = sum(report, clock.run_for(added, app));
        report.real_delta = app.world.resource::<Time<Real>>().delta();
    }
    // A halt ends the frame, so then they wait for the next.
    let waiting = if report.halted { requested } else { Ticks::ZERO };
    if requested > waiting {
        report = sum(report, clock.run_ticks(requested, app));
    }
    (report, waiting)
}

fn sum(mut report: FrameReport, extra: FrameReport) -> FrameReport {
    report.stepped += extra.stepped;
    report.coasted += extra.coasted;
    report.dropped += extra.dropped;
    report.halted |= extra.halted;
    report.arrived |= extra.arrived;
    report
}
