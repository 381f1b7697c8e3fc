//! The library's `Timeline` around a Bevy world, which is swapped into it while it runs.

use std::any::Any;
use std::mem;
use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use bevy_ecs::prelude::*;
use bevy_state::state::StateTransition;
use tickwarp::replay::{Keyframe, Recording, Timeline};
use tickwarp::sync::Moment;
use tickwarp::{
    Error, FixedStepper, Input, InputHandler, InstantSource, SimTime, SimulationClock, Step, Tick,
    Ticks,
};

use crate::clock::Clock;
use crate::now::{Now, Phase};
use crate::parts::{Change, Parts};
use crate::tick;
use crate::tick_input::Taken;

pub(crate) type Save = fn(&mut World) -> Vec<u8>;
pub(crate) type Load = fn(&mut World, &[u8]);
pub(crate) type Digest = fn(&mut World) -> u64;

/// An app's timeline, whatever its events are.
pub(crate) trait Past: Any + Send + Sync {
    fn has_started(&self) -> bool;
    /// Forgets all, and starts from the present.
    fn start(&mut self, world: &mut World);
    fn set_spacing(&mut self, steps: Ticks);
    fn step(&mut self, world: &mut World, step: &mut Step);
    fn coast(&mut self, world: &mut World, from: SimTime, limit: Ticks) -> Ticks;
    fn is_ready(&self, tick: Tick) -> bool;
    fn seek(
        &mut self,
        world: &mut World,
        clock: &mut SimulationClock<InstantSource>,
        target: Moment,
    ) -> Result<(), Error>;
    fn branch(&mut self);
    fn span(&self) -> Option<Range<Tick>>;
    fn fault(&self) -> Option<Error>;
}

/// Empty while the timeline runs.
#[derive(Resource)]
pub(crate) struct KeptPast(pub Option<Box<dyn Past>>);

impl dyn Past {
    pub fn take(world: &mut World) -> Option<Box<Self>> {
        world.get_resource_mut::<KeptPast>()?.0.take()
    }

    pub fn put_back(world: &mut World, past: Option<Box<Self>>) {
        if past.is_some() {
            world.resource_mut::<KeptPast>().0 = past;
        }
    }
}

pub(crate) struct PastOf<E> {
    budget_bytes: usize,
    spacing: Option<Ticks>,
    save: Save,
    load: Load,
    handed_out: Vec<Input<E>>,
    /// `None` before the first frame.
    timeline: Option<Result<Timeline<Guest, E>, Error>>,
}

/// The timeline's world. It holds the app's world only for the length of a call.
struct Guest {
    /// A keyframe is taken through a shared reference, and Bevy's queries need a unique one.
    world: Mutex<World>,
    save: Save,
    load: Load,
    digest: Mutex<Digest>,
    is_seeking: AtomicBool,
    /// Taken beforehand, since a timeline that is refused drops its world.
    first_keyframe: Mutex<Option<Keyframe<Self>>>,
}

impl Guest {
    fn new(save: Save, load: Load) -> Self {
        let (world, first_keyframe) = Default::default();
        Self {
            world,
            save,
            load,
            digest: Mutex::new(|_| 0),
            is_seeking: false.into(),
            first_keyframe,
        }
    }

    fn world(&mut self) -> &mut World {
        self.world.get_mut().unwrap_or_else(PoisonError::into_inner)
    }

    fn swap(&self, world: &mut World) {
        mem::swap(&mut *self.world.lock().unwrap_or_else(PoisonError::into_inner), world);
    }

    fn visit<R>(&self, call: impl FnOnce(&mut World, SimTime) -> R) -> R {
        let mut world = self.world.lock().unwrap_or_else(PoisonError::into_inner);
        let now = world.resource::<Now>().time;
        between_ticks(&mut world, now, |world| call(world, now))
    }

