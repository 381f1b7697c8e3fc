use alloc::collections::VecDeque;

use super::inputs::MOST_WAITING;
use super::{Inputs, Receipt};
use crate::sim::Input;
use crate::time::{Tick, Ticks};

/// No true packet has a tick this far past the server's.
const FURTHEST: Ticks = Ticks::new(1 << 24);
/// A packet can be from this many restarts ago. If it seems older, the last count was wrong.
const OLDEST_STRAGGLER: u32 = 8;
/// So many packets in a row from before the last restart show that the restart was a false one.
const MOST_STRAGGLERS: u8 = 64;

/// One client's inputs, on the server. It gives each event once and in order, however the packets
/// come.
///
/// An event reaches its own tick, with its fraction. If it came too late for that, it reaches the
/// start of the next step. At most 4,096 wait, and the client sends the rest again.
///
/// ```
/// use tickwarp::prelude::*;
/// use tickwarp::sync::{Inbox, Inputs};
///
/// let (mut packet, mut inbox) = (Inputs::new(), Inbox::new());
/// packet.push(Input::new(Tick::new(2), "jump")).unwrap();
/// inbox.receive(packet.clone());
/// inbox.receive(packet);
///
/// let mut taken = Vec::new();
/// GameClock::new(TickRate::HZ_60).run_until(Tick::new(5), &mut step_fn(|step| {
///     while let Some(input) = inbox.pop_due(step.tick()) {
///         taken.push(input);
///     }
/// }));
/// assert_eq!(taken, [Input::new(Tick::new(2), "jump")]);
/// ```
#[derive(Clone, Debug)]
pub struct Inbox<E> {
    waiting: VecDeque<Input<E>>,
    /// The number of the first that waits.
    taken: u64,
    has_taken_any: bool,
    late: u64,
    restarts: u32,
    stragglers: u8,
    /// The latest step's tick.
    now: Option<Tick>,
}

impl<E> Inbox<E> {
    /// An inbox for a new connection. Keep it when that client joins again.
    pub const fn new() -> Self {
        Self {
            waiting: VecDeque::new(),
            taken: 0,
            has_taken_any: false,
            late: 0,
            restarts: 0,
            stragglers: 0,
            now: None,
        }
    }

    /// Takes in a packet. Packets may come in any order, twice, or not at all.
    ///
    /// It ignores one that skips events, or that has a tick over 2²⁴ past that of the latest step.
    pub fn receive(&mut self, inputs: Inputs<E>) {
        let latest = inputs.events.back().map_or(inputs.closed, Input::tick).max(inputs.closed);
        let is_absurd = self.now.is_some_and(|now| latest > now + FURTHEST);
        let is_from_before = self.restarts.wrapping_sub(inputs.restarts) <= OLDEST_STRAGGLER;
        let is_a_straggler =
            inputs.restarts != self.restarts && is_from_before && self.stragglers < MOST_STRAGGLERS;
        let has_restarted = inputs.restarts != self.restarts && !is_a_straggler;
        // A client's earlier events may have gone to a server that has since restarted.
        let taken =
            if has_restarted && !self.has_taken_any { inputs.confirmed } else { self.taken };
        let Some(known) = taken.checked_sub(inputs.confirmed).filter(|_| !is_absurd) else {
            return;
        };

        if has_restarted {
            (self.restarts, self.taken) = (inputs.restarts, taken);
            // The client still has these, and now gives them other ticks.
            self.waiting.clear();
        }
        let known = usize::try_from(known).unwrap_or(usize::MAX);
        self.stragglers = if is_a_straggler { self.stragglers + 1 } else { 0 };
        for (index, input) in inputs.events.into_iter().skip(known).take(MOST_WAITING).enumerate() {
            match self.waiting.get_mut(index) {
                // So a wrong tick holds the others up only until the next packet.
                Some(old) if !is_a_straggler => *old = input,
                Some(_) => {}
                None => self.waiting.push_back(input),
            }
        }
    }

    /// Takes the next event that is due at `now`. Call it in a loop in each step.
    pub fn pop_due(&mut self, now: Tick) -> Option<Input<E>> {
        self.now = Some(now);
        let due = self.next_due().filter(|due| *due <= now)?;
        let mut input = self.waiting.pop_front()?;
        input.put_off_to(now);
        (self.taken, self.has_taken_any) = (self.taken + 1, true);
        self.late += u64::from(due < now);
        Some(input)
    }

    /// When the next event is due. A world coasts at most `from.tick().until(due)`.
    pub fn next_due(&self) -> Option<Tick> {
        self.waiting.front().map(Input::tick)
    }

    /// What to send with the snapshot of `now`. Call it between steps, when the world is at `now`.
    pub fn receipt(&self, now: Tick) -> Receipt {
        Receipt { tick: now, taken: self.taken }
    }

    /// How many events have reached a later tick than their own.
    pub fn late(&self) -> u64 {
        self.late
    }
}

impl<E> Default for Inbox<E> {
    fn default() -> Self {
        Self::new()
    }
}
