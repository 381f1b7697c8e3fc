//! A world's past, apart from the world: what a timeline and a session are made of.

mod clip;
mod play;
mod seek;

pub(crate) use clip::Suspicion;
pub use seek::SeekProgress;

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

    /// Takes on the state that was copied at `now`.
    fn restore(&mut self, keyframe: &Self::Keyframe, now: SimTime);

    /// A hash of the state at `now`.
    fn digest(&mut self, now: SimTime) -> u64;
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
    /// Where the last seek began to play, and its target.
    seek: (Tick, Tick),
}

/// Where a world is, on the tape and among the keyframes.
#[derive(Clone, Copy, Debug)]
struct Place {
    head: Head,
    /// Since the last keyframe that it passed.
    steps: u64,
    next_keyframe: Option<Position>,
}

impl<E, K> Past<E, K> {
    /// `first` is the state at `clock`, and the bytes that it holds on the heap.
    pub fn new(first: (K, usize), clock: GameClock, budget: usize) -> Self {
        let ((state, bytes), tape, now) = (first, Tape::new(|_| 0), clock.now());
        Self {
            place: Place { head: Head::new(&tape, now, 0, false), steps: 0, next_keyframe: None },
            store: Store::new(Stored { state, bytes, clock, inputs: 0, is_open: false, steps: 0 }),
            tape,
            end: now.tick(),
            budget,
            spacing: Ticks::new(900),
            fault: None,
            has_replayed: false,
            seek: (now.tick(), now.tick()),
        }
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
        let most = self.tape.start_of(tick).min(self.place.head.position());
        let start = self.store.forget_before(most);
        self.tape.forget_before(start);
    }

    /// What the keyframes may take. Seeks need some, however many inputs there are.
    fn allowance(&self) -> usize {
        self.budget.saturating_sub(self.tape.bytes()).max(self.budget / 4)
    }

    fn fit(&mut self) {
        self.store.fit(self.allowance());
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
        let stored = self.stored(world, clock);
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
