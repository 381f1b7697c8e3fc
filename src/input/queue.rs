use alloc::collections::VecDeque;
use core::fmt;
use core::time::Duration;

use crate::clock::{SimulationClock, TickMap};
use crate::present::Era;
use crate::sim::{FixedStepper, Input, InputHandler, Step, offer_coast};
use crate::source::TimeSource;
use crate::time::{Moment, SimTime, Tick, TickRate, Ticks};

/// Carries events from frames to ticks: each reaches exactly one tick, in the order pushed.
///
/// Nothing is lost to a stall, a pause, a halt or a dropped tick: an event whose tick was not run
/// reaches the next one that is. Order comes first, so an event never overtakes an earlier push,
/// whatever their timestamps.
///
/// ```
/// use std::time::Duration;
/// use tickwarp::prelude::*;
///
/// struct Game { jumps: Vec<(u64, f64)> }
///
/// impl FixedStepper for Game {
///     fn step(&mut self, _: &mut Step) {}
/// }
///
/// impl InputHandler<&str> for Game {
///     fn handle(&mut self, input: Input<&str>, _: &mut Step) {
///         self.jumps.push((input.tick().get(), input.fraction()));
///     }
/// }
///
/// let time = ManualSource::new();
/// let mut clock = SimulationClock::new(time.clone(), TickRate::from_hz(50)?);
/// let (mut game, mut queue) = (Game { jumps: Vec::new() }, InputQueue::new());
///
/// time.advance(Duration::from_millis(40));
/// queue.push_at(Duration::from_millis(25), "jump")?;
/// clock.advance(&mut queue.feed(&clock, &mut game));
/// assert_eq!(game.jumps, [(1, 0.25)]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct InputQueue<E> {
    pub(super) waiting: VecDeque<Waiting<E>>,
    limit: usize,
    /// What the tick numbers of the waiting events' places mean.
    numbering: Option<(Era, TickRate)>,
}

#[derive(Clone, Debug)]
pub(super) struct Waiting<E> {
    /// When it happened, until the clock has turned that time into ticks.
    happened: Option<Duration>,
    /// `None` stands for the next tick.
    place: Option<Moment>,
    pub event: E,
}

impl<E> Waiting<E> {
    pub fn new(happened: Option<Duration>, event: E) -> Self {
        Self { happened, place: None, event }
    }

    /// Where it falls on `map`, for a clock at `now`. `None` stands for the next tick.
    fn locate(&mut self, map: &TickMap, now: Tick) -> Option<Moment> {
        if let Some(ahead) = self.happened.filter(|happened| !map.has_passed(*happened)) {
            return Some(map.locate(ahead));
        }
        let happened = self.happened.take();
        // An earlier place was found under the scale that the event happened at. It holds unless
        // its tick has since been run or dropped.
        let kept = self.place.filter(|place| (now..=map.horizon()).contains(&place.tick()));
        kept.or_else(|| Some(map.locate(happened?)))
    }
}

impl<E> InputQueue<E> {
    /// A queue with a limit of 4,096 events: half a second of an 8 kHz mouse.
    pub const fn new() -> Self {
        Self::with_limit(4096)
    }

    /// A queue that holds at most `limit` events.
    pub const fn with_limit(limit: usize) -> Self {
        Self { waiting: VecDeque::new(), limit, numbering: None }
    }

    /// Adds an event for the next tick.
    ///
    /// # Errors
    /// Hands the event back if the queue is at its limit.
    pub fn push(&mut self, event: E) -> Result<(), QueueFull<E>> {
        self.enqueue(None, event)
    }

    /// Adds an event for the tick in which it `happened`, as the clock's source tells time.
    ///
    /// With [`advance_by`](SimulationClock::advance_by), that time is the source's reading when
    /// the clock was built, plus the deltas since. An event from the future waits for its time,
    /// and holds up those behind it.
    ///
    /// # Errors
    /// Hands the event back if the queue is at its limit.
    pub fn push_at(&mut self, happened: Duration, event: E) -> Result<(), QueueFull<E>> {
        self.enqueue(Some(happened), event)
    }

