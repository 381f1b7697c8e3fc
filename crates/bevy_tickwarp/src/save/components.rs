//! Saving components, and the order of children.

use std::any::TypeId;
use std::collections::HashMap;
use std::marker::PhantomData;

use bevy_ecs::component::ComponentId;
use bevy_ecs::entity::EntityMapper;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_state::prelude::*;
use bevy_transform::components::Transform;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::column::{Kind, Scales, put};
use super::rows::{Links, Mapper, Row, Rows};
use super::saved::Birth;
use crate::InterpolatedTransform;

/// What is saved of a component.
pub(super) trait Form: Send + Sync + 'static {
    type Component: Component;
    type Value: Serialize + DeserializeOwned + Send + Sync;

    fn value(component: &Self::Component, mapper: &mut impl EntityMapper) -> Self::Value;
    fn component(value: &Self::Value, mapper: &mut impl EntityMapper) -> Self::Component;
}

pub(super) struct Itself<C>(PhantomData<C>);

impl<C: Component + Clone + Serialize + DeserializeOwned> Form for Itself<C> {
    type Component = C;
    type Value = C;

    fn value(component: &C, mapper: &mut impl EntityMapper) -> C {
        let mut copy = component.clone();
        C::map_entities(&mut copy, mapper);
        copy
    }

    fn component(value: &C, mapper: &mut impl EntityMapper) -> C {
        Self::value(value, mapper)
    }
}

/// Bevy's components that have no serde of their own.
macro_rules! forms {
    ($($form:ident<$($state:ident)?>: $component:ty as $value:ty, $out:expr, $back:expr;)*) => {$(
        pub(super) struct $form<$($state)?>($(PhantomData<$state>)?);

        impl<$($state: States + Serialize + DeserializeOwned)?> Form for $form<$($state)?> {
            type Component = $component;
            type Value = $value;

            fn value(component: &$component, _: &mut impl EntityMapper) -> $value {
                $out(component)
            }

            fn component(value: &$value, _: &mut impl EntityMapper) -> $component {
                $back(value.clone())
            }
        }
    )*};
}

forms! {
    UntilExit<S>: DespawnOnExit<S> as S, |scope: &DespawnOnExit<S>| scope.0.clone(), DespawnOnExit;
    UntilEnter<S>: DespawnOnEnter<S> as S, |scope: &DespawnOnEnter<S>| scope.0.clone(), DespawnOnEnter;
    IsDisabled<>: Disabled as (), |_| (), |()| Disabled;
}

pub(super) struct Components<F>(PhantomData<F>);

impl<F: Form> Components<F> {
    fn is_a_relationship() -> bool {
        F::Component::relationship_accessor().is_some()
    }

    fn of(entity: EntityRef<'_>) -> Option<&F::Component> {
        // Such a `Transform` is only what is drawn.
        let is_drawn = TypeId::of::<F::Component>() == TypeId::of::<Transform>()
            && entity.contains::<InterpolatedTransform>();
        entity.get().filter(|_| !is_drawn)
    }

    /// A relationship with an unsaved entity is not saved, and a load leaves it alone.
    fn value_of(world: &World, rows: &Rows, entity: Entity) -> Option<(F::Value, Links)> {
        let (component, mut links) = (Self::of(world.get_entity(entity).ok()?)?, Links::default());
        let value = F::value(component, &mut rows.to_rows(world, &mut links));
        (!links.to_an_unsaved || !Self::is_a_relationship()).then_some((value, links))
    }

    /// Only an edited save has such a value, and Bevy would panic at it.
    fn relates_to_nobody(value: &F::Value, rows: &Rows) -> bool {
        let mut is_nobody = false;
        if Self::is_a_relationship() {
            F::component(
                value,
                &mut Mapper(|field: Entity| {
                    is_nobody |= rows.entity(field.index_u32()) == Entity::PLACEHOLDER;
                    field
                }),
            );
        }
        is_nobody
    }
}

impl<F: Form> Kind for Components<F> {
    type Value = F::Value;

    fn capture(world: &World, rows: &Rows) -> Vec<(Row, F::Value)> {
        let rows_in_use =
            rows.any_has::<F::Component>(world).then(|| rows.iter()).into_iter().flatten();
        rows_in_use
            .filter_map(|(row, entity)| Some((row, Self::value_of(world, rows, entity)?.0)))
            .collect()
    }

