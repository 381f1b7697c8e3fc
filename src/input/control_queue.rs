use alloc::vec::Vec;
use core::time::Duration;

use super::backlog::{Backlog, is_analog, join};
use super::control::summed;
use super::{Control, Levels, QueueFull};
use crate::clock::SimulationClock;
use crate::present::Era;
use crate::sim::{FixedStepper, Input, InputHandler, Step, offer_coast};
use crate::source::TimeSource;
use crate::time::{SimTime, Tick, Ticks};

/// The most presses and other events that wait.
const MAX_EVENTS: usize = 4096;

/// An [`InputQueue`](super::InputQueue) for buttons, sticks and a mouse, which feeds a world's
/// [`Controls`](super::Controls).
///
/// - Motion and axes keep their order among the presses, so a shot goes where the mouse was at the
///   click. Between two presses, a tick gets one motion and one value for each axis.
/// - Motion and axes never fill it, and it never refuses a release, however long a pause is.
/// - A press of a button that is already down, as from key repeat, is ignored.
/// - It tells the world what the player holds whenever the world may not know: in a new
///   [era](crate::present::Era), at the end of a [timeline](crate::replay::Timeline)'s past, and in
///   its first feed if that is past tick 0. That makes no press. What waits comes after it.
///
/// ```
/// use std::time::Duration;
/// use tickwarp::prelude::*;
///
/// #[derive(Clone, PartialEq)]
/// enum Key { Run, Jump }
///
/// #[derive(Default)]
/// struct Game { controls: Controls<Key>, metres: u32, jumps: u32 }
///
/// impl InputHandler<Control<Key>> for Game {
///     fn handle(&mut self, input: Input<Control<Key>>, step: &mut Step) {
///         self.controls.apply(step.now(), input.into_event());
///     }
/// }
///
/// impl FixedStepper for Game {
///     fn step(&mut self, step: &mut Step) {
///         self.metres += u32::from(self.controls.is_held(&Key::Run));
///         self.jumps += u32::from(self.controls.was_pressed(step.now(), &Key::Jump));
///     }
/// }
///
/// let mut clock = SimulationClock::new(ManualSource::new(), TickRate::HZ_60);
/// let (mut game, mut queue) = (Game::default(), ControlQueue::new());
/// for control in [Control::Press(Key::Run), Control::Press(Key::Jump), Control::Release(Key::Jump)] {
///     queue.push(control)?;
/// }
/// clock.advance_by(Duration::from_millis(50), &mut queue.feed(&clock, &mut game));
/// assert_eq!((game.metres, game.jumps), (3, 1));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct ControlQueue<B, E = ()> {
    backlog: Backlog<B, E>,
    /// What the player held before all that waits, and after it.
    given: Levels<B>,
    player: Levels<B>,
    era: Option<Era>,
    /// Set while the world may hold other levels. It will not listen before that tick, unless it
    /// has been changed between frames.
    must_tell: Option<Tick>,
    /// The motion and axes since the last press, within a tick.
    joined: Vec<Control<B, E>>,
}

impl<B, E> ControlQueue<B, E> {
    /// A queue with no button down.
    pub const fn new() -> Self {
        Self {
            backlog: Backlog::new(),
            given: Levels::new(),
            player: Levels::new(),
            era: None,
            must_tell: None,
            joined: Vec::new(),
        }
    }

    /// The sum of the motion that no tick has taken yet. Add it to the world's latest heading, and
    /// the view turns in every frame with no lag. It is for drawing, and no part of the state.
    ///
    /// ```
    /// use tickwarp::prelude::*;
    ///
    /// let mut queue = ControlQueue::<char>::new();
    /// queue.push(Control::Motion([3, 0]))?;
    /// queue.push(Control::Motion([4, 1]))?;
    /// assert_eq!(queue.waiting_motion(), [7, 1]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn waiting_motion(&self) -> [i32; 2] {
        self.backlog.iter().fold([0; 2], |sum, control| match control {
            Control::Motion(motion) => summed(sum, *motion),
            _ => sum,
        })
    }

    /// Whether a press or an event would be taken.
    pub(crate) fn has_room(&self) -> bool {
        self.backlog.discrete() < MAX_EVENTS
    }

    fn ticks_to_next(&self, from: SimTime) -> Ticks {
        let to_telling = from.tick().until(self.must_tell.unwrap_or(Tick::MAX));
        self.backlog.queue.ticks_to_next(from).min(to_telling)
    }
}

