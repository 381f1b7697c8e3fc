use alloc::vec::Vec;
use core::mem;
use core::time::Duration;

use super::motions::{Motions, Order};
use super::resync::Resync;
use super::{Control, Controls, InputQueue, QueueFull};
use crate::clock::SimulationClock;
use crate::sim::{FixedStepper, Input, InputHandler, Step, offer_coast};
use crate::source::TimeSource;
use crate::time::{SimTime, Tick, Ticks};

/// The most presses and other events that wait.
const MAX_EVENTS: usize = 4096;

/// An [`InputQueue`] for buttons and a mouse, which feeds a world's [`Controls`].
///
/// - All the motion of a tick reaches the world as one event, before that tick's others, unless it
///   is [split](Self::split_at_presses).
/// - Motion never fills it, and it never refuses a release, however long a pause is.
/// - A press of a button that is already down, as from key repeat, is ignored.
///
/// ```
/// use std::time::Duration;
/// use tickwarp::input::{Control, ControlQueue, Controls};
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
    events: InputQueue<(Order, Control<B, E>)>,
    events_pushed: u64,
    motions: Motions,
    splits: bool,
    /// The buttons that will be held once the world has taken all that waits.
    down: Vec<B>,
    resync: Option<Resync<B>>,
}

impl<B, E> ControlQueue<B, E> {
    /// A queue with no button down.
    pub const fn new() -> Self {
        Self {
            events: InputQueue::with_limit(usize::MAX),
            events_pushed: 0,
            motions: Motions::new(),
            splits: false,
            down: Vec::new(),
            resync: None,
        }
    }

    /// Keeps motion in its order among presses, releases and other events, so that a shot goes
    /// where the mouse was at the click. While the world handles a press, [`Controls::motion`] is
    /// the tick's motion up to then. In its step it is the whole tick's, as ever.
    #[must_use]
    pub const fn split_at_presses(mut self) -> Self {
        self.splits = true;
        self
    }

    /// The sum of the motion that no tick has taken yet. Add it to the world's latest heading, and
    /// the view turns in every frame with no lag. It is for drawing, and no part of the state.
    ///
    /// ```
    /// use tickwarp::input::{Control, ControlQueue};
    ///
    /// let mut queue = ControlQueue::<char>::new();
    /// queue.push(Control::Motion([3, 0]))?;
    /// queue.push(Control::Motion([4, 1]))?;
    /// assert_eq!(queue.waiting_motion(), [7, 1]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn waiting_motion(&self) -> [i32; 2] {
        self.motions.sum()
    }

    fn push_event(&mut self, happened: Option<Duration>, control: Control<B, E>) {
        let order = Order { happened, events_before: self.events_pushed };
        self.events.push_unchecked(happened, (order, control));
        self.events_pushed += 1;
    }
}

impl<B: Clone + PartialEq, E> ControlQueue<B, E> {
    /// Adds a control for the next tick.
    ///
    /// # Errors
    /// Hands back a press or a [`Control::Event`] if 4,096 are waiting.
    pub fn push(&mut self, control: Control<B, E>) -> Result<(), QueueFull<Control<B, E>>> {
        self.enqueue(None, control)
    }

    /// Adds a control for the tick in which it `happened`, as [`InputQueue::push_at`] does.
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
        self.events.sync(clock);
        self.motions.queue.sync(clock);
        Feed { queue: self, world, era_start: clock.era().start().tick() }
    }

    /// Drops the presses, motion and events that wait, as when a menu closes. The releases of
    /// buttons that the world holds stay, so none is left down.
    pub fn discard(&mut self) {
        let mut unseen = self.resync.as_mut().map_or(Vec::new(), Resync::take_presses);
        self.motions.queue.clear();
        self.events.retain(|(_, control)| match control {
            Control::Press(button) => {
                unseen.push(button.clone());
                false
            }
            Control::Release(button) => {
                let press = unseen.iter().position(|unseen| unseen == button);
                press.map(|index| unseen.swap_remove(index)).is_none()
            }
            _ => false,
        });
        self.down.retain(|button| !unseen.contains(button));
    }

    /// Releases every button, as when the window loses focus.
    pub fn release_all(&mut self) {
        for button in mem::take(&mut self.down) {
            self.push_event(None, Control::Release(button));
        }
    }

    /// Drops all that waits, and brings `controls` to the buttons that are down now. Call it when
    /// the world was replaced, as by a load, or a key that was down in the save stays down.
    ///
    /// A [`Timeline`](crate::replay::Timeline) that plays its past is left alone until it gets to
    /// its end, or the player's own input branches it.
    pub fn resync(&mut self, controls: &Controls<B>) {
        self.motions.queue.clear();
        self.events.clear();
        self.resync = Some(Resync { held: controls.held.clone(), down: self.down.clone() });
    }

    fn enqueue(
        &mut self,
        happened: Option<Duration>,
        control: Control<B, E>,
    ) -> Result<(), QueueFull<Control<B, E>>> {
        match &control {
            Control::Motion(motion) => {
                let order = Order { happened, events_before: self.events_pushed };
                self.motions.push(order, *motion, self.events.len());
                return Ok(());
            }
            Control::Press(button) if self.down.contains(button) => return Ok(()),
            Control::Release(button) if !self.down.contains(button) => return Ok(()),
            Control::Release(button) => self.down.retain(|down| down != button),
            _ if self.events.len() >= MAX_EVENTS => {
                return Err(QueueFull { event: control, limit: MAX_EVENTS });
            }
            Control::Press(button) => self.down.push(button.clone()),
            Control::Event(_) => {}
        }
        self.push_event(happened, control);
        Ok(())
    }
}