    fn restore(values: &[(Row, F::Value)], world: &mut World, rows: &Rows) -> bool {
        if values.is_empty() && !rows.any_has::<F::Component>(world) {
            return false;
        }
        let (mut values, mut stale) = (values.iter().peekable(), rows.stale.iter().peekable());
        let (mut scales, mut has_changed) = (Scales::default(), false);
        for (row, entity) in rows.iter() {
            let (wanted, is_stale) =
                (values.next_if(|(at, _)| *at == row), stale.next_if_eq(&&row).is_some());
            let wanted = wanted.filter(|(_, value)| !Self::relates_to_nobody(value, rows));
            let differs = match (Self::value_of(world, rows, entity), wanted) {
                (Some((found, links)), Some((_, wanted))) => {
                    is_stale || links != Links::default() || scales.differ(&found, wanted)
                }
                (found, wanted) => found.is_some() != wanted.is_some(),
            };
            // An observer may have despawned it.
            if let Some(mut entity) = differs.then(|| world.get_entity_mut(entity).ok()).flatten() {
                match wanted {
                    Some((_, wanted)) => {
                        entity.insert(F::component(wanted, &mut rows.to_entities()))
                    }
                    None => entity.remove::<F::Component>(),
                };
            }
            has_changed |= differs;
        }
        has_changed
    }

    fn component(world: &World) -> Option<ComponentId> {
        world.component_id::<F::Component>()
    }

    fn write_at_birth(world: &World, entity: EntityRef<'_>, bytes: &mut Vec<u8>) {
        let number = |other| world.get::<Birth>(other).map_or(0, |birth| birth.identity.number);
        let mut by_number = Mapper(|other| {
            Entity::from_raw_u32(number(other) as u32).unwrap_or(Entity::PLACEHOLDER)
        });
        put(bytes, &Self::of(entity).map(|component| F::value(component, &mut by_number)));
    }

    fn unlink_from_others(world: &mut World, rows: &Rows) {
        let is_in_use = Self::is_a_relationship() && rows.any_has::<F::Component>(world);
        for (_, entity) in rows.iter().take_while(|_| is_in_use) {
            if Self::value_of(world, rows, entity).is_some_and(|(_, links)| links.to_another_saved)
            {
                world.entity_mut(entity).remove::<F::Component>();
            }
        }
    }

    fn unlink(world: &mut World, entity: Entity) {
        if Self::is_a_relationship()
            && Self::value_of(world, &Rows::new(world, Vec::new()), entity).is_some()
        {
            world.entity_mut(entity).remove::<F::Component>();
        }
    }
}

/// The rows of an entity's saved children, if it has several.
pub(super) struct ChildOrder;

impl Kind for ChildOrder {
    type Value = Vec<Row>;

    fn capture(world: &World, rows: &Rows) -> Vec<(Row, Vec<Row>)> {
        let is_in_use = rows.any_has::<Children>(world);
        let order = |(row, entity)| {
            Some((row, saved_children(world, rows, entity))).filter(|(_, order)| order.len() > 1)
        };
        rows.iter().take_while(|_| is_in_use).filter_map(order).collect()
    }

    /// The saved children take each other's places, and the rest keep theirs.
    fn restore(values: &[(Row, Vec<Row>)], world: &mut World, rows: &Rows) -> bool {
        for (row, order) in values {
            if saved_children(world, rows, rows.entity(*row)) != *order
                && let Some(mut children) = world.get_mut::<Children>(rows.entity(*row))
            {
                let mut wanted = order.iter().map(|row| rows.entity(*row));
                let mut in_turn =
                    |child| rows.row(child).and_then(|_| wanted.next()).unwrap_or(child);
                let places: HashMap<_, _> =
                    children.iter().map(&mut in_turn).zip(0_u32..).collect();
                children.sort_by_key(|child| places.get(child));
            }
        }
        false
    }
}

fn saved_children(world: &World, rows: &Rows, parent: Entity) -> Vec<Row> {
    world
        .get::<Children>(parent)
        .into_iter()
        .flatten()
        .filter_map(|child| rows.row(*child))
        .collect()
}
