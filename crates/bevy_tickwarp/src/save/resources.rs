//! Saving resources and states.

use std::marker::PhantomData;

use bevy_ecs::prelude::*;
use bevy_state::prelude::*;
use bevy_state::state::FreelyMutableState;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::column::{Kind, Scales, StateChange};
use super::components::{Form, Itself};
use super::rows::{Links, Row, Rows};

pub(super) struct OneResource<R>(PhantomData<R>);

impl<R: Resource + Clone + Serialize + DeserializeOwned> Kind for OneResource<R> {
    type Value = R;

    fn capture(world: &World, rows: &Rows) -> Vec<(Row, R)> {
        let value = |resource| {
            (0, Itself::value(resource, &mut rows.to_rows(world, &mut Links::default())))
        };
        world.get_resource().map(value).into_iter().collect()
    }

    fn restore(values: &[(Row, R)], world: &mut World, rows: &Rows) -> bool {
        let Some((_, wanted)) = values.first() else {
            return world.remove_resource::<R>().is_some();
        };
        let mut links = Links::default();
        let found = world
            .get_resource::<R>()
            .map(|found| Itself::value(found, &mut rows.to_rows(world, &mut links)));
        let differs = links != Links::default()
            || found.is_none_or(|found| Scales::default().differ(&found, wanted));
        if differs {
            world.insert_resource(Itself::component(wanted, &mut rows.to_entities()));
        }
        differs
    }
}

pub(super) struct OneState<S>(PhantomData<S>);

impl<S: FreelyMutableState + Serialize + DeserializeOwned> Kind for OneState<S> {
    type Value = S;

    fn capture(world: &World, _: &Rows) -> Vec<(Row, S)> {
        world.get_resource::<State<S>>().map(|state| (0, state.get().clone())).into_iter().collect()
    }

    /// The state itself changes by a transition. No other change is to wait.
    fn restore(_: &[(Row, S)], world: &mut World, _: &Rows) -> bool {
        world
            .get_resource_mut::<NextState<S>>()
            .into_iter()
            .for_each(|mut next| next.bypass_change_detection().reset());
        false
    }

    fn change(values: &[(Row, S)], world: &World) -> Option<StateChange> {
        let (found, wanted) = (
            world.get_resource::<State<S>>().map(State::get),
            values.first().map(|(_, state)| state.clone()),
        );
        let (differs, needs_its_source) =
            (found != wanted.as_ref(), found.is_some() != wanted.is_some());
        let events = world.component_id::<Messages<StateTransitionEvent<S>>>()?;
        let ask = Box::new(|world: &mut World| {
            world.insert_resource(wanted.map_or(NextState::Unchanged, NextState::Pending))
        });
        differs.then_some(StateChange { events, needs_its_source, ask })
    }
}
