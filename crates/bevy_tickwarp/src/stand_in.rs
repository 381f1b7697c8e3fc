//! Running one of the plugin's systems in the place of one of Bevy's.

use std::any::TypeId;
use std::{iter, mem};

use bevy_app::App;
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::graph::DiGraph;
use bevy_ecs::schedule::{
    FlattenedDependencies, NodeId, ScheduleBuildError, ScheduleBuildPass, ScheduleGraph,
    ScheduleLabel, SystemKey, SystemSetKey, SystemWithAccess,
};
use bevy_platform::hash::FixedHasher;
use indexmap::IndexSet;

/// The two change places when `schedule` is first built, so whatever is ordered by Bevy's system
/// keeps its order. Removing that system would build the schedule early, before `Startup` has made
/// what its other systems need.
pub(crate) fn replace<A, B>(
    app: &mut App,
    schedule: impl ScheduleLabel + Clone,
    bevys: impl IntoSystem<(), (), A>,
    ours: impl IntoSystem<(), (), B>,
) {
    let mut systems = Some([bevys.system_type_id(), ours.system_type_id()]);
    let never_run = IntoSystem::into_system(ours).run_if(|| false).ambiguous_with_all();
    app.add_systems(schedule.clone(), never_run);
    app.edit_schedule(schedule, move |schedule| {
        schedule.add_build_pass(Pass(Swap(systems.take())));
    });
}

#[derive(Debug)]
struct Swap(Option<[TypeId; 2]>);

impl Edit for Swap {
    fn edit(&mut self, _: &mut World, graph: &mut ScheduleGraph, _: FlattenedDependencies<'_>) {
        let Some(types) = self.0.take() else { return };
        let [bevys, ours] = types.map(|wanted| {
            let found = graph.systems.iter().find(|(_, system, _)| system.system_type() == wanted);
            found.expect("`TickwarpPlugin` cannot find Bevy's fixed loop, to replace it").0
        });
        let mut carried = SystemWithAccess::new(Box::new(ApplyDeferred));
        for key in [ours, bevys, ours] {
            mem::swap(graph.systems.get_mut(key).expect("it was just found"), &mut carried);
        }
    }
}

/// The one method of a `ScheduleBuildPass` that the plugin has a use for.
pub(crate) trait Edit: std::fmt::Debug + Send + Sync + 'static {
    fn edit(
        &mut self,
        world: &mut World,
        graph: &mut ScheduleGraph,
        order: FlattenedDependencies<'_>,
    );
}

#[derive(Debug)]
pub(crate) struct Pass<E>(pub E);

impl<E: Edit> ScheduleBuildPass for Pass<E> {
    type EdgeOptions = ();

    fn add_dependency(&mut self, _: NodeId, _: NodeId, _: Option<&()>) {}

    fn collapse_set(
        &mut self,
        _: SystemSetKey,
        _: &IndexSet<SystemKey, FixedHasher>,
        _: &DiGraph<NodeId>,
    ) -> impl Iterator<Item = (NodeId, NodeId)> {
        iter::empty()
    }

    fn build(
        &mut self,
        world: &mut World,
        graph: &mut ScheduleGraph,
        order: FlattenedDependencies<'_>,
    ) -> Result<(), ScheduleBuildError> {
        self.0.edit(world, graph, order);
        Ok(())
    }
}
