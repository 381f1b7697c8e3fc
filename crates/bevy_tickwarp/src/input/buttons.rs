use std::any::{Any, TypeId, type_name};
use std::fmt;
use std::hash::Hash;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_input::ButtonInput;
use bevy_input::gamepad::{Gamepad, GamepadButton};
use tickwarp::input::Control;
use tickwarp::{SimTime, Step};

use super::{AnyInput, Recorded, Wanted};
use crate::now::Now;
use crate::parts::{Change, Memento, Part, Parts};
use crate::states::Pauses;
use crate::times::Times;

/// Bevy's `ButtonInput<B>` as fixed systems need it: each press is seen by exactly one tick.
///
/// In a fixed system, Bevy's own `just_pressed` misses a press in a frame with no tick, and repeats
/// it in a frame with two. Here it reaches the next tick that runs, also after a pause. Register it
/// with [`add_fixed_input`](crate::TickwarpAppExt::add_fixed_input).
///
/// `FixedInput<GamepadButton>` has the buttons of all gamepads together. To tell players apart,
/// use an [`InputWriter`](crate::InputWriter).
///
/// A timeline records it. When play goes on after a seek or a load, the ticks see what the player
/// holds then, with no press.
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
        self.seen().held.contains(&button)
    }

    /// Whether any of `buttons` is down in this tick.
    #[track_caller]
    pub fn any_pressed(&self, buttons: impl IntoIterator<Item = B>) -> bool {
        let seen = self.seen();
        buttons.into_iter().any(|button| seen.held.contains(&button))
    }

    /// Whether `button` went down since the tick before, even if it is up again.
    #[track_caller]
    pub fn just_pressed(&self, button: B) -> bool {
        self.seen().pressed.contains(&button)
    }

    /// Whether `button` went up since the tick before.
    #[track_caller]
    pub fn just_released(&self, button: B) -> bool {
        self.seen().released.contains(&button)
    }

    /// Forgets what has been pressed since the last tick, up to and including this frame, as when a
    /// menu closes. Such a button counts as up until it is pressed again. It works in any schedule.
    /// [`pause_in`](crate::TickwarpAppExt::pause_in) does this by itself.
    pub fn discard(&self) {
        self.buttons.discarded_in.store(self.times.frame + 1, Ordering::Relaxed);
    }

    #[track_caller]
    fn seen(&self) -> &Buttons<B> {
        self.now.step("FixedInput");
        &self.buttons
    }
}

impl<B: Send + Sync + 'static> fmt::Debug for FixedInput<'_, B> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("FixedInput").finish_non_exhaustive()
    }
}

/// What the ticks have been told.
#[derive(Resource)]
struct Buttons<B: Send + Sync + 'static> {
    held: Vec<B>,
    pressed: Vec<B>,
    released: Vec<B>,
    /// One more than the frame of a discard, or zero. Systems share this resource, to combine.
    discarded_in: AtomicU64,
}

/// A press, a hold or a release.
pub(crate) struct Button<B>(pub Control<B>);

impl<B: Clone + PartialEq + Send + Sync + 'static> AnyInput for Button<B> {
    fn deliver(&self, world: &mut World, _: &mut Step) {
        let Buttons { held, pressed, released, .. } = &mut *world.resource_mut::<Buttons<B>>();
        match &self.0 {
            Control::Press(button) | Control::Hold(button) if !held.contains(button) => {
                held.push(button.clone());
                pressed.extend(matches!(self.0, Control::Press(_)).then(|| button.clone()));
            }
            Control::Release(button) => released.extend(held.extract_if(.., |held| held == button)),
            _ => {}
        }
    }
}

/// Gathers presses in each frame, for the next tick.
pub(crate) struct Gatherer<B> {
    gamepads: QueryState<&'static Gamepad>,
    /// What has gone down since the last tick, what is down, and what Bevy has down but was discarded.
    pressed: Vec<B>,
    down: Vec<B>,
    muted: Vec<B>,
    has_complained: bool,
}

