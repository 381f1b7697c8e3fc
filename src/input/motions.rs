//! The motion that waits in a control queue, in bounded memory.

use core::iter;
use core::time::Duration;

use super::InputQueue;
use super::controls::summed;
use crate::time::Tick;

/// Eight seconds of a 1 kHz mouse. Past this, neighbours are joined.
const MAX_MOTIONS: usize = 8192;

/// Where a control lies among the others.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Order {
    pub happened: Option<Duration>,
    /// The controls other than motion that were pushed before it.
    pub events_before: u64,
}

impl Order {
    /// Times decide if there are any, since an engine may report all of a frame's motion first.
    fn precedes(self, event: Self) -> bool {
        match (self.happened, event.happened) {
            (Some(own), Some(other)) if own != other => own < other,
            _ => self.events_before <= event.events_before,
        }
    }
}

#[derive(Clone, Debug)]
pub(super) struct Motions {
    pub queue: InputQueue<(Order, [i32; 2])>,
}

impl Motions {
    pub const fn new() -> Self {
        Self { queue: InputQueue::with_limit(usize::MAX) }
    }

    /// `waiting_events` were the last to be pushed, and no motion is joined across one of them.
    pub fn push(&mut self, order: Order, motion: [i32; 2], waiting_events: usize) {
        if self.queue.len() >= MAX_MOTIONS + waiting_events {
            self.thin(order.events_before.saturating_sub(waiting_events as u64));
        }
        self.queue.push_unchecked(order.happened, (order, motion));
    }

    pub fn sum(&self) -> [i32; 2] {
        self.queue.events().map(|(_, motion)| *motion).fold([0; 2], summed)
    }

    /// Takes the motion that is due at `now`, and comes before `event` if there is one.
    pub fn take(&mut self, now: Tick, event: Option<Order>) -> [i32; 2] {
        let next = || {
            let (order, _) = self.queue.events().next()?;
            event.is_none_or(|event| order.precedes(event)).then(|| self.queue.pop_due(now))?
        };
        iter::from_fn(next).map(|input| input.into_event().1).fold([0; 2], summed)
    }

    /// Cuts the time that the motions span into equal slices, and leaves one motion in each. So the
    /// ticks of a long stall still get even shares.
    fn thin(&mut self, events_given: u64) {
        let times = || self.queue.events().filter_map(|(order, _)| order.happened);
        let span = times().max().unwrap_or_default() - times().min().unwrap_or_default();
        // A power of two, so that the slices of a later call are made of whole ones of this.
        let slice = (span.as_nanos() / (MAX_MOTIONS as u128 / 2) + 1).next_power_of_two();
        let mut latest = None;
        self.queue.join(|(kept, sum), (next, motion)| {
            let slice_of = |order: &Order| order.happened.map(|time| time.as_nanos() / slice);
            latest = latest.max(slice_of(kept));
            let is_one = slice_of(next) <= latest
                && next.events_before <= kept.events_before.max(events_given);
            if is_one {
                *sum = summed(*sum, *motion);
            }
            is_one
        });
    }
}
