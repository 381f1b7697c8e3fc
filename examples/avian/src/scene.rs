//! A leaning stack of boxes that topples, and a glider. Nothing here knows of tickwarp.

use avian2d::prelude::*;
use bevy::prelude::*;
use bevy_transform_interpolation::prelude::TransformInterpolation;
use xxhash_rust::xxh3::xxh3_64;

pub const TICKS: u32 = 600;

#[derive(Resource, Clone, Copy, Default)]
pub struct Digest {
    pub ticks: u32,
    pub at_the_end: Option<u64>,
}

/// Moves at a steady speed, so that uneven drawing shows.
#[derive(Component)]
pub struct Glider;

impl Glider {
    pub const SPEED: f32 = 1.0;
}

pub fn app() -> App {
    let mut app = App::new();
    // avian's plugins include that of bevy_transform_interpolation.
    app.add_plugins((MinimalPlugins, TransformPlugin, PhysicsPlugins::default()))
        .insert_resource(Time::<Fixed>::from_hz(60.0))
        .init_resource::<Digest>()
        .add_systems(Startup, spawn)
        .add_systems(FixedLast, digest);
    app
}

fn spawn(mut commands: Commands) {
    commands.spawn((
        RigidBody::Static,
        Collider::rectangle(200.0, 1.0),
        Transform::from_xyz(0.0, -0.5, 0.0),
    ));
    for level in (0..12_u8).map(f32::from) {
        let place = Transform::from_xyz(0.11 * level, 0.5 + 1.05 * level, 0.0);
        commands.spawn((
            RigidBody::Dynamic,
            Collider::rectangle(1.0, 1.0),
            place,
            TransformInterpolation,
        ));
    }
    let velocity = LinearVelocity(Vec2::X * Glider::SPEED);
    commands.spawn((
        Glider,
        RigidBody::Kinematic,
        velocity,
        Transform::from_xyz(0.0, 50.0, 0.0),
        TransformInterpolation,
    ));
}

fn digest(bodies: Query<(Entity, &Position, &Rotation)>, mut digest: ResMut<Digest>) {
    digest.ticks += 1;
    if digest.ticks == TICKS {
        let poses = bodies
            .iter()
            .sort::<Entity>()
            .flat_map(|(_, place, turn)| [place.x, place.y, turn.sin, turn.cos]);
        digest.at_the_end = Some(xxh3_64(&poses.flat_map(f32::to_le_bytes).collect::<Vec<_>>()));
    }
}
