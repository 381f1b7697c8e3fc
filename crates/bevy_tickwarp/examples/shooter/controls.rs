//! What the player does, in frames: keys and a gamepad, the pause menu, saves and the rewind.

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_input::common_conditions::{input_just_pressed, input_pressed};
use bevy_input::prelude::*;
use bevy_state::prelude::*;
use bevy_tickwarp::prelude::*;
use bevy_tickwarp::tickwarp::present::Era;
use bevy_tickwarp::tickwarp::sync::Moment;
use bevy_tickwarp::{InputWriter, TickwarpWorldExt};
use bevy_time::{Real, Time};

use crate::game::{self, Helm};
use crate::save;

/// It is no part of the game's state, so it stops the clock and gates no fixed system.
#[derive(States, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Menu {
    #[default]
    Closed,
    Open,
}

#[derive(Resource)]
struct QuickSave(ClockSave, Vec<u8>);

pub fn plugin(app: &mut App) {
    let send_helm = send_helm.run_if(in_state(Menu::Closed));
    let in_the_menu = (
        restart.run_if(input_just_pressed(KeyCode::Enter)),
        quick_save.run_if(input_just_pressed(KeyCode::F5)),
        quick_load.run_if(input_just_pressed(KeyCode::F9)),
    );
    // A rewind seeks in every frame, and each seek runs the ticks since a keyframe.
    app.set_keyframe_spacing(Ticks::new(20))
        .init_state::<Menu>()
        .add_systems(OnEnter(Menu::Open), |mut clock: ResMut<Clock>| {
            clock.set_paused(true);
            clock.show_latest();
        })
        .add_systems(OnExit(Menu::Open), |mut clock: ResMut<Clock>| clock.set_paused(false))
        .add_systems(
            RunFixedMainLoop,
            (rewind, send_helm.run_if(not(input_pressed(KeyCode::KeyR))))
                .chain()
                .in_set(RunFixedMainLoopSystems::BeforeFixedMainLoop),
        )
        .add_systems(Update, toggle_the_menu.run_if(input_just_pressed(KeyCode::Escape)))
        .add_systems(Update, in_the_menu.run_if(in_state(Menu::Open)));
}

/// It sends only changes, and says all again after a jump, when the ship has the helm of another time.
fn send_helm(
    (keys, pads): (Res<ButtonInput<KeyCode>>, Query<&Gamepad>),
    clock: Res<Clock>,
    mut input: InputWriter<Helm>,
    mut sent: Local<Option<(Era, Helm)>>,
) -> Result {
    let by_keys = f32::from(keys.pressed(KeyCode::KeyD)) - f32::from(keys.pressed(KeyCode::KeyA));
    let helm = Helm {
        steer: pads
            .iter()
            .map(|pad| pad.left_stick().x)
            .fold(by_keys, |a, b| a + b)
            .clamp(-1.0, 1.0),
        is_firing: keys.pressed(KeyCode::Space)
            || pads.iter().any(|pad| pad.pressed(GamepadButton::South)),
    };
    if sent.replace((clock.era(), helm)) != *sent {
        input.push(helm)?;
    }
    Ok(())
}

fn toggle_the_menu(menu: Res<State<Menu>>, mut next: ResMut<NextState<Menu>>) {
    next.set(if *menu == Menu::Open { Menu::Closed } else { Menu::Open });
}

/// While R is held, the clock stands and each frame seeks a little further back. Shift slows it.
fn rewind(world: &mut World) -> Result {
    let keys = world.resource::<ButtonInput<KeyCode>>();
    let is_held = keys.pressed(KeyCode::KeyR);
    let speed = if keys.pressed(KeyCode::ShiftLeft) { 0.25 } else { 1.0 };
    let secs = speed * world.resource::<Time<Real>>().delta_secs_f64();

    let mut clock = world.resource_mut::<Clock>();
    clock.set_time_scale(if is_held { TimeScale::ZERO } else { TimeScale::REAL_TIME });
    let ticks = (clock.render_time().as_secs_f64() - secs) / clock.rate().tick_secs_f64();
    let Some(past) = world.timeline_span().filter(|_| is_held) else { return Ok(()) };
    let target = Moment::new(Tick::new(ticks as u64), ticks.fract());
    world.seek_to_moment(target.max(past.start.into()))?;
    world.branch_timeline();
    Ok(())
}

fn restart(world: &mut World) {
    world.resource_mut::<Clock>().reset();
    game::new_game(world);
}

fn quick_save(world: &mut World) {
    let saved = QuickSave(world.resource::<Clock>().save(), save::save(world));
    world.insert_resource(saved);
}

fn quick_load(world: &mut World) -> Result {
    let Some(QuickSave(clock, bytes)) = world.get_resource() else { return Ok(()) };
    let (clock, bytes) = (*clock, bytes.clone());
    world.resource_mut::<Clock>().load(&clock)?;
    save::load(world, &bytes);
    Ok(())
}
