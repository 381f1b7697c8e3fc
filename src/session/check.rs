//! The determinism check, for a session's world and a replay of it.

use core::marker::PhantomData;

use serde::de::DeserializeOwned;

use super::actor::Actor;
use super::file::{self, Record};
use super::packed::Packed;
use super::{Control, Error, Save};
use crate::replay::head::Head;
use crate::replay::tape::Tape;
use crate::sim::{FixedStepper, GameClock, InputHandler, Step, step_fn};
use crate::testing::DeterminismCheck;
use crate::time::{SimTime, Tick, Ticks};

/// Checks that a session's world plays a `replay` the same, however time is delivered and whenever it
/// is saved and loaded. `world` is any world of the game.
///
/// It is [`testing::check_determinism`](crate::testing::check_determinism) with the replay's inputs,
/// and with the world's [`Save`] as the digest and the round trip. It costs about 16 plays of the
/// replay.
///
/// # Errors
/// If the replay cannot be opened, or with what the check found.
///
/// # Panics
/// If the world refuses one of its own saves.
pub fn check_determinism<W, B, E>(world: &W, replay: &[u8]) -> Result<(), Error>
where
    W: FixedStepper + InputHandler<Control<B, E>> + Save,
    B: DeserializeOwned,
    E: DeserializeOwned,
{
    let Record { first, mut tape, end } =
        file::read::<Control<B, E>>(replay)?.1.ok_or(Error::NotAReplay)?;
    world.load(first.world).map_err(Error::World)?;
    // They would only cut the coasts short.
    tape.digests.clear();

    let (start, load) = (first.clock.now(), |world: &W, bytes: &[u8]| {
        world.load(bytes).unwrap_or_else(|error| panic!("the world refuses its own save: {error}"))
    });
    let new_world = || Rehearsal::<W, Control<B, E>> {
        world: load(world, first.world),
        tape: &tape,
        head: Head::new(&tape, start, 0, first.is_open),
        clock: first.clock.clone(),
        control: PhantomData,
    };
    DeterminismCheck::new(start.rate(), start.tick().until(end), new_world, |played, _| {
        played.world.digest()
    })
    .round_trip(|played| Rehearsal {
        world: load(&played.world, &played.world.save()),
        clock: played.clock.clone(),
        ..*played
    })
    .run()
    .map_err(|found| found.later_by(Tick::ZERO.until(start.tick())).into())
}

/// A world with its inputs and a clock of its own, since the check's starts at tick 0.
struct Rehearsal<'a, W, C> {
    world: W,
    tape: &'a Tape<Packed>,
    head: Head,
    clock: GameClock,
    control: PhantomData<C>,
}

impl<W: FixedStepper + InputHandler<C>, C: DeserializeOwned> FixedStepper for Rehearsal<'_, W, C> {
    fn step(&mut self, outer: &mut Step) {
        let mut actor = Actor::<W, C>::new(&mut self.world, None);
        outer.marks = self.clock.run_one(&mut step_fn(|step| {
            self.head.play_inputs(self.tape, &mut actor, step);
            self.head.step(&mut actor, step);
        }));
    }

    fn coast(&mut self, _: SimTime, limit: Ticks) -> Ticks {
        let coasted = self.head.coast(&mut self.world, limit);
        self.clock.skip(coasted);
        coasted
    }

    fn coast_limit(&self, _: SimTime) -> Ticks {
        self.head.ticks_to_next().min(self.world.coast_limit(self.head.now))
    }

    fn is_ready(&self, _: Tick) -> bool {
        self.world.is_ready(self.head.now.tick())
    }
}
