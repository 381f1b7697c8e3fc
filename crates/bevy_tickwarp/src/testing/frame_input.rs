//! Finding a fixed system that reads Bevy's own buttons, which no scripted run would show.

use bevy_app::FixedMainScheduleOrder;
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::{FlattenedDependencies, ScheduleGraph, ScheduleLabel};
use bevy_ecs::system::SystemAccess;

use crate::slower::{AtRate, Rates};
use crate::stand_in::{Edit, Pass};

#[derive(Resource)]
pub(super) struct ReadsFrameInput;

/// The world gets that resource when such a schedule is built.
pub(super) fn watch_for(world: &mut World) {
    let mut labels = world.resource::<FixedMainScheduleOrder>().labels.clone();
    labels.extend(
        world
            .get_resource::<Rates>()
            .iter()
            .flat_map(|rates| &rates.0)
            .map(|rate| AtRate(*rate).intern()),
    );
    for label in labels {
        world
            .resource_mut::<Schedules>()
            .get_mut(label)
            .into_iter()
            .for_each(|schedule| _ = schedule.add_build_pass(Pass(Look)));
    }
}

#[derive(Debug)]
struct Look;

impl Edit for Look {
    fn edit(&mut self, world: &mut World, graph: &mut ScheduleGraph, _: FlattenedDependencies<'_>) {
        let is_buttons = |id| {
            world
                .components()
                .get_name(id)
                .is_some_and(|name| name.starts_with("bevy_input::button_input::ButtonInput<"))
        };
        let reads_buttons = |access: &SystemAccess| {
            access
                .to_filtered_access_set()
                .combined_access()
                .reads()
                .as_finite_set()
                .is_some_and(|used| used.iter().any(is_buttons))
        };
        let conditions = graph
            .systems
            .iter()
            .map(|system| system.2)
            .chain(graph.system_sets.iter().map(|set| set.2))
            .flatten();
        let systems = graph.systems.iter().filter_map(|(key, ..)| graph.systems.get(key));
        if conditions
            .map(|condition| &condition.access)
            .chain(systems.map(|system| system.access()))
            .any(reads_buttons)
        {
            world.insert_resource(ReadsFrameInput);
        }
    }
}