impl<B, E> Default for ControlQueue<B, E> {
    fn default() -> Self {
        Self::new()
    }
}

struct Feed<'a, B, E, W: ?Sized> {
    queue: &'a mut ControlQueue<B, E>,
    world: &'a mut W,
    era_start: Tick,
}

impl<B: Clone + PartialEq, E, W: InputHandler<Control<B, E>> + ?Sized> Feed<'_, B, E, W> {
    /// The motion that comes before the tick's events. Unless the queue splits, that is all of it.
    fn take_first_motion(&mut self, now: SimTime) -> [i32; 2] {
        let ControlQueue { events, motions, splits, .. } = &mut *self.queue;
        let is_split = *splits && events.ticks_to_next(now) == Ticks::ZERO;
        let first_event = events.events().next().filter(|_| is_split);
        motions.take(now.tick(), first_event.map(|(order, _)| *order))
    }

    fn resync(&mut self) {
        let Some(mut resync) = self.queue.resync.take() else { return };
        if let Some(playback) = self.world.__playback() {
            resync.follow(playback, self.era_start);
        }
        let order = self.queue.events.events().next().map_or(Order::default(), |first| first.0);
        for control in resync.into_controls().rev() {
            self.queue.events.push_front((order, control));
        }
    }

    fn resync_due(&self) -> Option<Tick> {
        self.queue.resync.as_ref()?;
        Some(self.world.__playback().map_or(Tick::ZERO, |playback| playback.end))
    }

    fn ticks_to_next(&self, from: SimTime) -> Ticks {
        let ControlQueue { events, motions, .. } = &self.queue;
        let to_resync = self.resync_due().map_or(Ticks::MAX, |due| from.tick().until(due));
        events.ticks_to_next(from).min(motions.queue.ticks_to_next(from)).min(to_resync)
    }

    fn hand_over(&mut self, motion: Input<[i32; 2]>, step: &mut Step) {
        if *motion.event() != [0; 2] {
            self.world.handle(motion.with(Control::Motion(*motion.event())), step);
        }
    }
}

impl<B: Clone + PartialEq, E, W: FixedStepper + InputHandler<Control<B, E>> + ?Sized> FixedStepper
    for Feed<'_, B, E, W>
{
    fn step(&mut self, step: &mut Step) {
        let now = step.tick();
        let motion = self.take_first_motion(step.now());
        if motion != [0; 2] || self.ticks_to_next(step.now()) == Ticks::ZERO {
            self.resync();
        }

        // Each motion has the fraction of the event before it, which is where it began.
        let mut last = Input::new(now, ());
        self.hand_over(last.with(motion), step);
        while let Some(input) = self.queue.events.pop_due(now) {
            let motion = self.queue.motions.take(now, Some(input.event().0));
            self.hand_over(last.with(motion), step);
            last = input.with(());
            self.world.handle(last.with(input.into_event().1), step);
        }
        let motion = self.queue.motions.take(now, None);
        self.hand_over(last.with(motion), step);
        self.world.step(step);
    }

    fn coast(&mut self, from: SimTime, limit: Ticks) -> Ticks {
        offer_coast(self.world, from, limit.min(self.ticks_to_next(from)))
    }

    fn coast_limit(&self, from: SimTime) -> Ticks {
        self.world.coast_limit(from).min(self.ticks_to_next(from))
    }

    fn is_ready(&self, tick: Tick) -> bool {
        self.world.is_ready(tick)
    }
}
