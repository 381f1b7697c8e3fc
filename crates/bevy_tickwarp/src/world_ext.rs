use std::any::Any;
use std::hash::Hash;
use std::ops::Range;
use std::sync::Arc;

use bevy_ecs::prelude::*;
use tickwarp::input::Control;
use tickwarp::replay::Recording;
use tickwarp::sync::Moment;
use tickwarp::{Error, Tick, TimeScale};

use crate::clock::Clock;
use crate::input::{Button, Event, Events, Gatherer, Recorded};
use crate::now::{Detour, Now};
use crate::past::{Digest, Errands, Timeline, detour};
use crate::states::GameStates;

/// Time travel, in an app that has called `add_rewind` or
/// [`add_timeline`](crate::TickwarpAppExt::add_timeline).
///
/// In a change of state, such as an `OnEnter`, a seek, a rewind and a branch take effect later in the frame.
///
/// ```
/// use {bevy_app::prelude::*, bevy_ecs::prelude::*};
/// use bevy_tickwarp::prelude::*;
///
/// #[derive(Resource, Default)]
/// struct Metres(u64);
///
/// let mut app = App::new();
/// app.add_plugins((bevy_time::TimePlugin, TickwarpPlugin::default()))
///     .init_resource::<Metres>()
///     .add_systems(FixedUpdate, |mut metres: ResMut<Metres>| metres.0 += 2)
///     .add_timeline::<()>(
///         1 << 20,
///         |world| postcard::to_stdvec(&world.resource::<Metres>().0).unwrap(),
///         |world, bytes| world.insert_resource(Metres(postcard::from_bytes(bytes).unwrap())),
///     );
/// app.world_mut().resource_mut::<Clock>().request_ticks(Ticks::new(100));
/// app.update();
///
/// app.world_mut().seek(Tick::new(30))?;
/// assert_eq!(app.world().resource::<Metres>().0, 60);
/// # Ok::<(), bevy_tickwarp::tickwarp::Error>(())
/// ```
///
/// # Panics
/// The methods that change anything panic in a fixed system, and in an app with no timeline.
pub trait TickwarpWorldExt: sealed::Sealed {
    /// Takes the app to `target`, forwards or back, and draws it there. No cue is sent on the way.
    ///
    /// It then plays on as recorded, and ignores new input until its end or
    /// [`branch_timeline`](Self::branch_timeline). Pause and speed stay. It drops the delayed commands
    /// of the ticks that it undoes, and those that it issues on the way.
    ///
    /// # Errors
    /// If the timeline does not hold `target`, or its budget is too small. If the past, played again,
    /// is not what it was. The app has then arrived, and is paused.
    fn seek(&mut self, target: Tick) -> Result<(), Error>;

    /// [`seek`](Self::seek) to a point between two ticks, as for a slider. The picture shows exactly
    /// `target`. As in ordinary play, the app is then at the next tick.
    ///
    /// # Errors
    /// As `seek`.
    fn seek_to_moment(&mut self, target: Moment) -> Result<(), Error>;

    /// Runs time backwards at `speed` from now on, smoothly and in silence, also in a pause. Call it
    /// again to change the speed. It stands at the oldest tick.
    ///
    /// [`branch_timeline`](Self::branch_timeline) ends it, and so do a seek and a load.
    fn rewind(&mut self, speed: TimeScale);

    /// Ends a rewind, and forgets all that comes after the present, so that the player plays on from here.
    fn branch_timeline(&mut self);

    /// The ticks that are held. A seek can go to either end. It is `None` before the first frame, or
    /// without a timeline.
    fn timeline_span(&self) -> Option<Range<Tick>>;

    /// Why the timeline has stopped or paused the app, or could not start. A branch clears it.
    fn timeline_fault(&self) -> Option<Error>;

