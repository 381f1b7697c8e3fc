use alloc::boxed::Box;
use alloc::collections::VecDeque;
use core::mem;

use super::inputs::MOST_WAITING;
use super::past_states::{Again, PastStates};
use super::{Inputs, Receipt};
use crate::sim::{FixedStepper, GameClock, Input, InputHandler, Step, offer_coast};
use crate::time::{SimTime, Tick, Ticks};

/// Runs a client's own player ahead of the server, and mends the past when the server disagrees.
/// A [`Client`](super::Client) has one.
///
/// Give it to the clock in place of the world. Send [`unconfirmed`](Self::unconfirmed) in each
/// packet, and call [`correct`](Self::correct) with each snapshot.
///
/// Stamps shift when a correction adds something to a tick. So name what a player spawns by that player
/// and a count of their own. Read the world's cues with the window as the reader's
/// [tolerance](crate::present::CueReader::with_tolerance), since a late input moves its cue.
///
/// It clones the world in each tick, with `clone_from`, which can use its memory again if you write it
/// field by field. It holds at most its window and four more
/// copies. While 4,096 events are unconfirmed it is not [ready](FixedStepper::is_ready).
///
/// ```
/// use tickwarp::prelude::*;
/// use tickwarp::sync::{Inbox, Prediction};
///
/// #[derive(Clone, PartialEq)]
/// struct Runner { place: i32, speed: i32 }
/// impl FixedStepper for Runner {
///     fn step(&mut self, _: &mut Step) { self.place += self.speed; }
/// }
/// impl InputHandler<i32> for Runner {
///     fn handle(&mut self, speed: Input<i32>, _: &mut Step) { self.speed = *speed.event(); }
/// }
///
/// let mut clock = SimulationClock::new(ManualSource::new(), TickRate::HZ_60);
/// let mut me = Prediction::new(Runner { place: 0, speed: 1 }, clock.time(), Ticks::new(60));
/// clock.run_ticks(Ticks::new(10), &mut me);
///
/// // The server says that at tick 4 the runner had been held back.
/// let receipt = Inbox::<i32>::new().receipt(Tick::new(4));
/// let before = me.correct(receipt, |runner| runner.place = 0).unwrap();
/// assert_eq!((before.place, me.world().place), (10, 6));
/// ```
///
/// # Panics
/// If it is run from another time than it has reached. After a jump or a change of rate, call
/// [`restart`](Self::restart).
#[derive(Clone, Debug)]
#[doc(alias = "reconciliation", alias = "rollback")]
pub struct Prediction<W, E> {
    world: Box<W>,
    now: SimTime,
    /// Whether a step has begun, and its first input has been handled.
    is_in_a_tick: bool,
    past: PastStates<W>,
    /// The inputs since the oldest state that the server has taken. The outbox has the rest.
    taken: VecDeque<Input<E>>,
    outbox: Inputs<E>,
}

impl<W, E> Prediction<W, E> {
    /// Predicts from `world` at `now`. It can be corrected at any tick up to `window` back, so make
    /// that longer than a round trip and the time between snapshots.
    pub fn new(world: W, now: SimTime, window: Ticks) -> Self {
        let mut outbox = Inputs::new();
        outbox.take_a_name();
        Self::sending(world, now, window, outbox)
    }

    pub(super) fn sending(world: W, now: SimTime, window: Ticks, outbox: Inputs<E>) -> Self {
        let (past, taken) = (PastStates::new(window), VecDeque::new());
        Self { world: Box::new(world), now, is_in_a_tick: false, past, taken, outbox }
    }

    /// The world as it is predicted to be now.
    pub fn world(&self) -> &W {
        &self.world
    }

    /// All the inputs that the server may lack. Send them in each packet.
    pub fn unconfirmed(&self) -> &Inputs<E> {
        &self.outbox
    }

    /// Joins again, with `world` at `now`. Unconfirmed inputs go into the first tick, and the
    /// server's inbox goes on working.
    ///
    /// If `world` is a snapshot, also give its receipt to [`correct`](Self::correct), so that the
    /// inputs which it has already taken are not played on it.
    pub fn restart(&mut self, world: W, now: SimTime) {
        (*self.world, self.now, self.is_in_a_tick) = (world, now, false);
        self.past.clear();
        self.taken.clear();
        self.outbox.restart(now.tick());
    }

    fn oldest_unconfirmed(&self) -> Tick {
        self.outbox.events.front().map_or(Tick::MAX, Input::tick)
    }

    /// Whether a restart or a correction has put inputs into the tick that is about to run.
    fn has_inputs_to_play(&self) -> bool {
        let last = self.outbox.events.back().or(self.taken.back());
        last.is_some_and(|input| input.tick() >= self.now.tick())
    }
}

