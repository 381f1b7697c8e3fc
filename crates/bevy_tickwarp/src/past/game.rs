//! Bevy's world, as the library's past sees it.

use std::sync::LazyLock;
use std::time::Duration;

use bevy_ecs::prelude::*;
use tickwarp::replay::Rewindable;
use tickwarp::{
    FixedStepper, Input, InputHandler, InstantSource, SimTime, Step, Ticks, TimeSource,
};

use crate::clock::Clock;
use crate::input::Recorded;
use crate::now::Phase;
use crate::parts::{Change, Memento, Parts};
use crate::states::GameStates;
use crate::tick;

/// A smaller save costs too little to be taken less often.
const LEAST_PACED_BYTES: usize = 2048;

pub(crate) type Digest = fn(&mut World) -> u64;

/// How a timeline copies the game.
#[derive(Clone, Copy)]
pub(crate) struct Saving {
    pub save: fn(&mut World) -> Vec<u8>,
    pub load: Load,
    pub digest: Digest,
    pub last_size: usize,
}

#[derive(Clone, Copy)]
pub(crate) enum Load {
    Users(fn(&mut World, &[u8])),
    /// By what is registered, so that the past can be held to its digests.
    #[cfg(feature = "serde")]
    Registered,
}

impl Saving {
    pub fn is_registered(&self) -> bool {
        !matches!(self.load, Load::Users(_))
    }
}

pub(crate) struct Game<'a> {
    pub world: &'a mut World,
    pub saving: &'a mut Saving,
}

pub(crate) struct Keyframe {
    bytes: Box<[u8]>,
    mementos: Vec<Memento>,
}

impl FixedStepper for Game<'_> {
    fn step(&mut self, step: &mut Step) {
        tick::step(self.world, step);
    }

    fn coast(&mut self, from: SimTime, limit: Ticks) -> Ticks {
        tick::coast(self.world, from, limit)
    }
}

impl InputHandler<Recorded> for Game<'_> {
    fn handle(&mut self, input: Input<Recorded>, step: &mut Step) {
        input.event().deliver(self.world, step);
    }
}

impl Rewindable<Recorded> for Game<'_> {
    type Keyframe = Keyframe;

    fn keyframe(&mut self, now: SimTime) -> (Keyframe, usize) {
        let bytes = Clock::between_ticks(self.world, Phase::OutsideTicks, now, self.saving.save)
            .into_boxed_slice();
        let mut mementos = Vec::new();
        Parts::each(self.world, |part, world| mementos.extend(part.memento(world)));
        self.saving.last_size = bytes.len();
        let size = bytes.len() + 64 * mementos.capacity();
        (Keyframe { bytes, mementos }, size)
    }

    fn restore(&mut self, Keyframe { bytes, mementos }: &Keyframe, now: SimTime) -> bool {
        let has_loaded = Clock::between_ticks(self.world, Phase::OutsideTicks, now, |world| {
            match self.saving.load {
                Load::Users(load) => {
                    load(world, bytes);
                    true
                }
                #[cfg(feature = "serde")]
                Load::Registered => crate::save::load_keyframe(world, bytes)
                    .inspect_err(|error| log::error!("{error}"))
                    .is_ok(),
            }
        });
        if has_loaded {
            mementos.iter().for_each(|memento| memento(self.world));
            Parts::tell(self.world, Change::Rollback(now));
        }
        has_loaded
    }

    fn digest(&mut self, now: SimTime) -> u64 {
        Clock::between_ticks(self.world, Phase::OutsideTicks, now, self.saving.digest)
    }

    /// A seek that stays within a state then runs no `OnExit` or `OnEnter`.
    fn wants_a_keyframe(&mut self) -> bool {
        self.saving.is_registered() && GameStates::take_a_change(self.world)
    }

    /// With the two counts of its `Arc`.
    fn heap_bytes_of(input: &Recorded) -> usize {
        size_of_val(&**input) + 2 * size_of::<usize>()
    }

    fn wall_time(&self) -> Duration {
        static WALL: LazyLock<InstantSource> = LazyLock::new(InstantSource::new);
        if self.saving.last_size < LEAST_PACED_BYTES { Duration::ZERO } else { WALL.now() }
    }
}
