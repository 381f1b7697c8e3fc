use alloc::collections::VecDeque;
use core::ops::Range;

use super::tally::{Name, Tally};
use crate::input::QueueFull;
use crate::sim::Input;
use crate::source::Identity;
use crate::time::Tick;

/// The most events that wait, on either side.
pub(super) const MOST_WAITING: usize = 4096;

/// The inputs that a server has not yet confirmed. Send them all in each packet, and a lost packet
/// costs only time.
///
/// A [`Prediction`](super::Prediction) keeps one. A client that predicts nothing
/// keeps one itself. It holds at most 4,096
/// events, and a packet with more does not deserialize.
///
/// ```
/// use tickwarp::prelude::*;
/// use tickwarp::sync::{Inbox, Inputs};
///
/// let (mut outbox, mut inbox) = (Inputs::new(), Inbox::new());
/// outbox.push(Input::new(Tick::new(7), "jump"))?;
///
/// inbox.receive(outbox.clone());
/// assert!(inbox.pop_due(Tick::new(7)).is_some());
/// outbox.confirm(inbox.receipt(Tick::new(8)));
/// assert!(outbox.is_empty());
/// # Ok::<(), tickwarp::QueueFull<&str>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Inputs<E> {
    /// How often the sender has joined again. Ticks from before that mean nothing.
    pub(super) restarts: u32,
    /// How many events came before these.
    pub(super) confirmed: Tally,
    /// The tick of the last restart.
    start: Tick,
    /// In order of tick.
    pub(super) events: VecDeque<Input<E>>,
}

/// How many of a client's inputs a server had taken by a tick. Send it with that tick's snapshot.
///
/// ```
/// use tickwarp::prelude::*;
/// use tickwarp::sync::Inbox;
///
/// let receipt = Inbox::<char>::new().receipt(Tick::new(90));
/// assert_eq!(receipt.tick(), Tick::new(90));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Receipt {
    pub(super) tick: Tick,
    pub(super) taken: Tally,
}

impl Receipt {
    /// The tick of the state that it describes.
    pub const fn tick(self) -> Tick {
        self.tick
    }
}

impl<E> Inputs<E> {
    /// An outbox for a new connection.
    pub const fn new() -> Self {
        Self { restarts: 0, confirmed: Tally::NONE, start: Tick::ZERO, events: VecDeque::new() }
    }

    /// Adds an input. If its tick is before that of the last input or restart, it goes into that one.
    ///
    /// # Errors
    /// If 4,096 are waiting. The error gives the event back.
    pub fn push(&mut self, input: Input<E>) -> Result<(), QueueFull<E>> {
        if self.len() >= MOST_WAITING {
            return Err(QueueFull { event: input.into_event(), limit: MOST_WAITING });
        }
        self.take_a_name();
        let first_open = self.events.back().map_or(self.start, Input::tick).max(self.start);
        self.events.push_back(input);
        self.events.back_mut().into_iter().for_each(|input| input.put_off_to(first_open));
        Ok(())
    }

    /// Forgets the inputs that the server has taken. Give it every receipt: one that confirms nothing
    /// may be from a new inbox, which waits for this to answer.
    pub fn confirm(&mut self, receipt: Receipt) {
        self.take_confirmed(receipt);
    }

    /// For joining again at `now`, which may be an earlier tick. The inputs that wait go into it.
    pub fn restart(&mut self, now: Tick) {
        self.events.iter_mut().for_each(|input| input.move_to_the_start_of(now));
        (self.restarts, self.start) = (self.restarts.wrapping_add(1), now);
        // It may be another server now.
        self.confirmed.ticket = Name::NONE;
    }

    /// A copy with at most the oldest `count` inputs, for a packet of bounded size. The others
    /// follow when these have been confirmed.
    #[must_use]
    pub fn oldest(&self, count: usize) -> Self
    where
        E: Clone,
    {
        self.part(0..count.min(self.len()))
    }

    /// How many inputs wait.
    pub fn len(&self) -> usize {
        self.events.len()
    }

    /// Whether all have been confirmed.
    pub fn is_empty(&self) -> bool {
        self.events.is_empty()
    }

