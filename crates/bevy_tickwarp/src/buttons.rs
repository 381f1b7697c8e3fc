use std::any::{Any, TypeId, type_name};
use std::fmt;
use std::hash::Hash;
use std::sync::atomic::{AtomicU64, Ordering};

use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_input::ButtonInput;
use bevy_input::gamepad::{Gamepad, GamepadButton};
use tickwarp::input::{Control, Controls};
use tickwarp::{SimTime, Step, Tick, TickRate, Ticks};

use crate::now::Now;
use crate::parts::Part;
use crate::times::Times;

/// Bevy's `ButtonInput<B>` as fixed systems need it: each press is seen by exactly one tick.
///
/// In a fixed system, Bevy's own `just_pressed` misses a press in a frame with no tick, and repeats
/// it in a frame with two. Here it reaches the next tick that runs, also after a pause. Register it
/// with [`add_fixed_input`](crate::TickwarpAppExt::add_fixed_input).
///
/// `FixedInput<GamepadButton>` has the buttons of all gamepads together. To tell players apart, or
/// to record input, use an [`InputWriter`](crate::InputWriter).
///
/// ```
/// use {bevy_app::prelude::*, bevy_ecs::prelude::*, bevy_input::prelude::*};
/// use bevy_tickwarp::prelude::*;
///
/// #[derive(Resource, Default)]
/// struct Jumps(u32);
///
/// fn jump(keys: FixedInput<KeyCode>, mut jumps: ResMut<Jumps>) {
///     jumps.0 += u32::from(keys.just_pressed(KeyCode::Space));
/// }
///
/// # let mut app = bevy_app::App::new();
/// # app.add_plugins((bevy_time::TimePlugin, TickwarpPlugin::default()));
/// # app.insert_resource(bevy_time::TimeUpdateStrategy::FixedTimesteps(1)).update();
/// app.init_resource::<ButtonInput<KeyCode>>().init_resource::<Jumps>();
/// app.add_fixed_input::<KeyCode>().add_systems(FixedUpdate, jump);
/// app.world_mut().resource_mut::<ButtonInput<KeyCode>>().press(KeyCode::Space);
/// app.world_mut().resource_mut::<Clock>().request_ticks(Ticks::new(3));
/// app.update();
/// assert_eq!(app.world().resource::<Jumps>().0, 1);
/// ```
///
/// # Panics
/// If it is read outside the fixed schedules.
#[derive(SystemParam)]
pub struct FixedInput<'w, B: Send + Sync + 'static> {
    now: Res<'w, Now>,
    times: Res<'w, Times>,
    #[system_param(
        validation_message = "these buttons are not registered: call `app.add_fixed_input`"
    )]
    buttons: Res<'w, Buttons<B>>,
}

impl<B: Clone + PartialEq + Send + Sync + 'static> FixedInput<'_, B> {
    /// Whether `button` is down in this tick.
    #[track_caller]
    pub fn pressed(&self, button: B) -> bool {
        self.controls().is_held(&button)
    }

    /// Whether any of `buttons` is down in this tick.
    #[track_caller]
    pub fn any_pressed(&self, buttons: impl IntoIterator<Item = B>) -> bool {
        let controls = self.controls();
        buttons.into_iter().any(|button| controls.is_held(&button))
    }

    /// Whether `button` went down since the tick before, even if it is up again.
    #[track_caller]
    pub fn just_pressed(&self, button: B) -> bool {
        self.controls().was_pressed(self.buttons.step, &button)
    }

    /// Whether `button` went up since the tick before.
    #[track_caller]
    pub fn just_released(&self, button: B) -> bool {
        self.controls().was_released(self.buttons.step, &button)
    }

    /// Forgets what has been pressed since the last tick, up to and including this frame, as when a
    /// menu closes. Such a button counts as up until it is pressed again. It works in any schedule.
    pub fn discard(&self) {
        self.buttons.discarded_in.store(self.times.frame + 1, Ordering::Relaxed);
    }

    #[track_caller]
    fn controls(&self) -> &Controls<B> {
        self.now.step("FixedInput");
        &self.buttons.controls
    }
}

impl<B: Send + Sync + 'static> fmt::Debug for FixedInput<'_, B> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("FixedInput").finish_non_exhaustive()
    }
}

#[derive(Resource)]
pub(crate) struct Buttons<B: Send + Sync + 'static> {
    controls: Controls<B>,
    /// The time to ask those at. It counts steps and not ticks, so that a press outlasts a jump or a
    /// change of rate.
    step: SimTime,
    /// One more than the frame of a discard, or zero. Systems share this resource, to combine.
    discarded_in: AtomicU64,
}

