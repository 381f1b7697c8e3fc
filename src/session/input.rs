//! Where a control goes: to the queue, to the world at once, or only into the levels.

use core::time::Duration;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::actor::{Actor, Packer};
use super::packed::Packed;
use super::{Control, Error, Save, Session};
use crate::sim::{FixedStepper, InputHandler};
use crate::source::TimeSource;
use crate::time::Tick;

/// # Input
impl<W, B, E, S> Session<W, B, E, S>
where
    W: FixedStepper + InputHandler<Control<B, E>> + Save,
    B: PartialEq + Clone + Serialize + DeserializeOwned,
    E: Clone + Serialize + DeserializeOwned,
    S: TimeSource,
{
    /// Tells it what the player did. Pass every control, whatever the session is doing.
    ///
    /// | The session is | A press or a motion | An [`Event`](Control::Event) |
    /// |---|---|---|
    /// | running | reaches the next tick | reaches the next tick |
    /// | paused | is only noted in what the player holds | is handled at once, drawn and heard |
    /// | not [live](Self::is_live) | is only noted | is refused |
    ///
    /// # Errors
    /// For an event in the past. If 4,096 presses and events wait. If the control does not come back
    /// from postcard.
    pub fn input(&mut self, control: Control<B, E>) -> Result<(), Error> {
        self.take(None, control)
    }

    /// [`input`](Self::input) for the tick in which it `happened`, as the session's source tells time.
    ///
    /// # Errors
    /// As `input`.
    pub fn input_at(&mut self, happened: Duration, control: Control<B, E>) -> Result<(), Error> {
        self.take(Some(happened), control)
    }

    /// Releases every button and rests every axis, as when the window loses focus.
    pub fn release_all(&mut self) {
        self.input(Control::ReleaseOthers { buttons: 0, axes: 0 })
            .expect("a release is never refused");
    }

    /// The sum of the motion that no tick has taken yet. Add it to the world's latest heading, and
    /// the view turns in every frame with no lag.
    pub fn waiting_motion(&self) -> [i32; 2] {
        self.queue.waiting_motion()
    }

    fn take(&mut self, happened: Option<Duration>, control: Control<B, E>) -> Result<(), Error> {
        Packed::checked(&control)?;
        let (is_event, stands) =
            (matches!(control, Control::Event(_)), self.takes_input_as_in_a_pause());
        let listens = self.is_live() && !self.past.is_torn();
        if listens && (is_event || !stands) {
            let queued = self.queue.enqueue(happened, control);
            queued.map_err(|full| Error::TooManyInputs { limit: full.limit })?;
            if stands {
                self.hand_over_what_waits();
            }
        } else if is_event {
            return Err(if self.is_live() {
                Error::Panicked { tick: self.time().tick() }
            } else {
                Error::InThePast
            });
        } else {
            if let Control::Press(button) = &control {
                let is_new = stands && !self.queue.holds(button) && !self.untold.contains(button);
                self.untold.extend(is_new.then(|| button.clone()));
            }
            self.queue.note(&control);
        }
        Ok(())
    }

    /// For when time stops: the world gets what waits now, as inputs of its next tick.
    pub(super) fn hand_over_what_waits(&mut self) {
        let Self { world, clock, queue, past, .. } = self;
        if past.is_torn() || clock.time() != past.end() {
            return queue.keep_only_the_levels();
        }
        let waits = !queue.is_empty();
        if waits || past.head().has_an_input_due() {
            queue.sync(clock);
            past.hand_over_early(
                &mut Actor::<_, Control<B, E>>::new(world, None),
                clock,
                |playing, step| {
                    if waits {
                        queue.hand_over(Tick::MAX, &mut Packer(playing), step);
                    }
                },
            );
        }
        if waits {
            self.untold.clear();
        }
    }
}
