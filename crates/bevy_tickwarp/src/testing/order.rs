//! Running the systems that have no stated order in one order, or in its reverse.

use std::collections::HashMap;

use bevy_ecs::prelude::*;
use bevy_ecs::schedule::{FlattenedDependencies, ScheduleGraph, SingleThreadedExecutor};

use crate::stand_in::{Edit, Pass};

pub(super) fn fix(world: &mut World, is_reversed: bool) {
    for (_, schedule) in world.resource_mut::<Schedules>().iter_mut() {
        schedule.set_executor(SingleThreadedExecutor::new());
        schedule.add_build_pass(Pass(Order { is_reversed }));
    }
}

#[derive(Debug)]
struct Order {
    is_reversed: bool,
}

impl Edit for Order {
    /// It goes depth first, so that two chains of systems change places as wholes.
    fn edit(&mut self, _: &mut World, _: &mut ScheduleGraph, mut order: FlattenedDependencies<'_>) {
        let mut waits_for: HashMap<_, usize> =
            order.graph().nodes().map(|system| (system, 0)).collect();
        order.graph().all_edges().for_each(|(_, after)| *waits_for.entry(after).or_default() += 1);
        let mut freed: Vec<_> =
            order.graph().nodes().filter(|system| waits_for[system] == 0).collect();
        let (mut ready, mut sequence) = (Vec::new(), Vec::new());
        loop {
            freed.sort_unstable();
            if !self.is_reversed {
                freed.reverse();
            }
            ready.append(&mut freed);
            let Some(system) = ready.pop() else { break };
            sequence.push(system);
            freed.extend(order.graph().neighbors(system).filter(|after| {
                let count = waits_for.entry(*after).or_default();
                *count -= 1;
                *count == 0
            }));
        }
        sequence.windows(2).for_each(|pair| order.add_edge(pair[0], pair[1]));
    }
}
