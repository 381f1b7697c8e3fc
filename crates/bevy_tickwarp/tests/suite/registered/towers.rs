//! A tower defence, in Bevy's own idiom.

use bevy_ecs::entity::MapEntities;
use bevy_state::app::StatesPlugin;
use serde::{Deserialize, Serialize};

use crate::common::*;

#[derive(States, Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Phase {
    #[default]
    Building,
    Wave,
}

#[derive(SubStates, Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[source(Phase = Phase::Wave)]
pub enum Pace {
    #[default]
    Early,
    Late,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct InCombat;

impl ComputedStates for InCombat {
    type SourceStates = Phase;

    fn compute(phase: Phase) -> Option<Self> {
        (phase == Phase::Wave).then_some(Self)
    }
}

#[derive(States, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Menu(pub bool);

#[derive(Resource, MapEntities, Clone, Debug, Default, Serialize, Deserialize)]
pub struct Purse {
    pub gold: i64,
    pub jumps: u64,
    pub held: u64,
    #[entities]
    pub newest: Option<Entity>,
}

#[derive(Component, Clone, Debug, Serialize, Deserialize)]
#[require(Saved)]
pub struct Tower {
    pub kind: u8,
    pub stamp: UniqueStamp,
    #[entities]
    pub target: Option<Entity>,
}

#[derive(Component, Clone, Debug, Serialize, Deserialize)]
pub struct Creep(pub u64);

#[derive(Component)]
pub struct Sprite(pub u8);

#[derive(Component)]
pub struct Banner;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Order {
    Build(u8),
    Sell(Saved),
    StartTheWave,
}

/// A wave runs from tick 50 to 100 of each hundred.
pub fn unstarted() -> App {
    let mut app = stock(50.0);
    app.add_plugins((StatesPlugin, TickwarpPlugin::default()))
        .init_resource::<Purse>()
        .init_resource::<ButtonInput<KeyCode>>()
        .init_state::<Phase>()
        .init_state::<Menu>()
        .add_sub_state::<Pace>()
        .add_computed_state::<InCombat>()
        .pause_in(Menu(true))
        .add_cue::<Beat>()
        .add_fixed_input::<KeyCode>()
        .add_input_handler(obey)
        .add_observer(dress)
        .add_observer(|_: On<Despawn<Tower>>, mut purse: ResMut<Purse>| purse.gold += 3)
        .add_systems(OnEnter(Phase::Wave), begin_a_wave)
        .add_systems(FixedUpdate, (run_the_waves, walk, aim, jump).chain())
        .save_state::<Phase>()
        .save_state::<Pace>()
        .save_resource::<Purse>()
        .save_component::<Tower>()
        .save_component::<Creep>();
    app
}

pub fn towers() -> App {
    let mut app = unstarted();
    app.add_rewind::<Order>(1 << 24);
    started(app)
}

fn obey(
    In(order): In<Order>,
    (mut step, mut purse, mut next): (FixedStepMut, ResMut<Purse>, ResMut<NextState<Phase>>),
    towers: Query<(Entity, &Saved), With<Tower>>,
    (mut commands, mut beats): (Commands, CueWriter<Beat>),
) {
    match order {
        Order::Build(kind) => {
            let (tower, life) = (
                Tower { kind, stamp: step.unique_now(), target: None },
                Life(Lifetime::new(step.now())),
            );
            purse.newest = Some(commands.spawn((tower, life, Visibility::Inherited)).id());
            beats.raise(Beat(kind.into()));
        }
        Order::Sell(sold) => towers
            .iter()
            .filter(|tower| *tower.1 == sold)
            .for_each(|tower| commands.entity(tower.0).despawn()),
        Order::StartTheWave => next.set(Phase::Wave),
    }
}

/// It also charges, which a load must undo.
fn dress(
    added: On<Add<Tower>>,
    towers: Query<(&Tower, &Life)>,
    mut purse: ResMut<Purse>,
    mut commands: Commands,
) {
    if let Ok((tower, _)) = towers.get(added.entity) {
        commands.entity(added.entity).with_child(Sprite(tower.kind));
    }
    purse.gold -= 10;
}

fn begin_a_wave(mut purse: ResMut<Purse>, mut commands: Commands, mut beats: CueWriter<Beat>) {
    purse.gold += 100;
    commands.spawn((Banner, DespawnOnExit(Phase::Wave)));
    beats.raise(Beat(1000));
}

fn run_the_waves(
    now: SimNow,
    phase: Res<State<Phase>>,
    mut next: (ResMut<NextState<Phase>>, ResMut<NextState<Pace>>),
    mut commands: Commands,
) {
    match now.tick().get() % 100 {
        49 => next.0.set(Phase::Wave),
        74 => next.1.set(Pace::Late),
        99 => next.0.set(Phase::Building),
        tick if tick % 10 == 0 && *phase == Phase::Wave => {
            let place = InterpolatedTransform::new(Transform::IDENTITY);
            commands.spawn((Saved::default(), Creep(0), place, DespawnOnExit(Phase::Wave)));
        }
        _ => {}
    }
}

fn walk(now: SimNow, mut creeps: Query<(&mut Creep, &mut InterpolatedTransform)>) {
    for (mut creep, mut place) in &mut creeps {
        creep.0 += 1;
        place.set(*now, Transform::from_xyz(creep.0 as f32, 0.0, 0.0));
    }
}

fn aim(
    mut towers: Query<&mut Tower>,
    creeps: Query<(Entity, &Saved, &Creep)>,
    mut purse: ResMut<Purse>,
) {
    for mut tower in &mut towers {
        match tower.target.and_then(|target| creeps.get(target).ok()) {
            Some((_, _, creep)) => purse.gold += creep.0 as i64,
            None => tower.target = creeps.iter().max_by_key(|creep| creep.1).map(|creep| creep.0),
        }
    }
}

fn jump(keys: FixedInput<KeyCode>, mut purse: ResMut<Purse>) {
    purse.jumps += u64::from(keys.just_pressed(KeyCode::Space));
    purse.held += u64::from(keys.pressed(KeyCode::Space));
}

pub fn order(app: &mut App, order: Order) {
    call(app, move |mut orders: InputWriter<Order>| orders.push(order.clone()).unwrap());
}

pub fn play(app: &mut App, ticks: u32) {
    frames(app, ticks, ms(20));
}

pub fn tick(app: &App) -> u64 {
    app.world().resource::<Clock>().tick().get()
}

pub fn seek(app: &mut App, tick: u64) {
    app.world_mut().seek(Tick::new(tick)).unwrap();
}

pub fn digest(app: &mut App) -> u64 {
    app.world_mut().digest()
}

pub fn all<C: Component>(app: &mut App) -> Vec<Entity> {
    let mut found: Vec<_> = app
        .world_mut()
        .query_filtered::<(Option<&Saved>, Entity), With<C>>()
        .iter(app.world())
        .map(|(saved, entity)| (saved.copied(), entity))
        .collect();
    found.sort();
    found.into_iter().map(|found| found.1).collect()
}

pub fn state<S: States>(app: &App) -> Option<S> {
    app.world().get_resource::<State<S>>().map(|state| state.get().clone())
}

pub fn purse(app: &App) -> &Purse {
    app.world().resource()
}
