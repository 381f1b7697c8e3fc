//! Changing the game outside a frame: a seek, a frame of a rewind, a load or a recording.

use bevy_ecs::prelude::*;
use bevy_time::{Fixed, Real, Time, Virtual};
use tickwarp::{Error, Tick};

use super::{AppPast, Delayed, Game, Live, Timeline};
use crate::clock::{AppClock, Clock};
use crate::follow::Followed;
use crate::now::{Detour, Now};
use crate::parts::Parts;
use crate::states::GameStates;
use crate::times::Times;

const STRAY_STATE: &str = "That tick sets a state that is not registered, which a seek can neither put \
     back nor keep from changing. Call `app.save_state` for it, or set it in `Update`.";

/// Runs `call` in silence, and then draws the game where that has left it. Pause, speed and Bevy's
/// times stay as they were.
pub(crate) fn take<R>(
    world: &mut World,
    detour: Detour,
    call: impl FnOnce(&mut World, &mut AppClock) -> R,
) -> R {
    let mut clock = world.resource_mut::<Clock>().lend();
    let before = (clock.era(), clock.time(), clock.alpha());
    let times = (
        *world.resource::<Time>(),
        *world.resource::<Time<Fixed>>(),
        *world.resource::<Time<Virtual>>(),
    );
    world.resource_mut::<Times>().is_held = true;
    world.resource_mut::<Now>().detour = Some(detour);

    let result = call(world, &mut clock);

    world.resource_mut::<Now>().detour = None;
    world.resource_mut::<Times>().is_held = false;
    *world.resource_mut() = times.0;
    *world.resource_mut() = times.1;
    *world.resource_mut() = times.2;
    if (clock.era(), clock.time(), clock.alpha()) != before {
        Times::renumber(world, &clock);
        let mut followed = world.resource_mut::<Followed>();
        (followed.era, followed.time, followed.has_begun) = (clock.era(), clock.time(), true);
    }
    let (time, at) = (clock.time(), clock.render_time());
    let mut resource = world.resource_mut::<Clock>();
    resource.give_back(clock);
    resource.forget_what_was_asked();
    Parts::draw(world, time, at);
    result
}

/// A detour along the timeline.
pub(crate) fn through_the_past<R>(
    world: &mut World,
    detour: Detour,
    call: impl FnOnce(&mut AppPast, &mut Game<'_>, &mut AppClock) -> Result<R, Error>,
) -> Result<R, Error> {
    Timeline::follow(world);
    let mut timeline = Timeline::of(world);
    let Some((mut past, mut saving)) = timeline.lend() else {
        return Err(timeline.fault.expect("a timeline that has not started has a fault"));
    };
    let (result, stray) = take(world, detour, |world, clock| {
        GameStates::begin_a_replay(world, saving.is_registered());
        #[cfg(feature = "serde")]
        crate::save::begin_a_seek(world);
        let result = call(&mut past, &mut Game { world, saving: &mut saving }, clock);
        #[cfg(feature = "serde")]
        Clock::between_ticks(
            world,
            crate::now::Phase::OutsideTicks,
            clock.time(),
            crate::save::end_a_seek,
        );
        Delayed::drop_from(world, if detour == Detour::Travel { clock.tick() } else { Tick::MAX });
        (result, GameStates::end_a_replay(world))
    });

    let mut timeline = Timeline::of(world);
    timeline.give_back(past, saving);
    let stray = stray.map(|tick| Error::Unrepeatable { tick, cause: STRAY_STATE });
    let result = result.and_then(|result| stray.map_or(Ok(result), Err));
    let has_differed =
        saving.is_registered() && matches!(result, Err(Error::ReplayDiverged { .. }));
    let result = result.map_err(|error| timeline.explain(error));
    if has_differed {
        world.resource_mut::<Clock>().set_paused(true);
    }
    result
}

/// For when a seek or a rewind begins. A command that was just given then counts.
pub(crate) fn handle_what_waits(world: &mut World) {
    Timeline::follow(world);
    let mut clock = world.resource_mut::<Clock>().lend();
    let mut app = Live::new(world, Parts::used(world));
    app.handle_early(&mut clock);
    app.put_back(&mut clock);
    let mut resource = world.resource_mut::<Clock>();
    resource.give_back(clock);
    resource.do_as_asked();
}

/// Says whether a rewind has this frame.
pub(crate) fn go_on_rewinding(world: &mut World) -> bool {
    let Some(speed) = world.get_resource::<Timeline>().and_then(|timeline| timeline.rewind) else {
        return false;
    };
    let delta =
        world.resource::<Time<Real>>().delta().min(world.resource::<Time<Virtual>>().max_delta());
    let time = std::time::Duration::try_from_secs_f64(delta.as_secs_f64() * speed.as_f64())
        .unwrap_or(std::time::Duration::MAX);
    // The timeline has noted and logged any error.
    _ = through_the_past(world, Detour::Travel, |past, game, clock| past.rewind(game, clock, time));
    true
}