    /// `world` with this queue's events, to pass to one call that runs ticks on `clock`.
    ///
    /// It [`sync`](Self::sync)s, hands each event to the world just before the step of its tick,
    /// and ends every coast at the next event.
    pub fn feed<'a, S, W>(
        &'a mut self,
        clock: &SimulationClock<S>,
        world: &'a mut W,
    ) -> Feed<'a, E, W>
    where
        S: TimeSource,
        W: FixedStepper + InputHandler<E> + ?Sized,
    {
        self.sync(clock);
        Feed { queue: self, world }
    }

    /// Works out the tick of each timestamp, for a loop that takes the events itself with
    /// [`pop_due`](Self::pop_due). Call it just before each frame. Without it, every event reaches
    /// the next tick.
    ///
    /// Prefer [`feed`](Self::feed), which does this. A recorder and a timeline see only the events
    /// that are fed through them.
    pub fn sync<S: TimeSource>(&mut self, clock: &SimulationClock<S>) {
        let map = clock.tick_map();
        let is_stamped = self.waiting.iter().any(|waiting| waiting.happened.is_some());
        if is_stamped && map.is_after(clock.source().now()) {
            // The source went back, so these times would only come round much later.
            self.waiting.iter_mut().for_each(|waiting| waiting.happened = None);
        }
        let numbering = (clock.era(), clock.rate());
        if let Some((era, rate)) = self.numbering.replace(numbering).filter(|old| *old != numbering)
        {
            // A place keeps its seconds at another rate, and means nothing after a jump.
            let converted = |place: Moment| {
                let (tick, fraction) =
                    SimTime::new(place.tick(), rate).position_at(place.fraction(), clock.rate());
                Moment::new(tick.min(map.horizon()), fraction)
            };
            for waiting in &mut self.waiting {
                waiting.place = waiting.place.filter(|_| era == clock.era()).map(converted);
            }
        }
        let mut earliest = Moment::from(clock.tick());
        for waiting in &mut self.waiting {
            earliest = earliest.max(waiting.locate(&map, clock.tick()).unwrap_or_default());
            waiting.place = Some(earliest);
        }
    }

    /// Takes the next event that is due at or before `now`. Call it in a loop, in each step.
    pub fn pop_due(&mut self, now: Tick) -> Option<Input<E>> {
        self.next_due().filter(|due| *due <= now)?;
        let Waiting { place, event, .. } = self.waiting.pop_front()?;
        let billionths = place.filter(|place| place.tick() == now).map_or(0, Moment::billionths);
        Some(Input::within(now, billionths, event))
    }

    /// When the next event is due, which may have passed. A world coasts at most
    /// `from.tick().until(due)`.
    pub fn next_due(&self) -> Option<Tick> {
        self.waiting.front().map(|waiting| waiting.place.unwrap_or_default().tick())
    }

    /// How many events wait.
    pub fn len(&self) -> usize {
        self.waiting.len()
    }

    /// Whether no event waits.
    pub fn is_empty(&self) -> bool {
        self.waiting.is_empty()
    }

    /// Drops the waiting events, as for a new game.
    pub fn clear(&mut self) {
        self.waiting.clear();
    }

    pub(super) fn ticks_to_next(&self, from: SimTime) -> Ticks {
        self.next_due().map_or(Ticks::MAX, |due| from.tick().until(due))
    }

    fn enqueue(&mut self, happened: Option<Duration>, event: E) -> Result<(), QueueFull<E>> {
        if self.len() >= self.limit {
            return Err(QueueFull { event, limit: self.limit });
        }
        self.waiting.push_back(Waiting::new(happened, event));
        Ok(())
    }
}

impl<E> Default for InputQueue<E> {
    fn default() -> Self {
        Self::new()
    }
}

/// An event that an [`InputQueue`] had no room for.
///
/// ```
/// use tickwarp::prelude::*;
///
/// let mut queue = InputQueue::with_limit(1);
/// assert!(queue.push("jump").is_ok());
/// assert_eq!(queue.push("duck").unwrap_err().event, "duck");
/// ```
#[derive(Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error("the input queue is full, at its limit of {limit} events")]
#[non_exhaustive]
pub struct QueueFull<E> {
    /// The event, handed back.
    pub event: E,
    /// The queue's limit.
    pub limit: usize,
}

// By hand, so that it is an error whatever the event's type.
impl<E> fmt::Debug for QueueFull<E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("QueueFull").field("limit", &self.limit).finish_non_exhaustive()
    }
}

/// What [`InputQueue::feed`] returns: a world with its queue, to give to the clock.
#[derive(Debug)]
#[must_use = "pass it to the clock, in place of the world"]
pub struct Feed<'a, E, W: ?Sized> {
    queue: &'a mut InputQueue<E>,
    world: &'a mut W,
}

impl<E, W: FixedStepper + InputHandler<E> + ?Sized> FixedStepper for Feed<'_, E, W> {
    fn step(&mut self, step: &mut Step) {
        while let Some(input) = self.queue.pop_due(step.tick()) {
            self.world.handle(input, step);
        }
        self.world.step(step);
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
