//! What the player does, in frames: keys and a gamepad, the pause menu, saves and the rewind.

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_input::common_conditions::{input_just_pressed, input_pressed};
use bevy_input::prelude::*;
use bevy_state::prelude::*;
use bevy_tickwarp::prelude::*;
use bevy_tickwarp::tickwarp::present::Era;
use bevy_tickwarp::{InputWriter, TickwarpWorldExt};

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
    app.init_state::<Menu>()
        .add_systems(OnEnter(Menu::Open), |mut clock: ResMut<Clock>| {
            clock.set_paused(true);
            clock.show_latest();
        })
        .add_systems(OnExit(Menu::Open), |mut clock: ResMut<Clock>| clock.set_paused(false))
        .add_systems(
            RunFixedMainLoop,
            send_helm.in_set(RunFixedMainLoopSystems::BeforeFixedMainLoop),
        )
        .add_systems(Update, toggle_the_menu.run_if(input_just_pressed(KeyCode::Escape)))
        .add_systems(Update, rewind.run_if(input_pressed(KeyCode::KeyR)))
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

fn rewind(world: &mut World, mut part_of_a_tick: Local<f64>) -> Result {
    let Some(past) = world.timeline_span() else { return Ok(()) };
    let clock = world.resource::<Clock>();
    let back =
        *part_of_a_tick + clock.report().real_delta.as_secs_f64() / clock.rate().tick_secs_f64();
    *part_of_a_tick = back.fract();
    // The ticks of this frame are taken back too.
    world.seek(past.start.max(clock.tick() - clock.report().ran() - Ticks::new(back as u64)))?;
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