    fn keyframe(&self) -> Keyframe<Self> {
        if let Some(first) = self.first_keyframe.lock().ok().and_then(|mut first| first.take()) {
            return first;
        }
        let bytes = self.visit(|world, now| {
            let mut bytes = (self.save)(world);
            bytes.extend(now.tick().get().to_le_bytes());
            bytes
        });
        Keyframe::saved(bytes, |guest, bytes| {
            let (bytes, tick) = bytes.split_last_chunk().expect("each keyframe ends with its tick");
            let (load, world) = (guest.load, guest.world());
            let now =
                SimTime::new(u64::from_le_bytes(*tick).into(), world.resource::<Now>().time.rate());
            between_ticks(world, now, |world| load(world, bytes));
        })
    }

    fn digest(&self, _: SimTime) -> u64 {
        self.visit(|world, _| (self.digest.lock().unwrap())(world))
    }

    /// In play, the frame that follows a halt does this.
    fn change_states(&mut self, now: SimTime) {
        if *self.is_seeking.get_mut() {
            between_ticks(self.world(), now, |world| _ = world.try_run_schedule(StateTransition));
        }
    }
}

/// The clock is out of the world while it runs ticks. The user's code between them, such as a save
/// or an `OnEnter`, finds a stand-in at `now`, whose changes are dropped.
fn between_ticks<R>(world: &mut World, now: SimTime, call: impl FnOnce(&mut World) -> R) -> R {
    let mut stand_in = SimulationClock::new(InstantSource::new(), now.rate());
    stand_in.restore(now.tick());
    world.resource_mut::<Now>().set(Phase::Drawing(stand_in.render_time()), now);
    Clock::put_back(world, Box::new(stand_in));
    let result = call(world);
    world.flush();
    Clock::take(world);
    world.resource_mut::<Now>().set(Phase::BetweenSteps, now);
    result
}

impl FixedStepper for Guest {
    fn step(&mut self, step: &mut Step) {
        self.change_states(step.now());
        tick::step(self.world(), step);
    }

    fn coast(&mut self, from: SimTime, limit: Ticks) -> Ticks {
        self.change_states(from);
        tick::coast(self.world(), from, limit)
    }
}

impl<E: Send + Sync + 'static> InputHandler<E> for Guest {
    fn handle(&mut self, input: Input<E>, _: &mut Step) {
        self.world().resource_mut::<Taken<E>>().0.push(input);
    }
}

impl<E: Clone + Send + Sync + 'static> PastOf<E> {
    pub fn new(budget_bytes: usize, save: Save, load: Load) -> Self {
        Self { budget_bytes, spacing: None, save, load, handed_out: Vec::new(), timeline: None }
    }

    fn timeline(&mut self) -> Result<&mut Timeline<Guest, E>, Error> {
        self.timeline.as_mut().expect("it has started").as_mut().map_err(|error| *error)
    }

    /// Has the timeline hold the app's world for the length of `call`.
    fn with<R>(
        &mut self,
        world: &mut World,
        call: impl FnOnce(&mut Timeline<Guest, E>) -> R,
    ) -> Result<R, Error> {
        let timeline = self.timeline()?;
        timeline.world().swap(world);
        let result = call(timeline);
        timeline.world().swap(world);
        Ok(result)
    }

    fn seeking(
        &mut self,
        world: &mut World,
        call: impl FnOnce(&mut Timeline<Guest, E>) -> Result<(), Error>,
    ) -> Result<(), Error> {
        self.with(world, |timeline| {
            timeline.world().is_seeking.store(true, Relaxed);
            let outcome = call(timeline);
            timeline.world().is_seeking.store(false, Relaxed);
            outcome
        })?
    }

    pub fn open(
        &mut self,
        world: &mut World,
        recording: Recording<E>,
        digest: Digest,
    ) -> Result<(), Error> {
        self.with(world, |timeline| {
            let old = mem::replace(&mut *timeline.world().digest.lock().unwrap(), digest);
            timeline
                .open(recording, Guest::digest)
                .inspect_err(|_| *timeline.world().digest.lock().unwrap() = old)
        })?
    }

    /// An app has no spare world, so this plays `span` in its own, and then seeks back.
    pub fn record(
        &mut self,
        world: &mut World,
        clock: &mut SimulationClock<InstantSource>,
        span: Range<Tick>,
        digest: Digest,
    ) -> Result<Recording<E>, Error> {
        let mut spare = Guest {
            digest: Mutex::new(digest),
            is_seeking: true.into(),
            ..Guest::new(self.save, self.load)
        };
        let (timeline, now) = (self.timeline()?, clock.tick());
        mem::swap(spare.world(), world);
        let recording = timeline.to_recording(span, &mut spare, Guest::digest);
        mem::swap(spare.world(), world);
        let (recording, start) = (recording?, timeline.start().tick());
        // The timeline takes its world to be at the present, so it must go elsewhere to load it.
        self.seek(world, clock, start.into())?;
        self.seek(world, clock, now.into())?;
        Ok(recording)
    }
}

