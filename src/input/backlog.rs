//! The controls that wait for a tick, in order and in bounded memory.

use alloc::collections::VecDeque;
use core::mem;
use core::time::Duration;

use super::control::summed;
use super::queue::Waiting;
use super::{Control, InputQueue};
use crate::sim::Input;
use crate::time::Tick;

/// Eight seconds of a 1 kHz mouse. Past this, neighbours are joined.
const MOST_ANALOG: usize = 8192;

/// A control, and when it happened if that is known.
type Timed<B, E> = (Option<Duration>, Control<B, E>);

#[derive(Clone, Debug)]
pub(super) struct Backlog<B, E> {
    pub queue: InputQueue<Timed<B, E>>,
    /// How many of those are neither motion nor an axis.
    discrete: usize,
    /// The length after the last thinning, which many axes can keep high.
    thinned: usize,
}

/// Motion and axes come in floods, and neighbours among them can be joined.
pub(super) fn is_analog<B, E>(control: &Control<B, E>) -> bool {
    matches!(control, Control::Motion(_) | Control::Axis(..))
}

/// Takes `next` into `kept`, if the two are motions or are of one axis.
pub(super) fn join<B: PartialEq, E>(kept: &mut Control<B, E>, next: &Control<B, E>) -> bool {
    match (kept, next) {
        (Control::Motion(sum), Control::Motion(more)) => *sum = summed(*sum, *more),
        (Control::Axis(own, value), Control::Axis(axis, latest)) if own == axis => *value = *latest,
        _ => return false,
    }
    true
}

impl<B, E> Backlog<B, E> {
    pub const fn new() -> Self {
        Self { queue: InputQueue::with_limit(usize::MAX), discrete: 0, thinned: 0 }
    }

    pub fn discrete(&self) -> usize {
        self.discrete
    }

    pub fn iter(&self) -> impl Iterator<Item = &Control<B, E>> {
        self.queue.waiting.iter().map(|waiting| &waiting.event.1)
    }

    pub fn pop_due(&mut self, now: Tick) -> Option<Input<Control<B, E>>> {
        let input = self.queue.pop_due(now)?;
        self.discrete -= usize::from(!is_analog(&input.event().1));
        self.thinned = self.thinned.min(self.queue.len());
        Some(input.with(()).with(input.into_event().1))
    }

    pub fn retain(&mut self, mut keep: impl FnMut(&Control<B, E>) -> bool) {
        self.queue.waiting.retain(|waiting| keep(&waiting.event.1));
        self.discrete = self.iter().filter(|control| !is_analog(control)).count();
    }
}

impl<B: PartialEq, E> Backlog<B, E> {
    /// An engine may report all of a frame's motion first, or last. So between an analog control and
    /// another their times decide, and otherwise the order of pushing does.
    pub fn push(&mut self, happened: Option<Duration>, control: Control<B, E>) {
        if self.queue.len() >= (MOST_ANALOG + self.discrete).max(self.thinned + self.thinned / 2) {
            self.thin();
        }
        let (analog, waiting) = (is_analog(&control), &mut self.queue.waiting);
        let is_later = |other: &&Waiting<Timed<B, E>>| {
            let (time, other) = &other.event;
            is_analog(other) != analog && happened.is_some() && *time > happened
        };
        let index = waiting.len() - waiting.iter().rev().take_while(is_later).count();
        waiting.insert(index, Waiting::new(happened, (happened, control)));
        self.discrete += usize::from(!analog);
    }

    /// Cuts the time that the controls span into equal slices, and joins what it can in each. So the
    /// ticks of a long stall still get even shares.
    fn thin(&mut self) {
        let times = || self.queue.waiting.iter().filter_map(|waiting| waiting.event.0);
        let span = times().max().unwrap_or_default() - times().min().unwrap_or_default();
        // A power of two, so that the slices of a later call are made of whole ones of this.
        let slice = (span.as_nanos() / (MOST_ANALOG as u128 / 2) + 1).next_power_of_two();
        let mut kept = VecDeque::<Waiting<Timed<B, E>>>::with_capacity(self.queue.len());
        let (mut latest, mut joinable) = (None, 0);
        for next in mem::take(&mut self.queue.waiting) {
            let own = next.event.0.map(|time| time.as_nanos() / slice);
            if own > latest || !is_analog(&next.event.1) {
                (latest, joinable) = (latest.max(own), kept.len());
            }
            if !kept.range_mut(joinable..).any(|kept| join(&mut kept.event.1, &next.event.1)) {
                kept.push_back(next);
            }
        }
        (self.thinned, self.queue.waiting) = (kept.len(), kept);
    }
}