impl<W: FixedStepper + InputHandler<E> + Clone, E: Clone> Prediction<W, E> {
    /// Compares the past with a snapshot. If it was wrong, this mends it, plays to the present
    /// again, and returns the present as it was before.
    ///
    /// `edit` gets the world at the receipt's tick, played with only the inputs that the server had
    /// taken by then. Write the server's values into it. If that changes nothing, and no input is
    /// late, no step is run. A late input is played again in the first tick after the receipt's.
    ///
    /// A receipt that is older than the last one, outside the window or from the future only
    /// confirms inputs, and `edit` is not called. Playing again repeats no halt, and leaves the
    /// clock alone. After a long silence it may play all that was unconfirmed.
    pub fn correct(&mut self, receipt: Receipt, edit: impl FnOnce(&mut W)) -> Option<W>
    where
        W: PartialEq,
    {
        self.taken.extend(self.outbox.take_confirmed(receipt)?);
        let (tick, now) = (receipt.tick, self.now.tick());
        let window = (now - self.past.window).max(self.past.oldest_tick().unwrap_or(now))..=now;
        if !window.contains(&tick) {
            self.bound_the_taken(*window.start());
            return None;
        }
        if tick == now {
            self.save();
        }
        let were_in_time = self.oldest_unconfirmed() >= tick
            && self.taken.back().is_none_or(|input| input.tick() < tick);
        let predicted = self.take_state_at(tick)?;
        self.taken.clear();

        let mut edited = self.past.copy_of(&predicted);
        edit(&mut edited);
        if were_in_time && edited == predicted {
            self.past.recycle(edited);
            self.past.put_first(tick, predicted);
            return None;
        }
        self.past.recycle(predicted);
        self.past.clear();
        self.outbox.events.iter_mut().for_each(|input| input.put_off_to(tick));
        let (needed, inputs) = (self.oldest_unconfirmed(), self.outbox.events.iter().peekable());
        let mut again =
            Again { world: &mut *edited, inputs, saving: Some((&mut self.past, needed)) };
        GameClock::starting_at(SimTime::new(tick, self.now.rate())).run_until(now, &mut again);
        Some(*mem::replace(&mut self.world, edited))
    }

    /// Plays another `world` from `start` to the present, with the unconfirmed inputs from the `first` on.
    pub(super) fn bring_along(&self, world: &mut W, start: SimTime, first: usize) {
        let inputs = self.outbox.events.range(first..).peekable();
        let mut again = Again { world, inputs, saving: None };
        GameClock::starting_at(start).run_until(self.now.tick(), &mut again);
    }

    /// The state at `tick` with only the taken inputs. Those up to it are forgotten.
    fn take_state_at(&mut self, tick: Tick) -> Option<Box<W>> {
        let (start, mut world) = self.past.take(tick.min(self.oldest_unconfirmed()), tick)?;
        let inputs = self.taken.iter().skip_while(|input| input.tick() < start).peekable();
        let mut again = Again { world: &mut *world, inputs, saving: None };
        // A tick within a coast needs no step.
        let start = SimTime::new(start, self.now.rate());
        let coasted = offer_coast(&mut again, start, start.tick().until(tick));
        GameClock::starting_at(start + coasted).run_until(tick, &mut again);
        Some(world)
    }

    /// While no receipt is in the window, the oldest state stays, and all the inputs since.
    fn bound_the_taken(&mut self, window_start: Tick) {
        let tick = window_start.min(self.oldest_unconfirmed());
        if self.taken.len() > MOST_WAITING {
            if let Some(world) = self.take_state_at(tick) {
                self.past.put_first(tick, world);
            }
            self.taken.retain(|input| input.tick() >= tick);
        }
    }

    #[inline]
    fn save(&mut self) {
        self.past.save(self.now.tick(), &self.world, self.oldest_unconfirmed());
    }

    #[inline]
    fn begin_a_tick(&mut self, step: &mut Step) {
        if mem::replace(&mut self.is_in_a_tick, true) {
            return;
        }
        self.check(step.now());
        self.save();
        if self.has_inputs_to_play() {
            let (all, now) = (self.taken.iter().chain(&self.outbox.events), step.tick());
            for input in all.filter(|input| input.tick() >= now) {
                self.world.handle(input.clone(), step);
            }
        }
    }

    #[inline]
    fn check(&self, now: SimTime) {
        assert!(
            (now.tick(), now.rate()) == (self.now.tick(), self.now.rate()),
            "a `Prediction` at {:?} was run from {now:?}; after a jump or a change of rate, call `restart`",
            self.now
        );
    }
}

impl<W: FixedStepper + InputHandler<E> + Clone, E: Clone> InputHandler<E> for Prediction<W, E> {
    fn handle(&mut self, input: Input<E>, step: &mut Step) {
        self.begin_a_tick(step);
        let input = input.moved_to(step.tick());
        self.outbox.events.push_back(input.clone());
        self.world.handle(input, step);
    }
}

impl<W: FixedStepper + InputHandler<E> + Clone, E: Clone> FixedStepper for Prediction<W, E> {
    #[inline]
    fn step(&mut self, step: &mut Step) {
        self.begin_a_tick(step);
        self.world.step(step);
        self.is_in_a_tick = false;
        self.now += Ticks::ONE;
    }

    fn coast(&mut self, from: SimTime, limit: Ticks) -> Ticks {
        if self.has_inputs_to_play() {
            return Ticks::ZERO;
        }
        self.check(from);
        self.save();
        let coasted = offer_coast(&mut *self.world, from, limit);
        self.now += coasted;
        coasted
    }

    fn coast_limit(&self, from: SimTime) -> Ticks {
        if self.has_inputs_to_play() { Ticks::ZERO } else { self.world.coast_limit(from) }
    }

    fn is_ready(&self, tick: Tick) -> bool {
        self.outbox.len() < MOST_WAITING && self.world.is_ready(tick)
    }
}
