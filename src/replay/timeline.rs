use core::fmt;
use core::ops::Range;

use super::past::{Past, Rewindable, Suspicion};
use super::tape::Tape;
use super::{Keyframe, Recording, SeekProgress};
use crate::Error;
use crate::clock::SimulationClock;
use crate::sim::{FixedStepper, Input, InputHandler, Step};
use crate::source::TimeSource;
use crate::time::{Moment, SimTime, Tick, Ticks};

/// Wraps a world and keeps its past, so that you can [`seek`](Self::seek) to any tick of it.
///
/// Step the timeline in place of the world. It keeps each input of type `E`, and every so often a
/// [`Keyframe`]. A seek loads the keyframe before its tick and plays on from there, so the world
/// must be deterministic. After a seek the timeline plays on as recorded, and ignores new input.
/// At its [`end`](Self::end), or after a [`branch`](Self::branch), it records again.
///
/// When its budget is full, the older keyframes are thinned evenly, so seeks to them take longer.
/// The inputs count in the budget, each with at most 8 bytes besides its event. They are all kept,
/// and past three quarters of the budget they overrun it: see [`forget_before`](Self::forget_before).
///
/// ```
/// use tickwarp::prelude::*;
/// use tickwarp::replay::{Keyframe, Timeline};
///
/// #[derive(Clone)]
/// struct Bank { gold: u64 }
///
/// impl FixedStepper for Bank {
///     fn step(&mut self, _: &mut Step) { self.gold += 1; }
/// }
///
/// impl InputHandler<u64> for Bank {
///     fn handle(&mut self, input: Input<u64>, _: &mut Step) { self.gold *= input.event(); }
/// }
///
/// let mut clock = SimulationClock::new(ManualSource::new(), TickRate::HZ_60);
/// let mut timeline = Timeline::new(Bank { gold: 0 }, &clock, 1 << 20, |bank| Keyframe::cloned(bank, 0))?;
/// clock.run_ticks(Ticks::new(1000), &mut timeline);
///
/// timeline.seek(&mut clock, Tick::new(300))?;
/// assert_eq!((clock.tick().get(), timeline.world().gold), (300, 300));
///
/// let progress = timeline.seek_within(&mut clock, Tick::new(200), Ticks::new(50))?;
/// assert_eq!((progress.is_done(), progress.fraction()), (false, 0.25));
/// # Ok::<(), tickwarp::Error>(())
/// ```
///
/// # Panics
/// If it is run after anything but a seek has moved the clock or changed its rate. Make a new
/// timeline after a new game, a load or `set_rate`.
pub struct Timeline<W, E> {
    world: W,
    functions: Functions<W>,
    past: Past<E, Keyframe<W>>,
    /// When `world_mut` was first called, and whether it has been since the last seek.
    first_visit: Option<Tick>,
    has_a_new_visit: bool,
}

struct Functions<W> {
    keyframe: fn(&W) -> Keyframe<W>,
    digest: fn(&W, SimTime) -> u64,
}

impl<W, E> Timeline<W, E> {
    /// Starts to keep the past of `world`, from where `clock` is now, in `budget_bytes`.
    ///
    /// # Errors
    /// If the budget is too small for one keyframe.
    pub fn new<S: TimeSource>(
        world: W,
        clock: &SimulationClock<S>,
        budget_bytes: usize,
        keyframe: fn(&W) -> Keyframe<W>,
    ) -> Result<Self, Error> {
        let functions = Functions { keyframe, digest: |_, _| 0 };
        let first = keyframe(&world).with_its_size();
        let mut past = Past::starting_with(first, Tape::new(|_| 0), clock, budget_bytes)?;
        if past.keyframe_for(past.head().position()).state.may_hide_a_heap() {
            past.set_most_keyframes(1024);
        }
        Ok(Self { world, functions, past, first_visit: None, has_a_new_visit: false })
    }

    /// Takes a keyframe after this many steps, or after each if it is zero. The default is 900.
    /// Fewer make seeks quicker and play slower. Coasted ticks do not count.
    #[must_use]
    pub fn with_keyframe_spacing(mut self, steps: Ticks) -> Self {
        self.past.set_keyframe_spacing(steps);
        self
    }