impl<B: Clone + PartialEq, E> ControlQueue<B, E> {
    /// Adds a control for the next tick, or for that of the control before it if that is later.
    ///
    /// # Errors
    /// Hands back a press or a [`Control::Event`] if 4,096 are waiting.
    pub fn push(&mut self, control: Control<B, E>) -> Result<(), QueueFull<Control<B, E>>> {
        self.enqueue(None, control)
    }

    /// Adds a control for the tick in which it `happened`, as
    /// [`InputQueue::push_at`](super::InputQueue::push_at) does.
    ///
    /// # Errors
    /// As [`push`](Self::push).
    pub fn push_at(
        &mut self,
        happened: Duration,
        control: Control<B, E>,
    ) -> Result<(), QueueFull<Control<B, E>>> {
        self.enqueue(Some(happened), control)
    }

    /// `world` with this queue's controls, to pass to one call that runs ticks on `clock`.
    #[must_use = "pass it to the clock, in place of the world"]
    pub fn feed<'a, S, W>(
        &'a mut self,
        clock: &SimulationClock<S>,
        world: &'a mut W,
    ) -> impl FixedStepper + use<'a, B, E, S, W>
    where
        S: TimeSource,
        W: FixedStepper + InputHandler<Control<B, E>> + ?Sized,
    {
        self.sync(clock);
        self.fed(world)
    }

    /// [`Self::feed`] after a [`Self::sync`].
    pub(crate) fn fed<'a, W>(&'a mut self, world: &'a mut W) -> impl FixedStepper + use<'a, B, E, W>
    where
        W: FixedStepper + InputHandler<Control<B, E>> + ?Sized,
    {
        ControlFeed { queue: self, world }
    }

    /// Takes in what `control` does to the levels, for a world that is not listening. It is told
    /// them later, with no press. Nothing may be waiting.
    pub(crate) fn note(&mut self, control: &Control<B, E>) {
        self.player.apply(control);
        if self.player != self.given {
            self.given.clone_from(&self.player);
            self.must_tell = Some(Tick::ZERO);
        }
    }

    /// Makes a press of a button that was only noted, if it is still down.
    pub(crate) fn press_after_all(&mut self, button: B) {
        if self.given.holds(&button) {
            self.given.apply::<E>(&Control::Release(button.clone()));
            self.backlog.push(None, Control::Press(button));
        }
    }

    pub(crate) fn levels(&self) -> &Levels<B> {
        &self.player
    }

    /// Queues what it takes for the player to hold `levels`, with no press.
    pub(crate) fn change_levels_to(&mut self, levels: &Levels<B>) {
        while let Some(control) = self.player.change_towards(levels) {
            self.player.apply(&control);
            self.backlog.push(None, control);
        }
    }

    pub(crate) fn holds(&self, button: &B) -> bool {
        self.player.holds(button)
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.backlog.queue.is_empty()
    }

    /// Drops all that waits, but for what it does to the levels.
    pub(crate) fn keep_only_the_levels(&mut self) {
        self.backlog.retain(|_| false);
        self.joined.clear();
        self.given.clone_from(&self.player);
        self.must_tell = Some(Tick::ZERO);
    }

    /// Drops the presses and the motion that wait, as when a menu closes, and leaves no key down that
    /// the player has let go of. Axes and [`Control::Event`]s stay.
    pub fn discard(&mut self) {
        self.player.clone_from(&self.given);
        self.backlog.retain(|control| {
            let stays = match control {
                Control::Press(_) | Control::Motion(_) => false,
                Control::Release(button) => self.player.holds(button),
                _ => true,
            };
            if stays {
                self.player.apply(control);
            }
            stays
        });
    }

    /// Releases every button and rests every axis, as when the window loses focus.
    pub fn release_all(&mut self) {
        self.release_others(None, 0, 0);
    }

    fn release_others(&mut self, happened: Option<Duration>, buttons: u32, axes: u32) {
        let before = self.player.clone();
        self.player.apply::<E>(&Control::ReleaseOthers { buttons, axes });
        for button in before.buttons.into_iter().filter(|button| !self.player.holds(button)) {
            self.backlog.push(happened, Control::Release(button));
        }
        for (axis, _) in before.axes.into_iter().filter(|(axis, _)| self.player.axis(axis) == 0) {
            self.backlog.push(happened, Control::Axis(axis, 0));
        }
    }

    pub(crate) fn enqueue(
        &mut self,
        happened: Option<Duration>,
        control: Control<B, E>,
    ) -> Result<(), QueueFull<Control<B, E>>> {
        let (is_news, counts) = match &control {
            Control::Press(button) | Control::Hold(button) => (!self.player.holds(button), true),
            Control::Release(button) => (self.player.holds(button), false),
            Control::Axis(axis, value) => (self.player.axis(axis) != *value, false),
            Control::Motion(_) => (true, false),
            Control::Event(_) => (true, true),
            &Control::ReleaseOthers { buttons, axes } => {
                self.release_others(happened, buttons, axes);
                return Ok(());
            }
        };
        if is_news && counts && !self.has_room() {
            return Err(QueueFull { event: control, limit: MAX_EVENTS });
        }
        self.player.apply(&control);
        if is_news {
            self.backlog.push(happened, control);
        }
        Ok(())
    }

    pub(crate) fn sync<S: TimeSource>(&mut self, clock: &SimulationClock<S>) {
        self.backlog.queue.sync(clock);
        let has_jumped = match self.era.replace(clock.era()) {
            Some(era) => era != clock.era(),
            None => clock.tick() > Tick::ZERO,
        };
        if has_jumped || self.must_tell.is_some() {
            self.must_tell = Some(Tick::ZERO);
        }
    }

    /// Gives `world` all that is due by the tick `due`, in `step`.
    pub(crate) fn hand_over<W>(&mut self, due: Tick, world: &mut W, step: &mut Step)
    where
        W: InputHandler<Control<B, E>> + ?Sized,
    {
        // What is joined has the fraction of the control before it, which is where it began.
        let mut last = Input::new(step.tick(), ());
        if self.must_tell.take().is_some() {
            self.given.telling().for_each(|control| world.handle(last.with(control), step));
        }
        loop {
            let next = self.backlog.pop_due(due).map(|input| input.moved_to(step.tick()));
            if next.as_ref().is_none_or(|input| !is_analog(input.event())) {
                for control in self.joined.drain(..) {
                    if !matches!(control, Control::Motion([0, 0])) {
                        self.given.apply(&control);
                        world.handle(last.with(control), step);
                    }
                }
            }
            let Some(input) = next else { return };
            if !is_analog(input.event()) {
                last = input.with(());
                self.given.apply(input.event());
                world.handle(input, step);
            } else if !self.joined.iter_mut().any(|kept| join(kept, input.event())) {
                self.joined.push(input.into_event());
            }
        }
    }
}