impl<B: Clone + Eq + Hash + Send + Sync + 'static> Gatherer<B> {
    pub fn register(world: &mut World) {
        if !Self::is_registered(world) {
            let (held, pressed, released, discarded_in) = Default::default();
            world.insert_resource(Buttons::<B> { held, pressed, released, discarded_in });
            let (gamepads, (pressed, down, muted)) = (world.query(), Default::default());
            Parts::add(world, Self { gamepads, pressed, down, muted, has_complained: false });
            Parts::uses(world).input = true;
        }
    }

    pub fn is_registered(world: &World) -> bool {
        world.contains_resource::<Buttons<B>>()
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

        for button in tapped().chain(held().filter(|held| !self.down.contains(held))) {
            if !self.pressed.contains(button) {
                self.pressed.push(button.clone());
            }
        }
        self.down.clear();
        self.down.extend(held().cloned());
    }

    /// What the last tick had down stays down.
    fn discard(&mut self, world: &World) {
        let seen = &world.resource::<Buttons<B>>().held;
        self.muted.extend(
            self.down.extract_if(.., |down| self.pressed.contains(down) && !seen.contains(down)),
        );
        self.pressed.clear();
    }
}

impl<B: Clone + Eq + Hash + Send + Sync + 'static> Part for Gatherer<B> {
    fn gather_input(&mut self, world: &mut World) {
        let discarded_in = world.resource::<Buttons<B>>().discarded_in.swap(0, Ordering::Relaxed);
        let is_of_this_frame = discarded_in > world.resource::<Times>().frame;
        if discarded_in > 0 && !is_of_this_frame {
            self.discard(world);
        }
        self.gather(world);
        if is_of_this_frame || Pauses::is_in_one(world) {
            self.discard(world);
        }
    }

    /// Bevy keeps no order within a frame, so this takes the one that ends in its present state.
    fn hand_out_input(
        &mut self,
        world: &mut World,
        _: SimTime,
        wanted: Wanted,
        inputs: &mut Vec<Recorded>,
    ) {
        if wanted != Wanted::All {
            return;
        }
        let (held, pressed) = (&world.resource::<Buttons<B>>().held, &self.pressed);
        let mut send = |kind: fn(B) -> Control<B>, button: &B| {
            inputs.push(Arc::new(Button(kind(button.clone()))))
        };
        let is_up = |button: &&B| !self.down.contains(button);
        held.iter()
            .filter(|held| is_up(held) || pressed.contains(held))
            .for_each(|button| send(Control::Release, button));
        pressed.iter().for_each(|button| send(Control::Press, button));
        pressed.iter().filter(is_up).for_each(|button| send(Control::Release, button));
        let untold =
            self.down.iter().filter(|down| !held.contains(down) && !pressed.contains(down));
        untold.for_each(|button| send(Control::Hold, button));
        self.pressed.clear();
    }

    #[cfg(feature = "serde")]
    fn drop_waiting_input(&mut self, _: &mut World) {
        self.pressed.clear();
    }

    fn memento(&mut self, world: &mut World) -> Option<Memento> {
        let held = world.resource::<Buttons<B>>().held.clone();
        Some(Box::new(move |world| world.resource_mut::<Buttons<B>>().held.clone_from(&held)))
    }

    fn end_tick(&mut self, world: &mut World) {
        let mut buttons = world.resource_mut::<Buttons<B>>();
        buttons.pressed.clear();
        buttons.released.clear();
    }

    /// A new timeline starts with nothing held, so that its recording has all that is.
    fn follow(&mut self, world: &mut World, change: Change) {
        match change {
            Change::Jump { .. } => {
                world.resource_mut::<Buttons<B>>().held.retain(|held| !self.down.contains(held))
            }
            Change::Load => world.resource_mut::<Buttons<B>>().held.clear(),
            Change::Rollback(_) | Change::Rate(_) => {}
        }
    }
}
