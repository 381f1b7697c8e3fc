use bevy_app::App;
use bevy_ecs::prelude::*;
use bevy_state::prelude::*;
use bevy_state::state::FreelyMutableState;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::components::{Components, Itself, UntilEnter, UntilExit};
use super::resources::{OneResource, OneState};
use super::world_ext::save_keyframe;
use super::{LoadError, OldSave, Registry, SaveWorldExt, restore};
use crate::TickwarpAppExt;
use crate::past::{Delayed, Load, Saving, Timeline};
use crate::states::GameStates;

/// Registers the game's state, for [saves](SaveWorldExt), a rewind, replays and
/// [`check_app`](crate::testing::check_app). It needs the `serde` feature.
///
/// The format is postcard, so a saved type cannot be untagged or flattened, or skip a field sometimes.
/// It must serialize in the same order each time, which a `HashMap` does not.
///
/// ```
/// use {bevy_app::prelude::*, bevy_ecs::prelude::*};
/// use bevy_tickwarp::prelude::*;
///
/// #[derive(Component, Clone, serde::Serialize, serde::Deserialize)]
/// struct Age(u64);
///
/// let mut app = App::new();
/// app.add_plugins((bevy_time::TimePlugin, TickwarpPlugin::default()))
///     .add_systems(FixedUpdate, |mut ages: Query<&mut Age>| ages.iter_mut().for_each(|mut age| age.0 += 1))
///     .save_component::<Age>()
///     .add_rewind::<()>(64_000_000);
/// let tree = app.world_mut().spawn((Saved::default(), Age(0))).id();
/// app.world_mut().resource_mut::<Clock>().request_ticks(Ticks::new(100));
/// app.update();
///
/// let bytes = app.world_mut().save_game();
/// app.world_mut().seek(Tick::new(30))?;
/// assert_eq!(app.world().get::<Age>(tree).unwrap().0, 30);
/// app.world_mut().load_game(&bytes)?;
/// assert_eq!(app.world().get::<Age>(tree).unwrap().0, 100);
/// # Ok::<(), BevyError>(())
/// ```
pub trait SaveAppExt: TickwarpAppExt {
    /// Saves `C` on each entity that is [`Saved`](crate::Saved). `Life`, `InterpolatedTransform`,
    /// `ChildOf` and `Disabled` are registered already.
    ///
    /// Mark its `Entity` fields `#[entities]`. One that points at a dead or unsaved entity loads as a
    /// dead id. A relationship with an unsaved entity, such as a parent, stays as it is.
    fn save_component<C: Component + Clone + Serialize + DeserializeOwned>(&mut self) -> &mut Self;

    /// Saves `R`, or that there is none. To mark a field `#[entities]`, also derive `MapEntities`.
    fn save_resource<R: Resource + Clone + Serialize + DeserializeOwned>(&mut self) -> &mut Self;

    /// Saves the state `S`, and makes it change at the end of the tick or the handler that asks.
    ///
    /// A load that changes it runs its `OnExit` and `OnEnter`, with no cue and no effect on saved
    /// state. Computed states and sub-states follow it.
    fn save_state<S: FreelyMutableState + Serialize + DeserializeOwned>(&mut self) -> &mut Self;

    /// Saves the `DespawnOnExit<S>` and `DespawnOnEnter<S>` of saved entities, for a state that is not
    /// saved itself, such as a computed one. Saving panics if an entity has one that is not registered.
    fn save_state_scopes<S: States + Serialize + DeserializeOwned>(&mut self) -> &mut Self;

    /// Keeps the past of what is registered within `budget_bytes`, so that the app can
    /// [seek and rewind](crate::TickwarpWorldExt). It adds `E` as tick input, and records all input.
    ///
    /// A seek keeps each entity that is alive at both ends. The past is checked against digests whenever
    /// it is played again. The first difference pauses the app, and is an error with its likely causes.
    ///
    /// # Panics
    /// For a second timeline.
    fn add_rewind<E: Clone + Send + Sync + 'static>(&mut self, budget_bytes: usize) -> &mut Self;

    /// Says how saves from before a change to the saved types are to be opened. A load runs those
    /// upgrades that were added after the save was made. So add new ones last, and never remove one.
    ///
    /// ```
    /// use {bevy_app::prelude::*, bevy_ecs::prelude::*};
    /// use bevy_tickwarp::prelude::*;
    /// use serde::{Deserialize, Serialize};
    ///
    /// #[derive(Resource, Clone, Serialize, Deserialize)]
    /// struct Gold(u32);
    ///
    /// #[derive(Resource, Clone, Serialize, Deserialize)]
    /// struct Purse { gold: u32, gems: u32 }
    ///
    /// let [mut old, mut new] = [App::new(), App::new()];
    /// old.add_plugins((bevy_time::TimePlugin, TickwarpPlugin::default())).save_resource::<Gold>().insert_resource(Gold(7));
    /// new.add_plugins((bevy_time::TimePlugin, TickwarpPlugin::default())).save_resource::<Purse>().add_save_upgrade(|save| {
    ///     save.convert("Gold", |Gold(gold)| Purse { gold, gems: 0 })?;
    ///     save.rename("Gold", "Purse")
    /// });
    /// new.world_mut().load_game(&old.world_mut().save_game()).unwrap();
    /// assert_eq!(new.world().resource::<Purse>().gold, 7);
    /// ```
    fn add_save_upgrade(&mut self, upgrade: fn(&mut OldSave) -> Result<(), LoadError>)
    -> &mut Self;
}

#[derive(Resource, Default)]
struct SavesAState;

fn registry(app: &mut App) -> Mut<'_, Registry> {
    super::set_up(app.world_mut());
    Delayed::watch(app.world_mut());
    app.world_mut().resource_mut()
}

impl SaveAppExt for App {
    fn save_component<C: Component + Clone + Serialize + DeserializeOwned>(&mut self) -> &mut Self {
        registry(self).add::<C, Components<Itself<C>>>();
        self
    }

    fn save_resource<R: Resource + Clone + Serialize + DeserializeOwned>(&mut self) -> &mut Self {
        registry(self).add::<R, OneResource<R>>();
        self
    }

    fn save_state<S: FreelyMutableState + Serialize + DeserializeOwned>(&mut self) -> &mut Self {
        registry(self).add::<S, OneState<S>>();
        GameStates::add::<S>(self.world_mut(), true);
        if !self.world().contains_resource::<SavesAState>() {
            restore::add_the_middle_of_a_transition(
                self.init_resource::<SavesAState>().world_mut(),
            );
        }
        self.save_state_scopes::<S>()
    }

    fn save_state_scopes<S: States + Serialize + DeserializeOwned>(&mut self) -> &mut Self {
        registry(self).add::<DespawnOnExit<S>, Components<UntilExit<S>>>();
        registry(self).add::<DespawnOnEnter<S>, Components<UntilEnter<S>>>();
        self
    }

    fn add_rewind<E: Clone + Send + Sync + 'static>(&mut self, budget_bytes: usize) -> &mut Self {
        let saving = Saving {
            save: save_keyframe,
            load: Load::Registered,
            digest: World::digest,
            last_size: 0,
        };
        Timeline::add(self.world_mut(), budget_bytes, saving);
        self.add_tick_input::<E>()
    }

    fn add_save_upgrade(
        &mut self,
        upgrade: fn(&mut OldSave) -> Result<(), LoadError>,
    ) -> &mut Self {
        registry(self).upgrades.push(upgrade);
        self
    }
}
