use alloc::collections::VecDeque;

use super::inputs::MOST_WAITING;
use super::tally::{Name, Tally};
use super::{Inputs, Receipt};
use crate::sim::Input;
use crate::time::Tick;

/// How many earlier senders it knows again.
const REMEMBERED: usize = 8;

/// One player's inputs, on the server. It gives each event once and in order, however the packets
/// come. A [`Seat`](super::Seat) has one.
///
/// An event reaches its own tick, with its fraction. If it came too late for that, it reaches the
/// start of the next step. At most 4,096 wait, and the client sends the rest again.
///
/// A new client works on an old inbox, and an old client on a new one as soon as it has had a
/// [receipt](Self::receipt). Late packets of an earlier connection add nothing.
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
    /// With a hole for each that a later packet has overtaken.
    waiting: VecDeque<Option<Input<E>>>,
    taken: Tally,
    has_a_sender: bool,
    /// What was taken of them, the latest first.
    earlier_senders: [Option<Tally>; REMEMBERED],
    /// A sender that has claimed a past which this knows nothing of.
    challenged: Option<Name>,
    /// Whether the ticket was taken because the sender has skipped events.
    doubts_a_gap: bool,
    restarts: u32,
    late: u64,
}

/// Whose a packet was.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Sender {
    Known,
    New,
    /// It was ignored.
    Stranger,
}

impl<E> Inbox<E> {
    /// An inbox that has heard nobody.
    pub const fn new() -> Self {
        Self {
            waiting: VecDeque::new(),
            taken: Tally::NONE,
            has_a_sender: false,
            earlier_senders: [None; REMEMBERED],
            challenged: None,
            doubts_a_gap: false,
            restarts: 0,
            late: 0,
        }
    }

    /// Takes in a packet. Packets may come in any order, twice, or not at all.
    ///
    /// If a wrong receipt has made the client skip events, the later ones are taken after one more
    /// round trip.
    pub fn receive(&mut self, inputs: Inputs<E>) {
        self.receive_part(inputs, 0, None);
    }

    /// Takes the next event that is due at `now`. Call it in a loop in each step.
    pub fn pop_due(&mut self, now: Tick) -> Option<Input<E>> {
        let due = self.next_due().filter(|due| *due <= now)?;
        let mut input = self.waiting.pop_front()??;
        input.put_off_to(now);
        self.taken = self.taken.plus(1);
        self.late += u64::from(due < now);
        Some(input)
    }

    /// When the next event is due. A world coasts at most `from.tick().until(due)`.
    pub fn next_due(&self) -> Option<Tick> {
        self.waiting.front()?.as_ref().map(Input::tick)
    }

    /// What to send with the snapshot of `now`. Call it between steps, when the world is at `now`.
    pub fn receipt(&self, now: Tick) -> Receipt {
        Receipt { tick: now, taken: self.taken }
    }

    /// How many events have reached a later tick than their own.
    pub fn late(&self) -> u64 {
        self.late
    }

    /// Drops what waits, and takes no packet that was sent before the next receipt.
    pub(super) fn start_anew(&mut self) {
        *self = Self { late: self.late, ..Self::new() };
        self.taken.ticket = Name::new();
    }

    /// For a packet that leaves out the first `skipped` events. If the sender is known to have only
    /// `total`, any others that wait are false.
    pub(super) fn receive_part(
        &mut self,
        inputs: Inputs<E>,
        skipped: usize,
        total: Option<usize>,
    ) -> Sender {
        let sender = self.admit(&inputs);
        if sender == Sender::Stranger || !self.closes_any_gap(inputs.confirmed) {
            return sender;
        }
        let is_current = inputs.restarts.wrapping_sub(self.restarts) as i32 >= 0;
        self.restarts = if is_current { inputs.restarts } else { self.restarts };

        let known = self.taken.inputs_since(inputs.confirmed).unsigned_abs();
        let places = (skipped..).zip(inputs.events);
        let places = places.filter_map(|(number, input)| Some((number.checked_sub(known)?, input)));
        for (place, input) in places.take_while(|(place, _)| *place < MOST_WAITING) {
            self.waiting.resize_with(self.waiting.len().max(place + 1), || None);
            // So a wrong tick holds the others up only until the next packet.
            let old = &mut self.waiting[place];
            if is_current || old.as_ref().is_none_or(|old| input.tick() <= old.tick()) {
                *old = Some(input);
            }
        }
        self.waiting.truncate(total.map_or(MOST_WAITING, |total| total.saturating_sub(known)));
        sender
    }

    /// Another sender must repeat the ticket, which no late packet can. Only one that has never had a
    /// receipt gets in without.
    fn admit(&mut self, inputs: &Inputs<E>) -> Sender {
        let Tally { ticket, sender, .. } = inputs.confirmed;
        if self.has_a_sender && sender == self.taken.sender {
            return Sender::Known;
        }
        let earlier =
            self.earlier_senders.iter().flatten().find(|taken| taken.sender == sender).copied();
        let is_fresh =
            if ticket == Name::NONE { earlier.is_none() } else { ticket == self.taken.ticket };
        if !is_fresh || inputs.is_unused() {
            if self.taken.ticket == Name::NONE {
                self.taken.ticket = Name::new();
            }
            return Sender::Stranger;
        }
        // It may be the known sender's packet with a wrong name, whose events would then be doubled.
        let has_a_past = earlier.is_none()
            && (sender == Name::NONE || inputs.confirmed.inputs_since(Tally::NONE) != 0);
        if self.has_a_sender
            && has_a_past
            && (self.challenged.replace(sender) != Some(sender) || ticket == Name::NONE)
        {
            self.taken.ticket = Name::new();
            return Sender::Stranger;
        }
        self.earlier_senders.rotate_right(1);
        self.earlier_senders[0] = self.has_a_sender.then_some(self.taken);
        self.taken = earlier.unwrap_or(inputs.confirmed);
        (self.taken.ticket, self.restarts) = (Name::new(), inputs.restarts);
        (self.has_a_sender, self.doubts_a_gap) = (true, false);
        self.waiting.clear();
        Sender::New
    }

    /// A sender that has had more confirmed than was taken will never send those. One false packet
    /// can say so too, so it must say it again under a new ticket. Says whether its numbers now hold.
    fn closes_any_gap(&mut self, confirmed: Tally) -> bool {
        let is_fresh = confirmed.ticket == self.taken.ticket;
        let Ok(gap @ 1..) = usize::try_from(confirmed.inputs_since(self.taken)) else {
            self.doubts_a_gap &= !is_fresh;
            return true;
        };
        if !self.doubts_a_gap {
            (self.taken.ticket, self.doubts_a_gap) = (Name::new(), true);
        } else if is_fresh {
            self.waiting.truncate(gap);
            self.waiting.retain(Option::is_some);
            self.taken = self.taken.plus((gap - self.waiting.len()) as isize);
            self.doubts_a_gap = !self.waiting.is_empty();
            return !self.doubts_a_gap;
        }
        false
    }
}

impl<E> Default for Inbox<E> {
    fn default() -> Self {
        Self::new()
    }
}
