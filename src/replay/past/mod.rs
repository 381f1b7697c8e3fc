//! A world's past, apart from the world: what a timeline and a session are made of.

mod clip;
mod play;
mod seek;
mod travel;
mod upkeep;

use core::time::Duration;

pub(crate) use clip::Suspicion;
pub use seek::SeekProgress;

use self::seek::Seek;
use self::upkeep::{Pacer, Upkeep};
use super::head::Head;
use super::recording::Recording;
use super::store::{Store, Stored};
use super::tape::{Position, Tape};
use crate::Error;
use crate::clock::SimulationClock;
use crate::sim::{FixedStepper, GameClock, InputHandler};
use crate::source::{Identity, TimeSource};
use crate::time::{SimTime, Tick, Ticks};

/// A world whose state a [`Past`] can keep, and put back.
pub trait Rewindable<E>: FixedStepper + InputHandler<E> {
    /// A copy of the state.
    type Keyframe;

    /// A copy of the state at `now`, and the bytes that it holds on the heap.
    fn keyframe(&mut self, now: SimTime) -> (Self::Keyframe, usize);

    /// Takes on the state that was copied at `now`, or says that it cannot and stays as it is.
    fn restore(&mut self, keyframe: &Self::Keyframe, now: SimTime) -> bool;

    /// A hash of the state at `now`.
    fn digest(&mut self, now: SimTime) -> u64;

    /// Asked after each step: whether a seek should not have to undo and repeat what that step did. The
    /// past then takes a keyframe, unless keyframes have lately cost too much time.
    fn wants_a_keyframe(&mut self) -> bool {
        false
    }

    /// The bytes that an input holds on the heap, which count in the budget.
    fn heap_bytes_of(_input: &E) -> usize {
        0
    }

    /// Any real clock's time, by which costly keyframes and digests are taken less often.
    fn wall_time(&self) -> Duration {
        Duration::ZERO
    }
}

/// A [`Timeline`](super::Timeline) that borrows its world for each call, for an engine that cannot
/// give its world away. The Bevy plugin and a session are built on it.
///
/// `E` is an input, and `K` a keyframe.
///
/// ```
/// use tickwarp::prelude::*;
/// use tickwarp::replay::{Past, Rewindable};
///
/// struct Counter(u64);
///
/// impl FixedStepper for Counter {
///     fn step(&mut self, _: &mut Step) { self.0 += 1; }
/// }
///
/// impl InputHandler<()> for Counter {
///     fn handle(&mut self, _: Input<()>, _: &mut Step) {}
/// }
///
/// impl Rewindable<()> for Counter {
///     type Keyframe = u64;
///     fn keyframe(&mut self, _: SimTime) -> (u64, usize) { (self.0, 0) }
///     fn restore(&mut self, count: &u64, _: SimTime) -> bool { self.0 = *count; true }
///     fn digest(&mut self, _: SimTime) -> u64 { self.0 }
/// }
///
/// let (mut clock, mut world) = (SimulationClock::new(ManualSource::new(), TickRate::HZ_60), Counter(0));
/// let mut past = Past::new(&mut world, &clock, 1 << 20)?;
/// clock.run_ticks(Ticks::new(100), &mut past.with(&mut world));
/// past.seek(&mut world, &mut clock, Tick::new(30).into())?;
/// assert_eq!(world.0, 30);
/// # Ok::<(), tickwarp::Error>(())
/// ```
#[derive(Debug)]
pub struct Past<E, K> {
    tape: Tape<E>,
    /// It changes when any of the future is forgotten.
    line: Identity,
    store: Store<K>,
    place: Place,
    end: Tick,
    budget: usize,
    spacing: Ticks,
    is_spacing_chosen: bool,
    /// Why it has stopped.
    fault: Option<Error>,
    /// Whether its last step was in the past.
    has_replayed: bool,
    /// Whether the tape has taken more memory since that was last looked at.
    has_grown: bool,
    seek: Seek,
    upkeep: Option<Upkeep>,
}

/// Where a world is, on the tape and among the keyframes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Place {
    head: Head,
    /// Since the last keyframe that it passed.
    steps: u64,
    next_keyframe: Option<Position>,
}

