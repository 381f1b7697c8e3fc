//! A world's past, apart from the world: what a timeline and a session are made of.

mod clip;
mod play;
mod seek;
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
use crate::sim::{FixedStepper, GameClock, InputHandler};
use crate::time::{SimTime, Tick, Ticks};

/// A world whose state a [`Past`] can keep, and put back.
pub(crate) trait Rewindable<E>: FixedStepper + InputHandler<E> {
    /// A copy of the state.
    type Keyframe;

    /// A copy of the state at `now`, and the bytes that it holds on the heap.
    fn keyframe(&mut self, now: SimTime) -> (Self::Keyframe, usize);

    /// Takes on the state that was copied at `now`, or says that it cannot and stays as it is.
    fn restore(&mut self, keyframe: &Self::Keyframe, now: SimTime) -> bool;

    /// A hash of the state at `now`.
    fn digest(&mut self, now: SimTime) -> u64;

    /// Any real clock's time, by which costly keyframes and digests are taken less often.
    fn wall_time(&self) -> Duration {
        Duration::ZERO
    }
}

#[derive(Debug)]
pub(crate) struct Past<E, K> {
    tape: Tape<E>,
    store: Store<K>,
    place: Place,
    end: Tick,
    budget: usize,
    spacing: Ticks,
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
    /// `first` is the state at `clock`, and the bytes that it holds on the heap.
    pub fn new(first: (K, usize), clock: GameClock, budget: usize) -> Self {
        let ((state, bytes), end) = (first, clock.now().tick());
        let first = Stored { state, bytes, clock, inputs: 0, is_open: false, steps: 0 };
        Self::of_parts(Tape::new(|_| 0), first, None, end, budget)
    }

    /// For a world that has the `present` state, or else the `first`.
    pub fn of_parts(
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
            end,
            budget,
            spacing: Ticks::new(900),
            fault: None,
            has_replayed: false,
            has_grown: false,
            seek: Seek::default(),
            upkeep: None,
        }
    }

    pub fn tape(&self) -> &Tape<E> {
        &self.tape
    }

    pub fn head(&self) -> Head {
        self.place.head
    }

    /// The last keyframe at or before `position`, or else the first.
    pub fn keyframe_for(&self, position: Position) -> &Stored<K> {
        self.store.keyframe_for(position)
    }

    /// For a second world on the same past.
    pub fn place(&self) -> Place {
        self.place
    }

    pub fn set_place(&mut self, place: Place) {
        self.place = place;
        self.look_for_the_next_keyframe();
    }

    pub fn budget(&self) -> usize {
        self.budget
    }

    pub fn set_budget(&mut self, budget: usize) {
        self.budget = budget;
        self.fit();
    }

    /// Whether no tick and no input lies ahead.
    pub fn is_at_the_end(&self) -> bool {
        self.place.head.position() == Position { tick: self.end, inputs: self.tape.log.end() }
    }

    pub fn set_spacing(&mut self, steps: Ticks) {
        self.spacing = steps;
    }

    pub fn set_most_keyframes(&mut self, count: usize) {
        self.store.most_keyframes = count;
    }

    pub fn now(&self) -> SimTime {
        self.place.head.now
    }

    pub fn start(&self) -> SimTime {
        self.store.first().clock.now()
    }

    pub fn end(&self) -> SimTime {
        SimTime::new(self.end, self.now().rate())
    }

    pub fn used_bytes(&self) -> usize {
        self.store.bytes().saturating_add(self.tape.bytes())
    }

    pub fn fault(&self) -> Option<Error> {
        self.fault
    }

    /// Clears the fault, so that play goes on. No digest is compared any more.
    pub fn take_fault(&mut self) -> Option<Error> {
        let fault = self.fault.take()?;
        self.upkeep.iter_mut().for_each(|upkeep| upkeep.has_differed = true);
        Some(fault)
    }

    pub fn open(
        &mut self,
        recording: Recording<E>,
        digest: impl FnOnce() -> u64,
    ) -> Result<(), Error> {
        recording.starts_from(self.now(), digest)?;
        self.branch();
        self.end = recording.end().tick();
        self.tape.append(recording);
        self.place.head.look_ahead(&self.tape);
        self.fit();
        Ok(())
    }

    pub fn branch(&mut self) {
        let here = self.place.head.position();
        self.tape.forget_after(here);
        self.store.forget_after(here);
        self.place.head.look_ahead(&self.tape);
        (self.end, self.fault, self.place.next_keyframe) = (here.tick, None, None);
    }

    /// Forgets what it can of the past before `tick`, and of that before the present at most.
    pub fn forget_before(&mut self, tick: Tick) {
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
    pub fn keep<W>(&mut self, world: &mut W, clock: GameClock)
    where
        W: Rewindable<E, Keyframe = K> + ?Sized,
    {
        let start = world.wall_time();
        let stored = self.stored(world, clock);
        if let Some(upkeep) = &mut self.upkeep {
            upkeep.keyframes = Pacer::after(start, world.wall_time());
            self.space_by_size(stored.bytes);
        }
        self.place.steps = 0;
        if stored.size() <= self.allowance().saturating_sub(self.store.first().size()) {
            self.store.insert(stored);
            self.fit();
        }
    }

    pub fn is_torn(&self) -> bool {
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
