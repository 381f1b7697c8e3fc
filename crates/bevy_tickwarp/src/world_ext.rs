use std::any::{Any, type_name};
use std::ops::Range;

use bevy_ecs::prelude::*;
use bevy_time::{Fixed, Time};
use tickwarp::replay::Recording;
use tickwarp::sync::Moment;
use tickwarp::{Error, InstantSource, SimulationClock, Tick};

use crate::clock::Clock;
use crate::follow::Followed;
use crate::frame::{draw, follow_with_the_past};
use crate::now::{Now, Phase};
use crate::past::{KeptPast, Past, PastOf};
use crate::times::Times;

/// Time travel, in an app that has [a timeline](crate::TickwarpAppExt::add_timeline).
///
/// ```
/// use {bevy_app::prelude::*, bevy_ecs::prelude::*};
/// use bevy_tickwarp::{TickwarpWorldExt, prelude::*};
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
/// The methods that change anything panic in a fixed system, in an app with no timeline, and if `E`
/// is not the timeline's.
pub trait TickwarpWorldExt: sealed::Sealed {
    /// Takes the app to `target`, forwards or back, and draws it there. No cue is sent on the way.
    ///
    /// It then plays on as recorded, and ignores new input until its end or
    /// [`branch_timeline`](Self::branch_timeline). Pause and speed stay.
    ///
    /// # Errors
    /// As [`Timeline::seek`](tickwarp::replay::Timeline::seek), or if the budget is too small.
    fn seek(&mut self, target: Tick) -> Result<(), Error>;

    /// [`seek`](Self::seek) to a point between two ticks, so that a slow rewind moves in every frame.
    /// The picture shows exactly `target`. As in ordinary play, the app is then at the next tick.
    ///
    /// # Errors
    /// As `seek`.
    fn seek_to_moment(&mut self, target: Moment) -> Result<(), Error>;

    /// Forgets all that comes after the present, so that play goes on differently.
    fn branch_timeline(&mut self);

    /// The ticks that have been played. A seek can go to either end. It is `None` before the first
    /// frame, or without a timeline.
    fn timeline_span(&self) -> Option<Range<Tick>>;

    /// Why the timeline has stopped the app, or could not start.
    fn timeline_fault(&self) -> Option<Error>;

    /// The ticks of `span` as a recording, with a `digest` of the state about every second.
    ///
    /// It plays the span in this world, and then seeks back to the present.
    ///
    /// # Errors
    /// If the timeline does not hold the span.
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
    fn open_recording<E: Clone + Send + Sync + 'static>(
        &mut self,
        recording: Recording<E>,
        digest: fn(&mut World) -> u64,
    ) -> Result<(), Error>;
}

impl TickwarpWorldExt for World {
    fn seek(&mut self, target: Tick) -> Result<(), Error> {
        self.seek_to_moment(target.into())
    }

    fn seek_to_moment(&mut self, target: Moment) -> Result<(), Error> {
        travel(self, |past, world, clock| past.seek(world, clock, target))
    }

    fn branch_timeline(&mut self) {
        travel(self, |past, _, _| past.branch());
    }

    fn timeline_span(&self) -> Option<Range<Tick>> {
        self.get_resource::<KeptPast>()?.0.as_ref()?.span()
    }

    fn timeline_fault(&self) -> Option<Error> {
        self.get_resource::<KeptPast>()?.0.as_ref()?.fault()
    }

    fn make_recording<E: Clone + Send + Sync + 'static>(
        &mut self,
        span: Range<Tick>,
        digest: fn(&mut World) -> u64,
    ) -> Result<Recording<E>, Error> {
        travel(self, |past, world, clock| of::<E>(past).record(world, clock, span, digest))
    }

    fn open_recording<E: Clone + Send + Sync + 'static>(
        &mut self,
        recording: Recording<E>,
        digest: fn(&mut World) -> u64,
    ) -> Result<(), Error> {
        travel(self, |past, world, _| of::<E>(past).open(world, recording, digest))
    }
}

fn of<E: 'static>(past: &mut dyn Past) -> &mut PastOf<E> {
    let typed = (past as &mut dyn Any).downcast_mut();
    typed.unwrap_or_else(|| panic!("the app's timeline does not record `{}`", type_name::<E>()))
}

/// Runs `call` outside a frame, and follows any seek that it makes.
fn travel<R>(
    world: &mut World,
    call: impl FnOnce(&mut dyn Past, &mut World, &mut SimulationClock<InstantSource>) -> R,
) -> R {
    let mut past = follow_with_the_past(world)
        .expect("the app has no timeline, or is in a seek: call `app.add_timeline`");
    let mut clock = Clock::take(world);
    let (era, time, fixed) =
        (clock.era(), *world.resource::<Time>(), *world.resource::<Time<Fixed>>());
    world.resource_mut::<Times>().is_held = true;

    let result = call(&mut *past, world, &mut clock);

    world.resource_mut::<Times>().is_held = false;
    (*world.resource_mut::<Time>()) = time;
    (*world.resource_mut::<Time<Fixed>>()) = fixed;
    <dyn Past>::put_back(world, Some(past));
    let has_jumped = clock.era() != era;
    if has_jumped {
        Times::renumber(world, &clock);
        let mut followed = world.resource_mut::<Followed>();
        (followed.era, followed.time, followed.has_begun) = (clock.era(), clock.time(), true);
    }
    let (time, at) = (clock.time(), clock.render_time());
    Clock::put_back(world, clock);
    if has_jumped {
        draw(world, time, at);
    } else {
        world.resource_mut::<Now>().set(Phase::Drawing(at), time);
    }
    result
}

mod sealed {
    pub trait Sealed {}

    impl Sealed for bevy_ecs::world::World {}
}