    /// Makes `recording` the timeline's future, in place of any that it had.
    ///
    /// Keyframes are taken as it is first played, so the first seek to its end plays all of it.
    /// Play stops at the first `digest` that differs from the recorded one, with a
    /// [`fault`](Self::fault).
    ///
    /// # Errors
    /// If the recording has another tick rate, or starts at another tick or state than the present.
    pub fn open(
        &mut self,
        recording: Recording<E>,
        digest: fn(&W, SimTime) -> u64,
    ) -> Result<(), Error> {
        let now = self.past.now();
        self.past.open(recording, || digest(&self.world, now))?;
        self.functions.digest = digest;
        Ok(())
    }

    /// Forgets all that comes after the present, so that play goes on differently.
    pub fn branch(&mut self) {
        self.past.branch();
    }

    /// Frees the oldest past. The timeline then starts at the last keyframe that is after neither
    /// `tick` nor the present.
    pub fn forget_before(&mut self, tick: Tick) {
        self.past.forget_before(tick);
    }

    /// The earliest time that it holds.
    pub fn start(&self) -> SimTime {
        self.past.start()
    }

    /// The latest time that it holds.
    pub fn end(&self) -> SimTime {
        self.past.end()
    }

    /// The bytes that its keyframes and inputs take, apart from what events hold on the heap.
    pub fn used_bytes(&self) -> usize {
        self.past.used_bytes()
    }

    /// The error, if it has stopped where its state differs from an opened recording. A seek or a
    /// branch clears this.
    pub fn fault(&self) -> Option<Error> {
        self.past.fault()
    }

    /// The world, to draw it.
    pub fn world(&self) -> &W {
        &self.world
    }

    /// The world, to change what is not its state. A change of state is not recorded, and makes
    /// [`to_recording`](Self::to_recording) fail.
    pub fn world_mut(&mut self) -> &mut W {
        let now = self.past.now().tick();
        (self.first_visit, self.has_a_new_visit) =
            (Some(self.first_visit.map_or(now, |first| first.min(now))), true);
        &mut self.world
    }

    /// Forgets the past, and returns the world.
    pub fn into_world(self) -> W {
        self.world
    }
}

impl<W: FixedStepper + InputHandler<E>, E: Clone> Timeline<W, E> {
    /// Takes the world and `clock` to `target`, forwards or back. It passes over halts.
    ///
    /// The clock is [restored](SimulationClock::restore) there, so a new era starts, the picture
    /// shows exactly that tick, and pause and speed stay. It also mends a world whose step panicked.
    ///
    /// # Errors
    /// If the timeline does not hold `target`, or the clock has another rate. Nothing changes then.
    ///
    /// If on the way the world is not ready, or differs from an opened recording. The world and the
    /// clock then stand at that tick.
    pub fn seek<S: TimeSource>(
        &mut self,
        clock: &mut SimulationClock<S>,
        target: Tick,
    ) -> Result<(), Error> {
        self.seek_to_moment(clock, target.into())
    }

    /// [`seek`](Self::seek) to a point between two ticks, for a slider or a slow rewind.
    ///
    /// The picture shows exactly `target`, and play goes on from there. As in ordinary play, the
    /// world and the clock are then at the next tick. The new era starts at `target.tick()`.
    ///
    /// It may be called in every frame. On the way back it keeps ever closer keyframes, so each
    /// further tick costs only a few steps.
    ///
    /// # Errors
    /// As `seek`.
    pub fn seek_to_moment<S: TimeSource>(
        &mut self,
        clock: &mut SimulationClock<S>,
        target: Moment,
    ) -> Result<(), Error> {
        let progress = self.go_towards(clock, target, Ticks::MAX)?;
        if progress.is_done() { Ok(()) } else { Err(Error::WorldNotReady { tick: clock.tick() }) }
    }

    /// [`seek`](Self::seek), but it stops after `most_steps`, or when the world is not ready.
    /// Call it in each frame, in place of `advance`, until it is done. Coasted ticks do not count.
    ///
    /// # Errors
    /// As `seek`, except that a world which is not ready is no error.
    pub fn seek_within<S: TimeSource>(
        &mut self,
        clock: &mut SimulationClock<S>,
        target: Tick,
        most_steps: Ticks,
    ) -> Result<SeekProgress, Error> {
        self.go_towards(clock, target.into(), most_steps)
    }

