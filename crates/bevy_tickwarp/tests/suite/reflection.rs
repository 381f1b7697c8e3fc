use bevy_ecs::reflect::AppTypeRegistry;
use bevy_reflect::serde::{TypedReflectDeserializer, TypedReflectSerializer};
use bevy_reflect::{FromReflect, Reflect, Typed};
use bevy_tickwarp::reflect::*;
use serde::de::DeserializeSeed;

use crate::common::*;

#[derive(Component, Reflect, Clone, Debug, PartialEq)]
#[reflect(Component)]
struct Turret {
    #[reflect(remote = RemoteCooldown)]
    reload: Cooldown,
    #[reflect(remote = RemoteScheduler<u8>)]
    orders: Scheduler<u8>,
    #[reflect(remote = RemoteInterpolated<f32>)]
    aim: Interpolated<f32>,
    life: Life,
    place: InterpolatedTransform,
}

fn turret() -> Turret {
    let now = SimTime::new(Tick::new(90), TickRate::HZ_60);
    let (mut reload, mut orders) = (Cooldown::new(Ticks::new(6)), Scheduler::new());
    reload.restart(now);
    orders.schedule_at(Tick::new(99), 7);
    let place = InterpolatedTransform::new(Transform::from_xyz(1.0, 2.0, 3.0));
    Turret { reload, orders, aim: Interpolated::new(0.5), life: Life(Lifetime::new(now)), place }
}

#[test]
fn a_reflected_component_is_saved_and_loaded_as_a_scene_does() {
    let mut app = app(60.0);
    app.register_type::<Turret>();
    let registry = app.world().resource::<AppTypeRegistry>().read();
    let saved = serde_json::to_value(TypedReflectSerializer::new(&turret(), &registry)).unwrap();
    let golden: serde_json::Value =
        serde_json::from_str(include_str!("../golden/turret.json")).unwrap();
    assert_eq!(saved, golden, "{saved}");

    let loaded = TypedReflectDeserializer::of::<Turret>(&registry).deserialize(golden).unwrap();
    assert_eq!(Turret::from_reflect(&*loaded), Some(turret()));
    for component in [Life::type_info(), InterpolatedTransform::type_info()] {
        assert!(registry.get_type_data::<ReflectComponent>(component.type_id()).is_some());
    }
}

#[test]
fn an_inspector_can_show_and_replace_a_field() {
    use bevy_reflect::structs::Struct;

    let (mut turret, ready) = (turret(), Cooldown::new(Ticks::new(30)));
    let field = turret.field_mut("reload").unwrap();
    assert!(format!("{field:?}").contains("triggered: Some(Tick(90))"));
    field.apply(&RemoteCooldown(ready));
    assert_eq!(turret.reload, ready);
}