impl<E, K> Past<E, K> {
    /// A past that starts where `clock` and `world` are.
    ///
    /// # Errors
    /// If one keyframe does not fit in the budget.
    pub fn new<W, S>(
        world: &mut W,
        clock: &SimulationClock<S>,
        budget_bytes: usize,
    ) -> Result<Self, Error>
    where
        W: Rewindable<E, Keyframe = K> + ?Sized,
        S: TimeSource,
    {
        let first = world.keyframe(clock.time());
        Self::starting_with(first, Tape::new(W::heap_bytes_of), clock, budget_bytes)
    }

    pub(crate) fn starting_with<S: TimeSource>(
        (state, bytes): (K, usize),
        tape: Tape<E>,
        clock: &SimulationClock<S>,
        budget_bytes: usize,
    ) -> Result<Self, Error> {
        let is_open = clock.has_an_open_tick();
        let first =
            Stored { state, bytes, clock: clock.game_clock(), inputs: 0, is_open, steps: 0 };
        let past = Self::of_parts(tape, first, None, clock.tick(), budget_bytes);
        match past.used_bytes() {
            needed if needed > budget_bytes => {
                Err(Error::BudgetTooSmall { budget: budget_bytes, needed })
            }
            _ => Ok(past),
        }
    }

    /// For a world that has the `present` state, or else the `first`.
    pub(crate) fn of_parts(
        tape: Tape<E>,
        first: Stored<K>,
        present: Option<Stored<K>>,
        end: Tick,
        budget: usize,
    ) -> Self {
        let here = present.as_ref().unwrap_or(&first);
        let head = Head::new(&tape, here.clock.now(), here.inputs, here.is_open);
        let mut store = Store::new(first);
        present.into_iter().for_each(|present| store.insert(present));
        Self {
            place: Place { head, steps: 0, next_keyframe: None },
            store,
            tape,
            line: Identity::new(),
            end,
            budget,
            spacing: Ticks::new(900),
            is_spacing_chosen: false,
            fault: None,
            has_replayed: false,
            has_grown: false,
            seek: Seek::default(),
            upkeep: None,
        }
    }

    pub(crate) fn tape(&self) -> &Tape<E> {
        &self.tape
    }

    pub(crate) fn line(&self) -> Identity {
        self.line
    }

    /// Forgets no input from here on, until the next call. Gives the number of the first.
    pub(crate) fn keep_new_inputs(&mut self) -> u64 {
        self.tape.keeps_inputs_from = self.tape.log.end();
        self.tape.log.end()
    }

    pub(crate) fn head(&self) -> Head {
        self.place.head
    }

    /// The last keyframe at or before `position`, or else the first.
    pub(crate) fn keyframe_for(&self, position: Position) -> &Stored<K> {
        self.store.keyframe_for(position)
    }

    /// For a second world on the same past.
    pub(crate) fn place(&self) -> Place {
        self.place
    }

    pub(crate) fn set_place(&mut self, place: Place) {
        self.place = place;
        self.look_for_the_next_keyframe();
    }

    pub(crate) fn budget(&self) -> usize {
        self.budget
    }

    pub(crate) fn set_budget(&mut self, budget: usize) {
        self.budget = budget;
        self.fit();
    }

    /// Whether no tick and no input lies ahead.
    pub(crate) fn is_at_the_end(&self) -> bool {
        self.place.head.position() == Position { tick: self.end, inputs: self.tape.log.end() }
    }

    /// Has it take a keyframe after so many steps.
    pub fn set_keyframe_spacing(&mut self, steps: Ticks) {
        (self.spacing, self.is_spacing_chosen) = (steps, true);
    }

    pub(crate) fn set_most_keyframes(&mut self, count: usize) {
        self.store.most_keyframes = count;
    }

    pub(crate) fn now(&self) -> SimTime {
        self.place.head.now
    }

    /// The oldest tick that it holds.
    pub fn start(&self) -> SimTime {
        self.store.first().clock.now()
    }

    /// The latest tick that it holds.
    pub fn end(&self) -> SimTime {
        SimTime::new(self.end, self.now().rate())
    }

