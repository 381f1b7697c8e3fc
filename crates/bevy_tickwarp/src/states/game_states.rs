//! States that are part of the game. They change within the tick that asks, so that no frame rate,
//! warp or seek changes when they do.

use std::mem;

use bevy_ecs::component::ComponentId;
use bevy_ecs::prelude::*;
use bevy_state::prelude::*;
use bevy_state::state::FreelyMutableState;
use bevy_time::{Time, Virtual};
use tickwarp::{ClockSave, Step, Tick, Ticks};

use super::{Gate, Pauses};
use crate::clock::Clock;
use crate::now::Phase;
use crate::parts::Parts;

/// So many changes in a row, each asked for by the `OnEnter` of the last, are taken to be endless.
const MOST_CHANGES: usize = 64;

type PutBack = Box<dyn FnOnce(&mut World) + Send + Sync>;

#[derive(Resource, Default)]
pub(crate) struct GameStates {
    all: Vec<GameState>,
    replay: Option<Replay>,
    has_changed: bool,
}

struct GameState {
    events: ComponentId,
    is_saved: bool,
    is_pending: fn(&World) -> bool,
    set_aside: fn(&mut World) -> PutBack,
}

/// While ticks are played again.
struct Replay {
    /// If so, no other state is put back by a keyframe, and so no other may change.
    only_the_saved: bool,
    aside: Vec<PutBack>,
    /// The `NextState`s that are no part of the game, and the first that a tick has set.
    watched: Vec<ComponentId>,
    /// Those of them that no change of the game's states touches.
    apart: Vec<ComponentId>,
    stray: Option<(Tick, ComponentId)>,
}

impl GameStates {
    pub fn add<S: FreelyMutableState>(world: &mut World, is_saved: bool) {
        Self::set_up(world);
        Parts::uses(world).game_states = true;
        let events = world.register_component::<Messages<StateTransitionEvent<S>>>();
        let all = &mut world.get_resource_or_init::<Self>().into_inner().all;
        match all.iter_mut().find(|state| state.events == events) {
            Some(known) => known.is_saved |= is_saved,
            None => all.push(GameState {
                events,
                is_saved,
                is_pending: is_pending::<S>,
                set_aside: set_aside::<S>,
            }),
        }
    }

    /// So that a timeline can notice the others.
    pub fn set_up(world: &mut World) {
        Gate::set_up(world);
        world.init_resource::<Self>();
    }

    pub fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    #[cfg(feature = "serde")]
    pub fn saved_events(&self) -> Vec<ComponentId> {
        self.all.iter().filter(|state| state.is_saved).map(|state| state.events).collect()
    }

    /// For a change that the frame's own `StateTransition` has left asked for.
    pub fn settle_before_a_frame(world: &mut World) {
        if world.resource::<Self>().is_pending(world) {
            Self::settle(world);
        }
    }

    /// Runs a part of a step that takes `ticks`, and then the changes that it asks for.
    pub fn around(
        world: &mut World,
        step: &mut Step,
        ticks: Ticks,
        run: impl FnOnce(&mut World, &mut Step),
    ) {
        let Some(states) = world.get_resource::<Self>() else { return run(world, step) };
        let since = states.replay.is_some().then(|| world.increment_change_tick());
        run(world, step);
        Self::look_for_a_stray(world, since, step.tick(), |replay| &replay.watched);
        if world.resource::<Self>().is_pending(world) {
            world.resource_mut::<Self>().has_changed = true;
            let speed = |world: &World| {
                world
                    .get_resource::<Time<Virtual>>()
                    .map(|time| (time.is_paused(), time.relative_speed_f64()))
            };
            let before = speed(world);
            let phase = match ticks {
                Ticks::ZERO => Phase::EarlyTransition(ClockSave::within(step)),
                _ => Phase::Transition(step.now()),
            };
            Clock::between_ticks(world, phase, step.now() + ticks, Self::settle);
            let has_been_asked = world.resource::<Clock>().has_been_asked();
            if since.is_none()
                && (has_been_asked || speed(world) != before || Pauses::has_changed(world))
            {
                step.halt();
            }
            Self::look_for_a_stray(world, since, step.tick(), |replay| &replay.apart);
        }
    }