/// Gathers presses in each frame, for the next tick.
pub(crate) struct Gatherer<B> {
    gamepads: QueryState<&'static Gamepad>,
    /// All edges since the last tick count as in the step of this time.
    step: SimTime,
    waiting: Controls<B>,
    /// What is down in `waiting`, what the last tick had down, and what Bevy has down but was discarded.
    down: Vec<B>,
    seen: Vec<B>,
    muted: Vec<B>,
    has_complained: bool,
}

impl<B: Clone + Eq + Hash + Send + Sync + 'static> Gatherer<B> {
    pub fn new(world: &mut World) -> Self {
        let step = SimTime::new(Tick::new(1), TickRate::HZ_64);
        world.insert_resource(Buttons::<B> {
            controls: Controls::new(),
            step,
            discarded_in: 0.into(),
        });
        let (waiting, down, seen, muted) = Default::default();
        Self { gamepads: world.query(), step, waiting, down, seen, muted, has_complained: false }
    }

    fn gather(&mut self, world: &World) {
        let resource = world.get_resource::<ButtonInput<B>>();
        let is_on_gamepads = TypeId::of::<B>() == TypeId::of::<GamepadButton>();
        if resource.is_none()
            && !is_on_gamepads
            && !std::mem::replace(&mut self.has_complained, true)
        {
            log::error!(
                "`FixedInput<{0}>` sees no press, since the app has no `ButtonInput<{0}>`. Add \
                 Bevy's `InputPlugin`, or send sticks and your own events with `add_tick_input`",
                type_name::<B>()
            );
        }
        self.gamepads.update_archetypes(world);
        let inputs = || {
            let gamepads = self.gamepads.iter_manual(world).take_while(|_| is_on_gamepads);
            gamepads.filter_map(|pad| (pad.digital() as &dyn Any).downcast_ref()).chain(resource)
        };
        let is_down = |button: &B| inputs().any(|input| input.pressed(button.clone()));
        let tapped = || inputs().flat_map(ButtonInput::get_just_pressed);
        self.muted.retain(|button| is_down(button) && tapped().all(|tapped| tapped != button));
        let held = || {
            inputs().flat_map(ButtonInput::get_pressed).filter(|held| !self.muted.contains(held))
        };

        // Bevy keeps no order within a frame, so this takes the one that ends in its present state.
        let mut apply = |control: Control<B>| _ = self.waiting.apply(self.step, control);
        tapped().cloned().map(Control::Release).for_each(&mut apply);
        tapped().chain(held()).cloned().map(Control::Press).for_each(&mut apply);
        let released =
            self.down.drain(..).chain(tapped().cloned()).filter(|button| !is_down(button));
        released.map(Control::Release).for_each(apply);
        self.down.extend(held().cloned());
    }

    /// The releases of what the last tick had down stay, so that no button is left down.
    fn discard(&mut self) {
        self.muted.extend(self.down.extract_if(.., |down| !self.seen.contains(down)));
        self.waiting = Controls::new();
        for seen in &self.seen {
            self.waiting.apply::<()>(self.step - Ticks::ONE, Control::Press(seen.clone()));
        }
        for seen in self.seen.iter().filter(|seen| !self.down.contains(seen)) {
            self.waiting.apply::<()>(self.step, Control::Release(seen.clone()));
        }
    }
}

impl<B: Clone + Eq + Hash + Send + Sync + 'static> Part for Gatherer<B> {
    fn gather_input(&mut self, world: &mut World) {
        let discarded_in = world.resource::<Buttons<B>>().discarded_in.swap(0, Ordering::Relaxed);
        let is_of_this_frame = discarded_in > world.resource::<Times>().frame;
        if discarded_in > 0 && !is_of_this_frame {
            self.discard();
        }
        self.gather(world);
        if is_of_this_frame {
            self.discard();
        }
    }

    fn hand_out_input(&mut self, world: &mut World, _: SimTime) {
        let mut buttons = world.resource_mut::<Buttons<B>>();
        (buttons.step, self.step) = (self.step, self.step + Ticks::ONE);
        if buttons.controls != self.waiting {
            buttons.controls = self.waiting.clone();
            self.seen.clone_from(&self.down);
        }
    }

    /// A tick that is run again sees no edge.
    fn end_tick(&mut self, world: &mut World, _: &mut Step) {
        world.resource_mut::<Buttons<B>>().step = self.step;
    }
}