    /// The ticks of `span` as a recording. The timeline and its world do not change. If the step
    /// after the span has just panicked, the recording includes it, so its replay panics too.
    ///
    /// It plays the span in `spare`, which is any other world of the same game, to take a `digest`
    /// about every second. It leaves `spare` at the start of the span, ready for a
    /// [`Replay`](super::Replay). That is how to show a kill cam while the game goes on.
    ///
    /// # Errors
    /// If the timeline does not hold the span, or `spare` is not ready on the way. If the state was
    /// changed through [`world_mut`](Self::world_mut), which no replay would repeat.
    pub fn to_recording(
        &self,
        span: Range<Tick>,
        spare: &mut W,
        digest: fn(&W, SimTime) -> u64,
    ) -> Result<Recording<E>, Error> {
        let suspicion = self.first_visit.map(|since| {
            let present =
                if self.past.is_torn() { 0 } else { digest(&self.world, self.past.now()) };
            Suspicion { since, present }
        });
        let functions = Functions { digest, ..self.functions };
        self.past.to_recording(span, &mut Lent(spare, &functions), suspicion)
    }

    fn go_towards<S: TimeSource>(
        &mut self,
        clock: &mut SimulationClock<S>,
        target: Moment,
        most_steps: Ticks,
    ) -> Result<SeekProgress, Error> {
        let mut world = Lent(&mut self.world, &self.functions);
        // The seek would wipe out the evidence of an edit.
        if self.has_a_new_visit && clock.time() == self.past.now() && !self.past.is_torn() {
            self.past.keep(&mut world, clock.game_clock());
        }
        self.has_a_new_visit = false;
        self.past.seek_within(&mut world, clock, target, most_steps)
    }
}

impl<W: FixedStepper + InputHandler<E>, E: Clone> FixedStepper for Timeline<W, E> {
    fn step(&mut self, step: &mut Step) {
        self.past.with(&mut Lent(&mut self.world, &self.functions)).step(step);
    }

    fn coast(&mut self, from: SimTime, limit: Ticks) -> Ticks {
        self.past.with(&mut Lent(&mut self.world, &self.functions)).coast(from, limit)
    }

    fn coast_limit(&self, from: SimTime) -> Ticks {
        self.past.coast_limit(from).min(self.world.coast_limit(from))
    }

    fn is_ready(&self, tick: Tick) -> bool {
        self.fault().is_none() && self.world.is_ready(tick)
    }
}

/// An input that comes before the timeline's end is ignored. A
/// [`ControlQueue`](crate::input::ControlQueue) says what the player holds once it is listened to.
impl<W: InputHandler<E>, E: Clone> InputHandler<E> for Timeline<W, E> {
    fn handle(&mut self, input: Input<E>, step: &mut Step) {
        self.past.handle(&mut self.world, input, step);
    }
}

impl<W: fmt::Debug, E> fmt::Debug for Timeline<W, E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Timeline")
            .field("world", &self.world)
            .field("start", &self.start())
            .field("now", &self.past.now())
            .field("end", &self.end())
            .finish_non_exhaustive()
    }
}

/// A world with the user's functions, as the past needs it.
struct Lent<'a, W>(&'a mut W, &'a Functions<W>);

impl<W: FixedStepper> FixedStepper for Lent<'_, W> {
    fn step(&mut self, step: &mut Step) {
        self.0.step(step);
    }

    fn coast(&mut self, from: SimTime, limit: Ticks) -> Ticks {
        crate::sim::offer_coast(self.0, from, limit)
    }

    fn is_ready(&self, tick: Tick) -> bool {
        self.0.is_ready(tick)
    }
}

impl<W: InputHandler<E>, E> InputHandler<E> for Lent<'_, W> {
    fn handle(&mut self, input: Input<E>, step: &mut Step) {
        self.0.handle(input, step);
    }
}

impl<W: FixedStepper + InputHandler<E>, E> Rewindable<E> for Lent<'_, W> {
    type Keyframe = Keyframe<W>;

    fn keyframe(&mut self, _: SimTime) -> (Keyframe<W>, usize) {
        (self.1.keyframe)(self.0).with_its_size()
    }

    fn restore(&mut self, keyframe: &Keyframe<W>, _: SimTime) -> bool {
        keyframe.load_into(self.0);
        true
    }

    fn digest(&mut self, now: SimTime) -> u64 {
        (self.1.digest)(self.0, now)
    }
}