    fn look_for_a_stray(
        world: &mut World,
        since: Option<bevy_ecs::change_detection::Tick>,
        tick: Tick,
        among: fn(&Replay) -> &[ComponentId],
    ) {
        let Some(since) = since else { return };
        let replay = world.resource::<Self>().replay.as_ref();
        let Some(replay) = replay.filter(|replay| replay.stray.is_none()) else { return };
        let is_set = |id: &&ComponentId| {
            let ticks = world.get_resource_change_ticks_by_id(**id);
            ticks.is_some_and(|ticks| ticks.is_changed(since, world.read_change_tick()))
        };
        let stray = among(replay).iter().find(is_set).map(|id| (tick, *id));
        world.resource_mut::<Self>().replay.iter_mut().for_each(|replay| replay.stray = stray);
    }

    /// Whether a tick has changed one since the last call.
    pub fn take_a_change(world: &mut World) -> bool {
        world.get_resource::<Self>().is_some_and(|states| states.has_changed)
            && mem::take(&mut world.resource_mut::<Self>().has_changed)
    }

    /// The events of those states, and of the computed ones. Nobody sets those from a menu.
    pub fn with_the_computed(world: &mut World) -> Vec<ComponentId> {
        let Some(states) = world.get_resource::<Self>() else { return Vec::new() };
        let own: Vec<_> = states.all.iter().map(|state| state.events).collect();
        let mut all = Gate::with_their_dependents(world, own.clone());
        all.retain(|events| own.contains(events) || world.resource::<Gate>().is_computed(*events));
        all
    }

    pub fn begin_a_replay(world: &mut World, only_the_saved: bool) {
        let all = &world.resource::<Self>().all;
        let events: Vec<_> = all.iter().map(|state| state.events).collect();
        let unsaved: Vec<_> =
            all.iter().filter(|state| !state.is_saved).map(|state| state.set_aside).collect();
        let aside = unsaved.into_iter().map(|set_aside| set_aside(world)).collect();
        let following = Gate::with_their_dependents(world, events.clone());
        let watched = Gate::other_next_states(world, &events);
        let apart = Gate::other_next_states(world, &following);
        world.resource_mut::<Self>().replay =
            Some(Replay { only_the_saved, aside, watched, apart, stray: None });
    }

    /// Gives the first tick that set a state which is no part of the game.
    pub fn end_a_replay(world: &mut World) -> Option<Tick> {
        let Replay { aside, stray, .. } = world.resource_mut::<Self>().replay.take()?;
        aside.into_iter().for_each(|put_back| put_back(world));
        let (tick, id) = stray?;
        log::error!(
            "tick {tick} was played again, and set `{}`",
            world.components().get_name(id)?.shortname()
        );
        Some(tick)
    }

    fn changing(&self) -> impl Iterator<Item = &GameState> {
        let only_the_saved = self.replay.as_ref().is_some_and(|replay| replay.only_the_saved);
        self.all.iter().filter(move |state| state.is_saved || !only_the_saved)
    }

    fn is_pending(&self, world: &World) -> bool {
        self.changing().any(|state| (state.is_pending)(world))
    }

    fn settle(world: &mut World) {
        for _ in 0..MOST_CHANGES {
            Gate::run(
                world,
                world.resource::<Self>().changing().map(|state| state.events).collect(),
            );
            if !world.resource::<Self>().is_pending(world) {
                return;
            }
        }
        panic!(
            "a game state has changed {MOST_CHANGES} times within one tick, since each `OnEnter` asks for another"
        );
    }
}

fn is_pending<S: FreelyMutableState>(world: &World) -> bool {
    world.get_resource::<NextState<S>>().is_some_and(|next| !matches!(next, NextState::Unchanged))
}

fn set_aside<S: FreelyMutableState>(world: &mut World) -> PutBack {
    let next = world.get_resource_mut::<NextState<S>>().map(|mut next| mem::take(&mut *next));
    Box::new(move |world| next.into_iter().for_each(|next| world.insert_resource(next)))
}
