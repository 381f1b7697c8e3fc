//! A test that finds desyncs in an app.

mod churn;
mod divergence;
mod frame_input;
mod order;
mod run;
mod scenario;

use std::collections::BTreeMap;

use bevy_app::App;
use bevy_ecs::prelude::*;
use tickwarp::{Tick, Ticks};

pub use self::divergence::AppDivergence;
use self::divergence::Fault;
use self::frame_input::ReadsFrameInput;
use self::run::AppRun;
use self::scenario::Scenario;

/// Checks that an app's state depends on its ticks and its tick input alone.
///
/// It runs a new app for `ticks` with one in each frame, and compares the `digest` of other runs
/// with that one: with unordered systems reversed, with other entity ids and query orders, with empty,
/// paused, fast and slow frames, and with coasts. If the app has a timeline or has registered what it
/// saves, it also seeks back and plays on.
///
/// `new_app` makes an app that has not been updated, and the check sets its time, speed and pause.
/// Script its input with [`InputWriter::push_for`](crate::InputWriter::push_for). `digest` returns
/// anything comparable that covers the game's state and nothing that is drawn, such as `World::digest`.
/// One is kept for each tick.
///
/// ```
/// use {bevy_app::prelude::*, bevy_ecs::prelude::*};
/// use bevy_tickwarp::{prelude::*, testing::check_app};
///
/// #[derive(Resource, Default)]
/// struct Gold(u64);
///
/// let new_app = || {
///     let mut app = App::new();
///     let (wages, interest) = (|mut gold: ResMut<Gold>| gold.0 += 100, |mut gold: ResMut<Gold>| gold.0 += gold.0 / 50);
///     app.add_plugins((bevy_time::TimePlugin, TickwarpPlugin::default()))
///         .init_resource::<Gold>()
///         .add_systems(FixedUpdate, (wages, interest)); // `.chain()` is missing
///     app
/// };
/// let found = check_app(new_app, Ticks::new(100), |world| world.resource::<Gold>().0).unwrap_err();
/// assert_eq!((found.tick().get(), found.scenario()), (1, "unordered systems reversed"));
/// ```
///
/// # Errors
/// The first scenario that differs, with the tick and the likely cause.
///
/// # Panics
/// If the app has no [`TickwarpPlugin`](crate::TickwarpPlugin).
pub fn check_app<D: PartialEq>(
    mut new_app: impl FnMut() -> App,
    ticks: Ticks,
    mut digest: impl FnMut(&mut World) -> D,
) -> Result<(), AppDivergence> {
    let (mut reference, mut reads_frame_input) = (BTreeMap::new(), false);
    AppRun::new(new_app(), Scenario::Plain).play(ticks, |played, world| {
        reference.insert(played, (digest(world), digests_by_type(world)));
        reads_frame_input = world.contains_resource::<ReadsFrameInput>();
        Ok(())
    })?;
    let mut play = |scenario, end| {
        let mut same = Ticks::ZERO;
        let outcome = AppRun::new(new_app(), scenario).play(end, |played, world| {
            if let Some((_, by_type)) =
                reference.get(&played).filter(|(expected, _)| *expected != digest(world))
            {
                let differing =
                    digests_by_type(world).into_iter().find(|found| !by_type.contains(found));
                return Err(Fault::Differs(differing.map(|(name, _)| name)));
            }
            same = played;
            Ok(())
        });
        outcome.map_err(|found| (same, found))
    };

    for scenario in Scenario::ALL {
        let Err((mut same, mut found)) = play(scenario, ticks) else { continue };
        // A frame of many ticks hides which one differs, so it is ended sooner.
        while found.played - same > Ticks::ONE && matches!(found.fault, Fault::Differs(_)) {
            let end = same + (found.played - same) / 2;
            match play(scenario, end) {
                Err((_, sooner)) if sooner.played < found.played => found = sooner,
                _ => same = end,
            }
        }
        return Err(found);
    }
    let (scenario, fault) = (Scenario::FrameInput, Fault::Differs(None));
    if reads_frame_input {
        Err(AppDivergence { scenario, tick: Tick::ZERO, played: Ticks::ZERO, fault })
    } else {
        Ok(())
    }
}

#[cfg_attr(not(feature = "serde"), expect(unused_variables))]
fn digests_by_type(world: &mut World) -> Vec<(&'static str, u64)> {
    #[cfg(feature = "serde")]
    if world.resource::<crate::save::Registry>().is_used {
        return crate::save::digests_by_type(world);
    }
    Vec::new()
}
