use std::fmt;
use std::hash::Hash;

use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_input::ButtonInput;
use tickwarp::input::{Control, Controls};
use tickwarp::{SimTime, Tick, TickRate};

use crate::params::Now;

/// Bevy's `ButtonInput<B>` as fixed systems need it: each press is seen by exactly one tick.
///
/// In a fixed system, Bevy's own `just_pressed` misses a press in a frame with no tick, and repeats
/// it in a frame with two. Here it reaches the next tick that runs, also after a pause. Register it
/// with [`add_fixed_input`](crate::TickwarpAppExt::add_fixed_input).
///
/// ```
/// use {bevy_app::prelude::*, bevy_input::prelude::*};
/// use bevy_tickwarp::prelude::*;
///
/// fn jump(keys: FixedInput<KeyCode>) {
///     if keys.just_pressed(KeyCode::Space) {
///         println!("one jump");
///     }
/// }
///
/// App::new().add_fixed_input::<KeyCode>().add_systems(FixedUpdate, jump);
/// ```
///
/// # Panics
/// If it is read outside the fixed schedules.
#[derive(SystemParam)]
pub struct FixedInput<'w, B: Send + Sync + 'static> {
    now: Res<'w, Now>,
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

    /// Whether `button` went down since the tick before, even if it is up again.
    #[track_caller]
    pub fn just_pressed(&self, button: B) -> bool {
        self.controls().was_pressed(next_step(&self.now), &button)
    }

    /// Whether `button` went up since the tick before.
    #[track_caller]
    pub fn just_released(&self, button: B) -> bool {
        self.controls().was_released(next_step(&self.now), &button)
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
    /// What Bevy had down in the last frame.
    down: Vec<B>,
}

impl<B: Send + Sync + 'static> Default for Buttons<B> {
    fn default() -> Self {
        Self { controls: Controls::new(), down: Vec::new() }
    }
}

/// The controls count steps and not ticks, so that a press outlasts a reset or a change of rate.
fn next_step(now: &Now) -> SimTime {
    SimTime::new(Tick::ZERO + now.steps, TickRate::HZ_64)
}

pub(crate) fn gather<B: Clone + Eq + Hash + Send + Sync + 'static>(
    now: Res<Now>,
    input: Option<Res<ButtonInput<B>>>,
    mut buttons: ResMut<Buttons<B>>,
) {
    let Some(input) = input else { return };
    let Buttons { controls, down } = &mut *buttons;
    let mut apply = |control: Control<B>| _ = controls.apply(next_step(&now), control);
    // Bevy keeps no order within a frame, so this takes the one that ends in its present state.
    let is_up = |button: &B| !input.pressed(button.clone());
    input.get_just_pressed().cloned().map(Control::Release).for_each(&mut apply);
    input
        .get_just_pressed()
        .chain(input.get_pressed())
        .cloned()
        .map(Control::Press)
        .for_each(&mut apply);
    down.drain(..)
        .chain(input.get_just_pressed().cloned())
        .filter(is_up)
        .map(Control::Release)
        .for_each(apply);
    down.extend(input.get_pressed().cloned());
}
