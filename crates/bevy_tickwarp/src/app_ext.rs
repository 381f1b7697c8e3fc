use std::hash::Hash;

use bevy_app::App;
use bevy_ecs::prelude::*;
use bevy_ecs::system::ScheduleSystem;
use bevy_state::state::{FreelyMutableState, States};
use tickwarp::{SimTime, TickRate, Ticks};

use crate::cues::{Raised, Sender};
use crate::input::{Events, Gatherer};
use crate::parts::Parts;
use crate::past::{Load, Saving, Timeline};
use crate::slower;
use crate::states::{GameStates, Pauses};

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

    /// Adds `E` as tick input, and runs `handler` for each event at the start of its tick. It may take
    /// a [`FixedStepMut`](crate::FixedStepMut).
    ///
    /// In a pause it runs at once, so a player can build while time stands. What it does is drawn and
    /// heard in the pause, and a timeline records it. In the past, events are dropped.
    ///
    /// ```
    /// use {bevy_app::prelude::*, bevy_ecs::prelude::*};
    /// use bevy_tickwarp::prelude::*;
    ///
    /// #[derive(Component, Clone)]
    /// struct Tower;
    ///
    /// let mut app = App::new();
    /// app.add_plugins((bevy_time::TimePlugin, TickwarpPlugin::default()))
    ///     .add_input_handler(|In(tower): In<Tower>, mut commands: Commands| _ = commands.spawn(tower))
    ///     .add_systems(Startup, |mut clock: ResMut<Clock>, mut orders: InputWriter<Tower>| {
    ///         clock.set_paused(true);
    ///         assert!(orders.push(Tower).is_ok());
    ///     });
    /// app.update();
    /// assert_eq!(app.world_mut().query::<&Tower>().iter(app.world()).count(), 1);
    /// ```
    fn add_input_handler<E: Clone + Send + Sync + 'static, M>(
        &mut self,
        handler: impl IntoSystem<In<E>, (), M> + 'static,
    ) -> &mut Self;

    /// Adds fixed systems that run at a `rate` of their own, after `FixedUpdate`. Their `Time` and
    /// their [`FixedStep`](crate::FixedStep) have that rate's delta and ticks.
    ///
    /// An app that coasts must stop at [`SimTime::next_at_rate`].
    fn add_systems_at_rate<M>(
        &mut self,
        rate: TickRate,
        systems: impl IntoScheduleConfigs<ScheduleSystem, M>,
    ) -> &mut Self;

    /// Stops the clock while the app is in `state`, and resumes when it leaves. The last tick is shown
    /// and heard. What is pressed meanwhile reaches no [`FixedInput`](crate::FixedInput).
    fn pause_in<S: States>(&mut self, state: S) -> &mut Self;

    /// Makes `S` change at the end of the tick that sets `NextState<S>`, so that the next tick runs in
    /// the new state at any speed. The frame then goes on. Other states change only between frames.
    ///
    /// `save_state` does this too.
    fn halt_on_transition<S: FreelyMutableState>(&mut self) -> &mut Self;

    /// Keeps the app's past, so that it can [seek](crate::TickwarpWorldExt) in it. It adds `E` as tick
    /// input, records all input, and keeps the bytes of `save` every so often, within the budget.
    /// `add_rewind` is this with no functions to write.
    ///
    /// `load` must bring the world to exactly the state that `save` saw. It should spawn anew what
    /// bevy_transform_interpolation moves, or that finishes a move of the old future. The timeline starts in the
    /// first frame, and again after a `reset`, a `load` or a change of rate.
    ///
    /// # Panics
    /// For a second timeline.
    fn add_timeline<E: Clone + Send + Sync + 'static>(
        &mut self,
        budget_bytes: usize,
        save: fn(&mut World) -> Vec<u8>,
        load: fn(&mut World, &[u8]),
    ) -> &mut Self;

    /// Has the timeline keep a save after this many steps, which is the most that a seek back runs.
    /// The default is 900 for `add_timeline`. For `add_rewind` it is 60, and more if a save is costly.
    ///
    /// # Panics
    /// If the app has no timeline yet.
    fn set_keyframe_spacing(&mut self, steps: Ticks) -> &mut Self;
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
        Gatherer::<B>::register(self.world_mut());
        self
    }

    fn add_tick_input<E: Clone + Send + Sync + 'static>(&mut self) -> &mut Self {
        Events::<E>::register(self.world_mut());
        self
    }

    fn add_input_handler<E: Clone + Send + Sync + 'static, M>(
        &mut self,
        handler: impl IntoSystem<In<E>, (), M> + 'static,
    ) -> &mut Self {
        let handler = self.world_mut().register_system(handler);
        Events::add_handler(self.world_mut(), handler);
        self
    }

    fn add_systems_at_rate<M>(
        &mut self,
        rate: TickRate,
        systems: impl IntoScheduleConfigs<ScheduleSystem, M>,
    ) -> &mut Self {
        let schedule = slower::schedule_for(self, rate);
        self.add_systems(schedule, systems)
    }

    fn pause_in<S: States>(&mut self, state: S) -> &mut Self {
        Pauses::add(self.world_mut(), state);
        self
    }

    fn halt_on_transition<S: FreelyMutableState>(&mut self) -> &mut Self {
        GameStates::add::<S>(self.world_mut(), false);
        self
    }

    fn add_timeline<E: Clone + Send + Sync + 'static>(
        &mut self,
        budget_bytes: usize,
        save: fn(&mut World) -> Vec<u8>,
        load: fn(&mut World, &[u8]),
    ) -> &mut Self {
        let saving = Saving { save, load: Load::Users(load), digest: |_| 0, last_size: 0 };
        Timeline::add(self.world_mut(), budget_bytes, saving);
        self.add_tick_input::<E>()
    }

    fn set_keyframe_spacing(&mut self, steps: Ticks) -> &mut Self {
        Timeline::of(self.world_mut()).set_spacing(steps);
        self
    }
}

mod sealed {
    pub trait Sealed {}

    impl Sealed for bevy_app::App {}
}
