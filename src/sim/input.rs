use alloc::boxed::Box;

use super::Step;
use crate::time::{Moment, Tick};

/// An event as the simulation sees it: with its tick and its fraction of that tick, and no wall
/// time.
///
/// ```
/// use tickwarp::prelude::*;
///
/// let input = Input::new(Tick::new(7), "jump");
/// assert_eq!((input.tick().get(), input.fraction(), *input.event()), (7, 0.0, "jump"));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Input<E> {
    tick: Tick,
    /// An integer, because not every format gives a float back bit for bit.
    #[cfg_attr(feature = "serde", serde(deserialize_with = "super::format::billionths"))]
    billionths: u32,
    event: E,
}

impl<E> Input<E> {
    /// An event at the start of `tick`, for a test or an input that came over a network.
    pub const fn new(tick: Tick, event: E) -> Self {
        Self::within(tick, 0, event)
    }

    pub(crate) const fn within(tick: Tick, billionths: u32, event: E) -> Self {
        Self { tick, billionths, event }
    }

    /// Another event at the same point of the same tick.
    pub(crate) fn with<F>(&self, event: F) -> Input<F> {
        Input::within(self.tick, self.billionths, event)
    }

    pub(crate) fn moved_to(self, tick: Tick) -> Self {
        Self { tick, ..self }
    }

    pub(crate) fn move_to_the_start_of(&mut self, tick: Tick) {
        (self.tick, self.billionths) = (tick, 0);
    }

    /// Moves it only if it is before `tick`.
    pub(crate) fn put_off_to(&mut self, tick: Tick) {
        if self.tick < tick {
            self.move_to_the_start_of(tick);
        }
    }

    pub(crate) const fn billionths(&self) -> u32 {
        self.billionths
    }

    /// The tick that it reaches.
    pub const fn tick(&self) -> Tick {
        self.tick
    }

    /// How far into that tick it happened: from 0 to below 1, as an `f32` too.
    pub fn fraction(&self) -> f64 {
        Moment::within(self.tick, self.billionths).fraction()
    }

    /// What happened.
    pub const fn event(&self) -> &E {
        &self.event
    }

    /// What happened, by value.
    pub fn into_event(self) -> E {
        self.event
    }
}

impl<E: Clone> Input<&E> {
    pub(crate) fn cloned(self) -> Input<E> {
        self.with(self.event.clone())
    }
}

/// A world that takes events, from an [`InputQueue`](crate::InputQueue) or a
/// [`Replay`](crate::Replay).
///
/// Each of a tick's events is handled in order, just before that tick's
/// [`step`](crate::FixedStepper::step) and with the same [`Step`].
/// [`InputQueue`](crate::InputQueue) has an example.
#[diagnostic::on_unimplemented(
    message = "`{Self}` does not take events of type `{E}`",
    label = "not an `InputHandler<{E}>`",
    note = "pass a world that implements `InputHandler<{E}>`, or take the events yourself with `InputQueue::pop_due`"
)]
pub trait InputHandler<E> {
    /// Applies one event.
    fn handle(&mut self, input: Input<E>, step: &mut Step);
}

macro_rules! forward_handler {
    ($($pointer:ty),*) => {$(
        #[diagnostic::do_not_recommend]
        impl<E, W: InputHandler<E> + ?Sized> InputHandler<E> for $pointer {
            fn handle(&mut self, input: Input<E>, step: &mut Step) {
                (**self).handle(input, step);
            }
        }
    )*};
}

forward_handler!(&mut W, Box<W>);