impl<E: Clone + Send + Sync + 'static> Past for PastOf<E> {
    fn has_started(&self) -> bool {
        self.timeline.is_some()
    }

    fn start(&mut self, world: &mut World) {
        let clock = Clock::take(world);
        let phase = world.resource_mut::<Now>().set(Phase::BetweenSteps, clock.time());
        let mut guest = Guest::new(self.save, self.load);
        mem::swap(guest.world(), world);
        guest.first_keyframe = Mutex::new(Some(guest.keyframe()));
        mem::swap(guest.world(), world);
        let timeline = Timeline::new(guest, &clock, self.budget_bytes, Guest::keyframe);
        self.timeline =
            Some(timeline.inspect_err(|error| log::error!("the app has no timeline: {error}")));
        if let Some(steps) = self.spacing {
            self.set_spacing(steps);
        }
        world.resource_mut::<Now>().set(phase, clock.time());
        Clock::put_back(world, clock);
    }

    fn set_spacing(&mut self, steps: Ticks) {
        self.spacing = Some(steps);
        if let Some(Ok(timeline)) = self.timeline.take_if(|timeline| timeline.is_ok()) {
            self.timeline = Some(Ok(timeline.with_keyframe_spacing(steps)));
        }
    }

    fn step(&mut self, world: &mut World, step: &mut Step) {
        if self.timeline().is_err() {
            return tick::step(world, step);
        }
        // They come back to the world through the timeline, which keeps them.
        let mut inputs = mem::take(&mut self.handed_out);
        inputs.append(&mut world.resource_mut::<Taken<E>>().0);
        _ = self.with(world, |timeline| {
            inputs.drain(..).for_each(|input| timeline.handle(input, step));
            timeline.step(step);
        });
        self.handed_out = inputs;
    }

    fn coast(&mut self, world: &mut World, from: SimTime, limit: Ticks) -> Ticks {
        let coasted = self.with(world, |timeline| timeline.coast(from, limit));
        coasted.unwrap_or_else(|_| tick::coast(world, from, limit))
    }

    fn is_ready(&self, tick: Tick) -> bool {
        self.timeline.iter().flatten().all(|timeline| timeline.is_ready(tick))
    }

    fn seek(
        &mut self,
        world: &mut World,
        clock: &mut SimulationClock<InstantSource>,
        target: Moment,
    ) -> Result<(), Error> {
        let (era, end) = (clock.era(), self.timeline()?.end().tick());
        // The parts hear of the jump before the last tick, whose moves and cues must stay.
        let whole = if target > end.into() { target } else { target.tick().into() };
        let outcome = self.seeking(world, |timeline| timeline.seek_to_moment(clock, whole));
        if clock.era() != era {
            // This is so for the clock's own picture anyway. It tells those who go by the overstep.
            clock.show_latest();
            Parts::tell(world, Change::Seek);
        }
        if outcome.is_err() || target == whole {
            return outcome;
        }
        self.seeking(world, |timeline| timeline.seek_to_moment(clock, target))
    }

    fn branch(&mut self) {
        self.timeline.iter_mut().flatten().for_each(Timeline::branch);
    }

    fn span(&self) -> Option<Range<Tick>> {
        let timeline = self.timeline.as_ref()?.as_ref().ok()?;
        Some(timeline.start().tick()..timeline.end().tick())
    }

    fn fault(&self) -> Option<Error> {
        self.timeline.as_ref()?.as_ref().map_or_else(|error| Some(*error), Timeline::fault)
    }
}
