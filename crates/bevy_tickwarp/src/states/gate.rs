//! Running Bevy's `StateTransition` for some states alone.
//!
//! Bevy has one system for each state, which applies its change and writes a `StateTransitionEvent`.
//! Each of those gets a run condition. A state that derives from another reads that one's events.

use bevy_ecs::component::ComponentId;
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::{ConditionWithAccess, FlattenedDependencies, ScheduleGraph, SystemKey};
use bevy_state::state::{StateTransition, setup_state_transitions_in_world};

use crate::stand_in::{Edit, Pass};

#[derive(Resource, Default)]
pub(crate) struct Gate {
    appliers: Vec<Applier>,
    /// The events of the states that may change. `None` lets all through.
    open_for: Option<Vec<ComponentId>>,
}

struct Applier {
    system: SystemKey,
    events: ComponentId,
    /// The events of its sources are among these.
    uses: Vec<ComponentId>,
    next_state: Option<ComponentId>,
}

impl Gate {
    pub fn set_up(world: &mut World) {
        if !world.contains_resource::<Self>() {
            world.init_resource::<Self>();
            setup_state_transitions_in_world(world);
            world
                .resource_mut::<Schedules>()
                .entry(StateTransition)
                .add_build_pass(Pass(AddConditions));
        }
    }

    pub fn is_in_a_transition(world: &World) -> bool {
        world
            .resource::<Schedules>()
            .get_temporarily_removed()
            .iter()
            .any(|label| *label == bevy_ecs::schedule::ScheduleLabel::intern(&StateTransition))
    }

    /// Applies the changes of the states that have these `events`, and of those that derive from them.
    pub fn run(world: &mut World, events: Vec<ComponentId>) {
        let open_for = Self::with_their_dependents(world, events);
        world.resource_mut::<Self>().open_for = Some(open_for);
        world.run_schedule(StateTransition);
        world.resource_mut::<Self>().open_for = None;
    }

    pub fn with_their_dependents(
        world: &mut World,
        mut events: Vec<ComponentId>,
    ) -> Vec<ComponentId> {
        Self::build(world);
        let appliers = &world.resource::<Self>().appliers;
        while let Some(dependent) = appliers.iter().find(|applier| {
            !events.contains(&applier.events)
                && applier.uses.iter().any(|used| events.contains(used))
        }) {
            events.push(dependent.events);
        }
        events
    }

    pub fn is_computed(&self, events: ComponentId) -> bool {
        self.appliers.iter().any(|applier| applier.events == events && applier.next_state.is_none())
    }

    /// The `NextState` of each state that has none of these `events`.
    pub fn other_next_states(world: &mut World, events: &[ComponentId]) -> Vec<ComponentId> {
        Self::build(world);
        let others = world
            .resource::<Self>()
            .appliers
            .iter()
            .filter(|applier| !events.contains(&applier.events));
        others.filter_map(|applier| applier.next_state).collect()
    }

    fn build(world: &mut World) {
        // If it fails, running it says why.
        _ = world.try_schedule_scope(StateTransition, |world, schedule| {
            schedule.initialize(world).is_ok()
        });
    }
}

#[derive(Debug)]
struct AddConditions;

impl Edit for AddConditions {
    fn edit(&mut self, world: &mut World, graph: &mut ScheduleGraph, _: FlattenedDependencies<'_>) {
        for system in graph.systems.iter().map(|(key, ..)| key).collect::<Vec<_>>() {
            let is_known =
                world.resource::<Gate>().appliers.iter().any(|applier| applier.system == system);
            let Some(applier) = Applier::of(world, graph, system).filter(|_| !is_known) else {
                continue;
            };
            let events = applier.events;
            let is_open = move |gate: Res<Gate>| {
                gate.open_for.as_ref().is_none_or(|open| open.contains(&events))
            };
            let mut condition =
                ConditionWithAccess::new(Box::new(IntoSystem::into_system(is_open)));
            condition.access = condition.condition.initialize(world);
            graph.systems.get_conditions_mut(system).expect("it is in the graph").push(condition);
            world.resource_mut::<Gate>().appliers.push(applier);
        }
    }
}

impl Applier {
    fn of(world: &World, graph: &ScheduleGraph, system: SystemKey) -> Option<Self> {
        let access = graph.systems.get(system)?.access().to_filtered_access_set();
        let (writes, uses) = (
            access.combined_access().writes().as_finite_set()?,
            access.combined_access().reads().as_finite_set()?,
        );
        let named = |part: &str| {
            writes
                .iter()
                .find(|id| world.components().get_name(*id).is_some_and(|name| name.contains(part)))
        };
        Some(Self {
            system,
            events: named("::StateTransitionEvent<")?,
            uses: uses.iter().collect(),
            next_state: named("::NextState<"),
        })
    }
}