    /// The ticks of `span` as a recording, with a `digest` of the state about every second.
    ///
    /// It plays the span in this world, and then puts the world back as it was.
    ///
    /// # Errors
    /// If the timeline does not hold the span, or the span has input that is no `E`. If the state was
    /// changed outside the ticks. If it is called in a change of state, in an app with game states.
    fn make_recording<E: Clone + Send + Sync + 'static>(
        &mut self,
        span: Range<Tick>,
        digest: fn(&mut World) -> u64,
    ) -> Result<Recording<E>, Error>;

    /// Makes `recording` the timeline's future. The app stops at the first `digest` that differs,
    /// with a [fault](Self::timeline_fault). Call it after the app's first update.
    ///
    /// # Errors
    /// If the recording has another tick rate, or starts at another tick or state than the present.
    /// If the app takes no `E`.
    fn open_recording<E: Clone + Send + Sync + 'static>(
        &mut self,
        recording: Recording<E>,
        digest: fn(&mut World) -> u64,
    ) -> Result<(), Error>;

    /// [`make_recording`](Self::make_recording) for an app with a [`FixedInput<B>`](crate::FixedInput)
    /// beside its events.
    ///
    /// # Errors
    /// As `make_recording`.
    fn make_recording_with_buttons<
        B: Clone + Send + Sync + 'static,
        E: Clone + Send + Sync + 'static,
    >(
        &mut self,
        span: Range<Tick>,
        digest: fn(&mut World) -> u64,
    ) -> Result<Recording<Control<B, E>>, Error>;

    /// [`open_recording`](Self::open_recording) for such a recording.
    ///
    /// # Errors
    /// As `open_recording`.
    fn open_recording_with_buttons<
        B: Clone + Eq + Hash + Send + Sync + 'static,
        E: Clone + Send + Sync + 'static,
    >(
        &mut self,
        recording: Recording<Control<B, E>>,
        digest: fn(&mut World) -> u64,
    ) -> Result<(), Error>;
}

impl TickwarpWorldExt for World {
    fn seek(&mut self, target: Tick) -> Result<(), Error> {
        self.seek_to_moment(target.into())
    }

    fn seek_to_moment(&mut self, target: Moment) -> Result<(), Error> {
        Errands::now_or_later(self, move |world| {
            detour::handle_what_waits(world);
            detour::through_the_past(world, Detour::Travel, |past, game, clock| {
                let (era, outcome) = (clock.era(), past.seek(game, clock, target));
                if clock.era() != era {
                    Timeline::of(game.world).rewind = None;
                    if target == target.tick().into() {
                        // This is so for the clock's own picture anyway. It tells those who go by the overstep.
                        clock.show_latest();
                    }
                }
                outcome
            })
        })
    }

    fn rewind(&mut self, speed: TimeScale) {
        _ = Errands::now_or_later(self, move |world| {
            if Timeline::of(world).rewind.is_none() {
                detour::handle_what_waits(world);
            }
            Timeline::of(world).rewind = Some(speed);
            Ok::<_, Error>(())
        });
    }

    fn branch_timeline(&mut self) {
        // The timeline has noted and logged any error.
        _ = Errands::now_or_later(self, |world| {
            let mut outcome = Ok(());
            Timeline::follow(world);
            if Timeline::of(world).rewind.take().is_some() {
                outcome = detour::through_the_past(world, Detour::Travel, |past, game, clock| {
                    past.end_rewind(game, clock)
                });
            }
            let mut timeline = Timeline::of(world);
            if let Some((mut past, saving)) = timeline.lend() {
                past.branch();
                (timeline.fault, timeline.has_a_recording) = (outcome.err(), false);
                timeline.give_back(past, saving);
            }
            outcome
        });
    }

    fn timeline_span(&self) -> Option<Range<Tick>> {
        Timeline::span(self)
    }

    fn timeline_fault(&self) -> Option<Error> {
        self.get_resource::<Timeline>()?.fault
    }

