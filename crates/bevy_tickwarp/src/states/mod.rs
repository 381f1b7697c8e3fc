//! Bevy's states: those that are part of the game, and those that pause it.

mod game_states;
mod gate;
mod pauses;

pub(crate) use game_states::GameStates;
pub(crate) use gate::Gate;
pub(crate) use pauses::Pauses;