    pub(crate) fn used_bytes(&self) -> usize {
        self.store.bytes().saturating_add(self.tape.bytes())
    }

    /// The difference from a digest that has stopped it. No tick is ready meanwhile.
    pub fn fault(&self) -> Option<Error> {
        self.fault
    }

    /// Makes `recording` its future. `digest` gives that of the world as it is now, by the function
    /// that the world uses from here on.
    ///
    /// # Errors
    /// If the recording has another rate, or starts at another tick or state.
    pub fn open(
        &mut self,
        recording: Recording<E>,
        digest: impl FnOnce() -> u64,
    ) -> Result<(), Error> {
        recording.starts_from(self.now(), digest)?;
        self.branch();
        // They may be by another function.
        self.tape.digests.clear();
        self.upkeep.iter_mut().for_each(|upkeep| upkeep.has_differed = false);
        self.end = recording.end().tick();
        self.tape.append(recording);
        self.place.head.look_ahead(&self.tape);
        self.fit();
        Ok(())
    }

    /// Forgets all that comes after the present.
    pub fn branch(&mut self) {
        let here = self.place.head.position();
        self.forget_after(here);
        self.place.head.look_ahead(&self.tape);
        (self.end, self.fault, self.place.next_keyframe) = (here.tick, None, None);
    }

    fn forget_after(&mut self, position: Position) {
        self.tape.forget_after(position);
        self.store.forget_after(position);
        self.line = Identity::new();
    }

    /// Forgets what it can of the past before `tick`, and of that before the present at most.
    pub(crate) fn forget_before(&mut self, tick: Tick) {
        self.start_at(self.tape.start_of(tick).min(self.place.head.position()));
    }

    fn start_at(&mut self, latest: Position) {
        let start = self.store.forget_before(latest);
        self.tape.forget_before(start);
    }

    /// What the keyframes may take. Seeks need some, however many inputs there are.
    fn allowance(&self) -> usize {
        self.budget.saturating_sub(self.tape.bytes()).max(self.budget / 4)
    }

    fn fit(&mut self) {
        // First, since thinning could take the keyframe that the past is to start from.
        if self.tape.bytes() > self.budget - self.budget / 4 {
            self.forget_what_does_not_fit();
        }
        self.store.fit(self.allowance());
        self.forget_what_does_not_fit();
        self.look_for_the_next_keyframe();
        self.has_grown = true;
    }

    fn look_for_the_next_keyframe(&mut self) {
        let next = self.store.keyframe_after(self.place.head.position());
        self.place.next_keyframe = next.map(Stored::position);
    }

    /// The state that `world` has at `clock`.
    fn stored<W>(&self, world: &mut W, clock: GameClock) -> Stored<K>
    where
        W: Rewindable<E, Keyframe = K> + ?Sized,
    {
        let (Place { head, steps, .. }, (state, bytes)) = (self.place, world.keyframe(clock.now()));
        Stored { state, bytes, clock, inputs: head.position().inputs, is_open: head.is_open, steps }
    }

    /// Takes a keyframe, unless it does not fit beside the first.
    pub(crate) fn keep<W>(&mut self, world: &mut W, clock: GameClock)
    where
        W: Rewindable<E, Keyframe = K> + ?Sized,
    {
        let start = world.wall_time();
        let stored = self.stored(world, clock);
        if let Some(upkeep) = &mut self.upkeep {
            upkeep.note_a_keyframe(Pacer::after(start, world.wall_time()));
            self.space_by_size(stored.bytes);
        }
        self.place.steps = 0;
        if stored.size() <= self.allowance().saturating_sub(self.store.first().size()) {
            self.store.insert(stored);
            self.fit();
        }
    }

    pub(crate) fn is_torn(&self) -> bool {
        self.place.head.torn.is_some()
    }

    fn require_held(&self, tick: Tick) -> Result<(), Error> {
        let (start, end) = (self.start().tick(), self.end);
        if (start..=end).contains(&tick) {
            Ok(())
        } else {
            Err(Error::TickNotHeld { tick, start, end })
        }
    }
}