    /// A new sender, for the inbox that gave `receipt`.
    pub(super) fn answering(receipt: Receipt) -> Self {
        let mut inputs = Self::new();
        // Without `std`, a new process counts the same identities again.
        let sender = Name::of(Identity(Identity::new().0.wrapping_add(receipt.tick.get() as u32)));
        let is_taken = sender == receipt.taken.sender;
        inputs.confirmed.sender = if is_taken { sender.next() } else { sender };
        inputs.confirmed.ticket = receipt.taken.ticket;
        inputs
    }

    /// `new` is `const`, so this comes later.
    pub(super) fn take_a_name(&mut self) {
        if self.is_unused() {
            self.confirmed.sender = Name::new();
        }
    }

    pub(super) fn is_unused(&self) -> bool {
        self.confirmed.sender == Name::NONE && self.is_empty()
    }

    pub(super) fn part(&self, places: Range<usize>) -> Self
    where
        E: Clone,
    {
        Self { events: self.events.range(places).cloned().collect(), ..*self }
    }

    /// Whether it confirms more than were ever pushed.
    pub(super) fn is_exceeded_by(&self, receipt: Receipt) -> bool {
        self.newly_confirmed(receipt) > self.len() as isize
    }

    /// An inbox that speaks of another sender has taken none of these.
    fn newly_confirmed(&self, Receipt { taken, .. }: Receipt) -> isize {
        if taken.sender == self.confirmed.sender { taken.inputs_since(self.confirmed) } else { 0 }
    }

    /// `None` if the receipt is older than an earlier one, or cannot be true.
    pub(super) fn take_confirmed(
        &mut self,
        receipt: Receipt,
    ) -> Option<impl Iterator<Item = Input<E>>> {
        self.confirmed.ticket = receipt.taken.ticket;
        let count = usize::try_from(self.newly_confirmed(receipt)).ok();
        let count = count.filter(|count| *count <= self.len())?;
        self.confirmed = self.confirmed.plus(count as isize);
        Some(self.events.drain(..count))
    }
}

impl<E> Default for Inputs<E> {
    fn default() -> Self {
        Self::new()
    }
}

#[cfg(feature = "serde")]
mod saved {
    use alloc::collections::VecDeque;
    use core::fmt;
    use core::marker::PhantomData;

    use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

    use super::{Input, Inputs, MOST_WAITING, Tally, Tick};
    use crate::sim::format::require;

    #[derive(Serialize, Deserialize)]
    #[serde(rename = "Inputs")]
    struct Saved<L> {
        restarts: u32,
        confirmed: Tally,
        closed: Tick,
        events: L,
    }

    /// At most `MOST_WAITING`, which a prediction passes by the events of one tick.
    struct Events<L>(L);

    impl<E: Serialize> Serialize for Inputs<E> {
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            let Self { restarts, confirmed, start: closed, .. } = *self;
            Saved { restarts, confirmed, closed, events: Events(&self.events) }
                .serialize(serializer)
        }
    }

    impl<E: Serialize> Serialize for Events<&VecDeque<Input<E>>> {
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            serializer.collect_seq(self.0.iter().take(MOST_WAITING))
        }
    }

    impl<'de, E: Deserialize<'de>> Deserialize<'de> for Inputs<E> {
        fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
            let Saved { restarts, confirmed, closed, events: Events(events) } =
                Saved::deserialize(deserializer)?;
            Ok(Self { restarts, confirmed, start: closed, events })
        }
    }

    impl<'de, E: Deserialize<'de>> Deserialize<'de> for Events<VecDeque<Input<E>>> {
        fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
            deserializer.deserialize_seq(Events(PhantomData)).map(Self)
        }
    }

    impl<'de, E: Deserialize<'de>> de::Visitor<'de> for Events<PhantomData<E>> {
        type Value = VecDeque<Input<E>>;

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("a list of inputs")
        }

        fn visit_seq<A: de::SeqAccess<'de>>(self, mut list: A) -> Result<Self::Value, A::Error> {
            let mut events = Self::Value::new();
            while let Some(input) = list.next_element::<Input<E>>()? {
                let is_in_order = events.back().is_none_or(|last| last.tick() <= input.tick());
                require(events.len() < MOST_WAITING, "there are more than 4,096 inputs")
                    .and(require(is_in_order, "the inputs are not in order of tick"))
                    .map_err(de::Error::custom)?;
                events.push_back(input);
            }
            Ok(events)
        }
    }
}
