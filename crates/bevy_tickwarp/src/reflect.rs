//! Wrappers that let tickwarp's types be fields of reflected components. Needs the `reflect` feature.
//!
//! Name the wrapper of a field's type in `#[reflect(remote = ..)]`. An inspector shows the value by
//! its `Debug`, and a scene saves it in its usual form.
//!
//! ```
//! use bevy_reflect::{Reflect, structs::Struct};
//! use bevy_tickwarp::prelude::*;
//! use bevy_tickwarp::reflect::RemoteCooldown;
//!
//! #[derive(bevy_ecs::component::Component, Reflect)]
//! struct Gun {
//!     #[reflect(remote = RemoteCooldown)]
//!     reload: Cooldown,
//! }
//!
//! let gun = Gun { reload: Cooldown::new(Ticks::new(6)) };
//! assert!(format!("{:?}", gun.field("reload").unwrap()).contains("Cooldown"));
//! ```
//!
//! Each of these has a wrapper, whose name is `Remote` and its own: `Angle`, `Cadence`, `Cooldown`,
//! `GameTime`, `Interval`, `Lifetime`, `SimTime`, `Tick`, `TickRate`, `Ticks`, `TimeScale`, `TimerId`,
//! `UniqueStamp`, `History<T>`, `Interpolated<T>` and `Scheduler<T>`. For an `Option` or a `Vec` of
//! one, put it in a reflected struct of your own first.

use std::fmt::Debug;

use bevy_reflect::{ReflectDeserialize, ReflectSerialize, reflect_remote};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use tickwarp::Interval;
use tickwarp::prelude::*;

macro_rules! wrappers {
    ($($wrapper:ident($remote:ident)),*; $($generic_wrapper:ident($generic:ident)),*) => {
        $(
            #[reflect_remote($remote)]
            #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
            #[serde(transparent)]
            #[reflect(opaque, Clone, Debug, PartialEq, Serialize, Deserialize)]
            pub struct $wrapper;
        )*
        $(
            #[reflect_remote($generic<T>)]
            #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
            #[serde(transparent, bound = "")]
            #[reflect(opaque, Clone, Debug, PartialEq, Serialize, Deserialize)]
            pub struct $generic_wrapper<T: Clone + Debug + PartialEq + Serialize + DeserializeOwned + Send + Sync>;
        )*
    };
}

wrappers! {
    RemoteAngle(Angle),
    RemoteCadence(Cadence),
    RemoteCooldown(Cooldown),
    RemoteGameTime(GameTime),
    RemoteInterval(Interval),
    RemoteLifetime(Lifetime),
    RemoteSimTime(SimTime),
    RemoteTick(Tick),
    RemoteTickRate(TickRate),
    RemoteTicks(Ticks),
    RemoteTimeScale(TimeScale),
    RemoteTimerId(TimerId),
    RemoteUniqueStamp(UniqueStamp);
    RemoteHistory(History),
    RemoteInterpolated(Interpolated),
    RemoteScheduler(Scheduler)
}