    fn make_recording<E: Clone + Send + Sync + 'static>(
        &mut self,
        span: Range<Tick>,
        digest: Digest,
    ) -> Result<Recording<E>, Error> {
        record(self, span, digest, |input| Some(input.downcast_ref::<Event<E>>()?.0.clone()))
    }

    fn open_recording<E: Clone + Send + Sync + 'static>(
        &mut self,
        recording: Recording<E>,
        digest: Digest,
    ) -> Result<(), Error> {
        open(self, recording, digest, event_for)
    }

    fn make_recording_with_buttons<
        B: Clone + Send + Sync + 'static,
        E: Clone + Send + Sync + 'static,
    >(
        &mut self,
        span: Range<Tick>,
        digest: Digest,
    ) -> Result<Recording<Control<B, E>>, Error> {
        record(self, span, digest, |input| match input.downcast_ref::<Button<B>>() {
            Some(Button(control)) => of_a_button(control.clone()),
            None => Some(Control::Event(input.downcast_ref::<Event<E>>()?.0.clone())),
        })
    }

    fn open_recording_with_buttons<
        B: Clone + Eq + Hash + Send + Sync + 'static,
        E: Clone + Send + Sync + 'static,
    >(
        &mut self,
        recording: Recording<Control<B, E>>,
        digest: Digest,
    ) -> Result<(), Error> {
        open(self, recording, digest, |world, control| match control {
            Control::Event(event) => event_for(world, event),
            control if Gatherer::<B>::is_registered(world) => {
                Some(Arc::new(Button(of_a_button(control)?)))
            }
            _ => None,
        })
    }
}

const OTHER_INPUT: &str = "The app and the recording have other types of input. A recording has one type of \
     event. With a `FixedInput`, use `make_recording_with_buttons` and `open_recording_with_buttons`.";
const IN_A_TRANSITION: &str =
    "A recording cannot be made or opened in a change of state. Do it in `Update`.";

fn of_a_button<B, E, F>(control: Control<B, E>) -> Option<Control<B, F>> {
    match control {
        Control::Press(button) => Some(Control::Press(button)),
        Control::Hold(button) => Some(Control::Hold(button)),
        Control::Release(button) => Some(Control::Release(button)),
        _ => None,
    }
}

fn event_for<E: Clone + Send + Sync + 'static>(world: &World, event: E) -> Option<Recorded> {
    Events::<E>::is_registered(world).then(|| Arc::new(Event(event)) as Recorded)
}

fn refusal(world: &World, cause: &'static str) -> Error {
    Error::Unrepeatable { tick: world.resource::<Now>().time.tick(), cause }
}

fn record<E>(
    world: &mut World,
    span: Range<Tick>,
    digest: Digest,
    convert: fn(&dyn Any) -> Option<E>,
) -> Result<Recording<E>, Error> {
    let has_game_states =
        world.get_resource::<GameStates>().is_some_and(|states| !states.is_empty());
    if world.resource::<Clock>().is_lent() || has_game_states && Errands::must_wait(world) {
        return Err(refusal(world, IN_A_TRANSITION));
    }
    let recording = detour::through_the_past(world, Detour::Recording, |past, game, _| {
        let own = std::mem::replace(&mut game.saving.digest, digest);
        let recording = past.record(game, span);
        game.saving.digest = own;
        recording
    })?;
    recording.try_map(|input| convert(&*input).ok_or(refusal(world, OTHER_INPUT)))
}

fn open<E>(
    world: &mut World,
    recording: Recording<E>,
    digest: Digest,
    convert: fn(&World, E) -> Option<Recorded>,
) -> Result<(), Error> {
    if world.resource::<Clock>().is_lent() {
        return Err(refusal(world, IN_A_TRANSITION));
    }
    let recording =
        recording.try_map(|input| convert(world, input).ok_or(refusal(world, OTHER_INPUT)))?;
    Timeline::follow(world);
    let present = digest(world);
    let mut timeline = Timeline::of(world);
    let (mut past, mut saving) =
        timeline.lend().ok_or_else(|| timeline.fault.expect("it has no past"))?;
    let outcome = past.open(recording, || present);
    if outcome.is_ok() {
        (saving.digest, timeline.has_a_recording, timeline.fault, timeline.rewind) =
            (digest, true, None, None);
    }
    timeline.give_back(past, saving);
    outcome
}

mod sealed {
    pub trait Sealed {}

    impl Sealed for bevy_ecs::world::World {}
}
