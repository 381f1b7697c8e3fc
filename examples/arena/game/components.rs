//! What the arena's entities are made of.

use glam::DVec2;
use serde::{Deserialize, Serialize};
use tickwarp::hecs::saved_components;
use tickwarp::{Cooldown, Interpolated, TimerId, UniqueStamp};

#[derive(Clone, Serialize, Deserialize)]
pub struct Position(pub Interpolated<DVec2>);

/// In metres per in-world second.
#[derive(Clone, Serialize, Deserialize)]
pub struct Velocity(pub DVec2);

#[derive(Clone, Serialize, Deserialize)]
pub struct Weapons {
    /// Runs on dilated time.
    pub gun: Cooldown,
    /// From 0 to 1, where the flame cuts out until it is cold again.
    pub heat: f64,
    pub overheated: bool,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Enemy {
    pub health: f64,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Bullet;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Pickup {
    Crate(UniqueStamp),
    Artifact,
    SlowMotion,
}

/// The timer that removes this entity, to cancel if it goes sooner.
#[derive(Clone, Serialize, Deserialize)]
pub struct Expiry(pub TimerId);

saved_components! {
    #[derive(Serialize, Deserialize)]
    pub enum Saved {
        Position(Position),
        Velocity(Velocity),
        Weapons(Weapons),
        Enemy(Enemy),
        Bullet(Bullet),
        Pickup(Pickup),
        Expiry(Expiry),
    }
}
