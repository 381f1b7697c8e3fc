//! What the player does in frames: the pause menu, building, saves and the rewind.

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_input::common_conditions::{input_just_pressed, input_just_released};
use bevy_input::prelude::*;
use bevy_state::prelude::*;
use bevy_tickwarp::prelude::*;

use crate::game::{self, Order, Turret};

/// It is no part of the game's state, so it is not registered.
#[derive(States, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Menu {
    #[default]
    Closed,
    Open,
}

/// Nor is this. It stays through a rewind, since the turret keeps its id.
#[derive(Resource)]
pub struct Selection(pub Entity);

#[derive(Resource)]
struct QuickSave(Vec<u8>);

pub fn plugin(app: &mut App) {
    let in_the_menu = (
        build.run_if(input_just_pressed(KeyCode::KeyB)),
        select.run_if(input_just_pressed(KeyCode::Tab)),
        sell.run_if(input_just_pressed(KeyCode::Delete).and_then(resource_exists::<Selection>)),
        restart.run_if(input_just_pressed(KeyCode::Enter)),
        quick_save.run_if(input_just_pressed(KeyCode::F5)),
        quick_load.run_if(input_just_pressed(KeyCode::F9)),
    );
    app.init_state::<Menu>()
        .pause_in(Menu::Open)
        .add_systems(Update, toggle_the_menu.run_if(input_just_pressed(KeyCode::Escape)))
        .add_systems(Update, in_the_menu.run_if(in_state(Menu::Open)))
        .add_systems(Update, rewind.run_if(input_just_pressed(KeyCode::KeyR)))
        .add_systems(Update, World::branch_timeline.run_if(input_just_released(KeyCode::KeyR)));
}

fn toggle_the_menu(menu: Res<State<Menu>>, mut next: ResMut<NextState<Menu>>) {
    next.set(if *menu == Menu::Open { Menu::Closed } else { Menu::Open });
}

fn build(mut orders: InputWriter<Order>) -> Result {
    Ok(orders.push(Order::Build { x: 2.0 })?)
}

fn select(turrets: Query<(Entity, &Saved), With<Turret>>, mut commands: Commands) {
    if let Some((newest, _)) = turrets.iter().max_by_key(|(_, saved)| **saved) {
        commands.insert_resource(Selection(newest));
    }
}

fn sell(selection: Res<Selection>, all: Query<&Saved>, mut orders: InputWriter<Order>) -> Result {
    Ok(all.get(selection.0).map_or(Ok(()), |turret| orders.push(Order::Sell(*turret)))?)
}

/// Shift slows it.
fn rewind(world: &mut World) {
    let is_slow = world.resource::<ButtonInput<KeyCode>>().pressed(KeyCode::ShiftLeft);
    world.rewind(TimeScale::of(if is_slow { 0.25 } else { 1.0 }));
}

fn restart(world: &mut World) {
    world.resource_mut::<Clock>().reset();
    game::new_game(world);
}

fn quick_save(world: &mut World) {
    let bytes = world.save_game();
    world.insert_resource(QuickSave(bytes));
}

fn quick_load(world: &mut World) -> Result {
    let Some(QuickSave(bytes)) = world.get_resource() else { return Ok(()) };
    Ok(world.load_game(&bytes.clone())?)
}
