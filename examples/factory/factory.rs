//! The rules, with every wake that they need.

use serde::{Deserialize, Serialize};
use tickwarp::gameplay::Sleepers;
use tickwarp::prelude::*;

use crate::things::{Machine, ROOM, Thing, Trip, varied};

#[derive(Clone, Copy, Debug)]
pub enum Order {
    /// In a gap, or at the end.
    Place(u32),
    Remove(u32),
    /// Takes a machine's goods by hand.
    Empty(u32),
}

/// Each wake gives its reason, so that a test can leave one kind out.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Why {
    JobStarted,
    StillBusy,
    GoodsToFetch,
    RoomForStock,
    LeftLoaded,
    LeftEmpty,
    StillTravelling,
    RoomForGoods,
    StockCame,
    Placed,
    SomewhereToUnload,
    EmptiedByHand,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Factory {
    pub things: Vec<Thing>,
    pub sleepers: Sleepers,
    /// Whether to step every thing in every tick, for contrast.
    #[serde(skip)]
    pub never_sleeps: bool,
    #[serde(skip)]
    pub visits: u64,
    #[cfg(test)]
    #[serde(skip)]
    pub missed: Option<Why>,
}

impl Factory {
    pub fn new(count: u32, now: SimTime, never_sleeps: bool) -> Self {
        Self {
            things: (0..count).map(|id| Thing::new(id, now)).collect(),
            sleepers: Sleepers::new(),
            never_sleeps,
            visits: 0,
            #[cfg(test)]
            missed: None,
        }
    }

    /// A tick, which tells `saw` of each thing that was awake.
    pub fn run(&mut self, now: SimTime, mut saw: impl FnMut(u32)) {
        let count = self.things.len() as u32;
        if self.never_sleeps {
            return (0..count).for_each(|id| self.visit(id, now));
        }
        while let Some(id) = self.sleepers.next_awake(now.tick(), count) {
            self.visit(id, now);
            saw(id);
        }
    }

    fn visit(&mut self, id: u32, now: SimTime) {
        self.visits += 1;
        match &self.things[id as usize] {
            Thing::Gap => {}
            Thing::Machine(_) => self.work(id, now.tick()),
            Thing::Carrier(trip) => self.carry(id, *trip.get(now), now),
        }
    }

    fn work(&mut self, id: u32, now: Tick) {
        let Some(machine) = self.machine(id) else { return };
        let (takes, gives, ticks) = machine.kind.job();
        if let Some(due) = machine.busy_until.filter(|due| *due > now) {
            return self.wake_at(id, due, Why::StillBusy);
        }
        let has_finished = machine.busy_until.take().is_some();
        machine.goods += if has_finished { gives } else { 0 };
        machine.jobs_done += u32::from(has_finished);

        if machine.stock >= takes && machine.goods + gives <= ROOM {
            let due = now + varied(ticks, id);
            (machine.stock, machine.busy_until) = (machine.stock - takes, Some(due));
            self.wake_at(id, due, Why::JobStarted);
            if takes > 0 {
                self.wake(id - 1, Why::RoomForStock);
            }
        }
        if has_finished && gives > 0 {
            self.wake(id + 1, Why::GoodsToFetch);
        }
    }

    fn carry(&mut self, id: u32, trip: Trip, now: SimTime) {
        if trip.arrival() > now.tick() {
            return self.wake_at(id, trip.arrival(), Why::StillTravelling);
        }
        let there = if trip.is_loaded { id + 1 } else { id - 1 };
        let (for_it, for_us) = match self.machine(there) {
            Some(machine) if trip.is_loaded && machine.stock < ROOM => {
                machine.stock += 1;
                (Why::StockCame, Why::LeftEmpty)
            }
            Some(machine) if !trip.is_loaded && machine.goods > 0 => {
                machine.goods -= 1;
                (Why::RoomForGoods, Why::LeftLoaded)
            }
            // It waits, until the machine wakes it.
            _ => return,
        };
        let back = Trip { is_loaded: !trip.is_loaded, left: now, ..trip };
        if let Thing::Carrier(trip) = &mut self.things[id as usize] {
            trip.set(now, back);
        }
        self.wake(there, for_it);
        self.wake_at(id, back.arrival(), for_us);
    }

    fn machine(&mut self, id: u32) -> Option<&mut Machine> {
        let Thing::Machine(machine) = self.things.get_mut(id as usize)? else { return None };
        Some(machine)
    }

    fn wake(&mut self, id: u32, why: Why) {
        self.wake_at(id, Tick::ZERO, why);
    }

    #[cfg_attr(not(test), expect(unused_variables, reason = "only the tests plant bugs"))]
    fn wake_at(&mut self, id: u32, tick: Tick, why: Why) {
        #[cfg(test)]
        if self.missed == Some(why) {
            return;
        }
        self.sleepers.wake_at(id, tick);
    }
}

impl InputHandler<Order> for Factory {
    fn handle(&mut self, input: Input<Order>, step: &mut Step) {
        match input.into_event() {
            Order::Place(id) => {
                if id as usize == self.things.len() {
                    self.things.push(Thing::Gap);
                }
                if let Some(gap @ Thing::Gap) = self.things.get_mut(id as usize) {
                    *gap = Thing::new(id, step.now());
                    self.wake(id, Why::Placed);
                    self.wake(id.saturating_sub(1), Why::SomewhereToUnload);
                }
            }
            // No neighbour can do anything new for that.
            Order::Remove(id) => {
                self.things.get_mut(id as usize).into_iter().for_each(|thing| *thing = Thing::Gap)
            }
            Order::Empty(id) => {
                if let Some(machine) = self.machine(id) {
                    machine.goods = 0;
                    self.wake(id, Why::EmptiedByHand);
                }
            }
        }
    }
}

impl FixedStepper for Factory {
    fn step(&mut self, step: &mut Step) {
        self.run(step.now(), |_| {});
    }

    fn coast(&mut self, from: SimTime, limit: Ticks) -> Ticks {
        // Sleepers that have never been looped over allow no coast.
        self.sleepers.next_due().map_or(limit, |due| limit.min(from.tick().until(due)))
    }
}
