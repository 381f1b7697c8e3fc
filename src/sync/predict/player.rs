//! Where a client's controls go: to the queue, or only into the levels.

use core::time::Duration;

use crate::input::{Control, ControlQueue, Levels};

/// Why a [`Client`](super::Client) did not take a control.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum InputRefused {
    /// An event before the first snapshot.
    #[error("the client cannot send an event until it has joined the game")]
    NotJoined,
    /// An event while the server stands.
    #[error("the client cannot send an event while the server is paused")]
    Paused,
    /// A press or an event, while 4,096 wait for a tick.
    #[error("too many presses and events are waiting for a tick")]
    TooMany,
}

#[derive(Debug)]
pub(super) struct Player<B, E> {
    pub queue: ControlQueue<B, E>,
    /// While the queue gets nothing: why, and what the player holds.
    aside: Option<(InputRefused, Levels<B>)>,
}

impl<B, E> Player<B, E> {
    pub const fn new() -> Self {
        Self { queue: ControlQueue::new(), aside: Some((InputRefused::NotJoined, Levels::new())) }
    }
}

impl<B: Clone + PartialEq, E> Player<B, E> {
    pub fn input(
        &mut self,
        happened: Option<Duration>,
        control: Control<B, E>,
    ) -> Result<(), InputRefused> {
        match (&mut self.aside, control) {
            (None, control) => {
                self.queue.enqueue(happened, control).map_err(|_| InputRefused::TooMany)
            }
            (Some((cause, _)), Control::Event(_)) => Err(*cause),
            (Some((_, levels)), control) => {
                levels.apply(&control);
                Ok(())
            }
        }
    }

    pub fn set_paused(&mut self, paused: bool) {
        if paused {
            self.aside.get_or_insert_with(|| (InputRefused::Paused, self.queue.levels().clone()));
        } else if let Some((_, levels)) = self.aside.take() {
            self.queue.change_levels_to(&levels);
        }
    }

    pub fn join(&mut self) {
        self.set_paused(false);
        self.queue.keep_only_the_levels();
    }
}
