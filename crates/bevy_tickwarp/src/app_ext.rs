use std::any::type_name;
use std::hash::Hash;
use std::marker::PhantomData;

use bevy_app::App;
use bevy_ecs::prelude::*;
use bevy_state::state::FreelyMutableState;
use tickwarp::{SimTime, Ticks};

use crate::buttons::{Buttons, Gatherer};
use crate::cues::{Raised, Sender};
use crate::halt::HaltOnTransition;
use crate::parts::Parts;
use crate::past::{KeptPast, Past, PastOf};
use crate::tick_input::{Events, Taken};

/// What the plugin adds to an `App`. Add the [`TickwarpPlugin`](crate::TickwarpPlugin) before or
/// after these.
pub trait TickwarpAppExt: sealed::Sealed {
    /// Lets the clock coast, which is to jump over ticks, as far as the least of these limits.
    ///
    /// **A coast skips all fixed systems, those of other plugins too.** So return
    /// [`Ticks::ZERO`] while any of them has work that [`FixedCoast`](crate::FixedCoast) does not
    /// do for it. An app with no limit never coasts. `FixedCoast` has an example.
    fn add_coast_limit<M>(
        &mut self,
        limit: impl IntoSystem<In<SimTime>, Ticks, M, System: ReadOnlySystem>,
    ) -> &mut Self;

    /// Adds the message `E`, for fixed systems to raise with a [`CueWriter`](crate::CueWriter).
    fn add_cue<E: Message + Clone + PartialEq>(&mut self) -> &mut Self;

    /// Carries `ButtonInput<B>`, or the gamepads' `GamepadButton`s, to fixed systems, which read
    /// them as a [`FixedInput`](crate::FixedInput). If the app has no such input, an error is logged.
    fn add_fixed_input<B: Clone + Eq + Hash + Send + Sync + 'static>(&mut self) -> &mut Self;

    /// Carries the game's own events from an [`InputWriter`](crate::InputWriter) to a
    /// [`TickInput`](crate::TickInput).
    fn add_tick_input<E: Clone + Send + Sync + 'static>(&mut self) -> &mut Self;

    /// Ends a frame with the tick that sets `NextState<S>`, so that the next tick runs in the new
    /// state at any speed. Bevy changes states only between frames.
    ///
    /// It is checked after `FixedLast`. `set_if_different` to the present state does not halt.
    fn halt_on_transition<S: FreelyMutableState>(&mut self) -> &mut Self;

    /// Keeps the app's past, so that it can [seek](crate::TickwarpWorldExt) in it. It adds `E` as tick
    /// input, records each such event, and keeps the bytes of `save` every so often, within the budget.
    ///
    /// `load` must bring the world to exactly the state that `save` saw. The timeline starts in the
    /// first frame, and again after a `reset`, a `load` or a change of rate.
    ///
    /// # Panics
    /// When the app starts, if it has other input, which a seek could not repeat: a
    /// [`FixedInput`](crate::FixedInput), or a second type of tick input. At once, for a second timeline.
    fn add_timeline<E: Clone + Send + Sync + 'static>(
        &mut self,
        budget_bytes: usize,
        save: fn(&mut World) -> Vec<u8>,
        load: fn(&mut World, &[u8]),
    ) -> &mut Self;

    /// Has the timeline keep a save after this many steps, where the default is 900. A seek back runs
    /// up to that many ticks, so a game that rewinds in every frame wants few.
    ///
    /// # Panics
    /// If the app has no timeline yet.
    fn set_keyframe_spacing(&mut self, steps: Ticks) -> &mut Self;
}

/// The names of the app's inputs, and of the one that its timeline records.
#[derive(Resource, Default)]
struct Inputs {
    all: Vec<String>,
    recorded: Option<String>,
}

fn tick_input_name<E>() -> String {
    format!("TickInput<{}>", type_name::<E>())
}

pub(crate) fn check_the_timeline(world: &World) {
    if let Some(Inputs { all, recorded: Some(recorded) }) = world.get_resource()
        && let Some(other) = all.iter().find(|name| *name != recorded)
    {
        panic!(
            "the app's timeline records only `{recorded}`, so a seek would lose its `{other}`. \
             Send that input as the timeline's events, with an `InputWriter`"
        );
    }
}

impl TickwarpAppExt for App {
    fn add_coast_limit<M>(
        &mut self,
        limit: impl IntoSystem<In<SimTime>, Ticks, M, System: ReadOnlySystem>,
    ) -> &mut Self {
        crate::coast::add_limit(self.world_mut(), Box::new(IntoSystem::into_system(limit)));
        self
    }

    fn add_cue<E: Message + Clone + PartialEq>(&mut self) -> &mut Self {
        if !self.world().contains_resource::<Raised<E>>() {
            self.add_message::<E>().init_resource::<Raised<E>>();
            Parts::add(self.world_mut(), Sender::<E>::default());
        }
        self
    }

    fn add_fixed_input<B: Clone + Eq + Hash + Send + Sync + 'static>(&mut self) -> &mut Self {
        let world = self.world_mut();
        if !world.contains_resource::<Buttons<B>>() {
            let gatherer = Gatherer::<B>::new(world);
            Parts::add(world, gatherer);
            world
                .get_resource_or_init::<Inputs>()
                .all
                .push(format!("FixedInput<{}>", type_name::<B>()));
        }
        self
    }

    fn add_tick_input<E: Clone + Send + Sync + 'static>(&mut self) -> &mut Self {
        let world = self.world_mut();
        if !world.contains_resource::<Taken<E>>() {
            let events = Events::<E>::new(world);
            Parts::add(world, events);
            world.get_resource_or_init::<Inputs>().all.push(tick_input_name::<E>());
        }
        self
    }

    fn halt_on_transition<S: FreelyMutableState>(&mut self) -> &mut Self {
        Parts::add(self.world_mut(), HaltOnTransition::<S>(PhantomData));
        self
    }

    fn add_timeline<E: Clone + Send + Sync + 'static>(
        &mut self,
        budget_bytes: usize,
        save: fn(&mut World) -> Vec<u8>,
        load: fn(&mut World, &[u8]),
    ) -> &mut Self {
        let mut inputs = self.add_tick_input::<E>().world_mut().resource_mut::<Inputs>();
        assert!(
            inputs.recorded.replace(tick_input_name::<E>()).is_none(),
            "an app can have only one timeline"
        );
        self.insert_resource(KeptPast(Some(Box::new(PastOf::<E>::new(budget_bytes, save, load)))))
    }

    fn set_keyframe_spacing(&mut self, steps: Ticks) -> &mut Self {
        let mut past = <dyn Past>::take(self.world_mut())
            .expect("the app has no timeline: call `app.add_timeline` first");
        past.set_spacing(steps);
        <dyn Past>::put_back(self.world_mut(), Some(past));
        self
    }
}

mod sealed {
    pub trait Sealed {}

    impl Sealed for bevy_app::App {}
}