impl<B, E> Default for ControlQueue<B, E> {
    fn default() -> Self {
        Self::new()
    }
}

struct ControlFeed<'a, B, E, W: ?Sized> {
    queue: &'a mut ControlQueue<B, E>,
    world: &'a mut W,
}

impl<B: Clone + PartialEq, E, W: FixedStepper + InputHandler<Control<B, E>> + ?Sized> FixedStepper
    for ControlFeed<'_, B, E, W>
{
    #[inline]
    fn step(&mut self, step: &mut Step) {
        let tells = self.queue.must_tell.is_some();
        if tells || self.queue.ticks_to_next(step.now()) == Ticks::ZERO {
            self.queue.hand_over(step.tick(), self.world, step);
        }
        self.world.step(step);
        self.queue.must_tell =
            step.marks.ignores_input_until.filter(|end| *end > step.tick() || !tells);
    }

    fn coast(&mut self, from: SimTime, limit: Ticks) -> Ticks {
        offer_coast(self.world, from, limit.min(self.queue.ticks_to_next(from)))
    }

    fn coast_limit(&self, from: SimTime) -> Ticks {
        self.world.coast_limit(from).min(self.queue.ticks_to_next(from))
    }

    fn is_ready(&self, tick: Tick) -> bool {
        self.world.is_ready(tick)
    }
}
