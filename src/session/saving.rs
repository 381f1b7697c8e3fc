//! Saves, replays, and putting another game in a session's place.

use alloc::boxed::Box;
use alloc::vec::Vec;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::file::{self, Record, State};
use super::packed::Packed;
use super::state::{Then, new_past};
use super::{Control, Error, Save, Session};
use crate::replay::past::Past;
use crate::replay::tape::{Digest, Position};
use crate::sim::{FixedStepper, GameClock, InputHandler};
use crate::source::TimeSource;
use crate::time::{SimTime, Tick};

/// # Saves and replays
impl<W, B, E, S> Session<W, B, E, S>
where
    W: FixedStepper + InputHandler<Control<B, E>> + Save,
    B: PartialEq + Clone + Serialize + DeserializeOwned,
    E: Clone + Serialize + DeserializeOwned,
    S: TimeSource,
{
    /// The game as it is now, with its tick, a version and a checksum.
    ///
    /// Input that waits for its tick is no part of the game yet. A pause hands it over, so pause before
    /// you save and quit. After the world has panicked, it is the last whole state that was kept.
    pub fn save(&self) -> Vec<u8> {
        self.with_the_present(0, |present| file::write_save(&State { inputs: 0, ..present }))
    }

    /// [`save`](Self::save), with all the past that is [held](Self::held). It runs no tick.
    ///
    /// After the world has panicked, it includes that tick, so the replay panics too.
    pub fn save_replay(&self) -> Vec<u8> {
        let first = self.past.keyframe_for(Position { tick: Tick::ZERO, inputs: 0 });
        let last = self.past.undigested_end().map(|at| Digest { at, value: self.world.digest() });
        let end = self.past.end().tick().max(self.past.head().torn.unwrap_or_default());
        self.with_the_present(first.inputs, |present| {
            let tape = (self.past.tape(), first.inputs);
            file::write_replay([&State::of(first, first.inputs), &present], tape, last, end)
        })
    }

    /// Plays on from where a save or a replay was saved. A replay brings its past along.
    ///
    /// It ends any trip and drops the input that waits. The standing choice stays.
    ///
    /// # Errors
    /// If the file is foreign, cut short, damaged, newer, over 2 GB or of another tick rate, or if the
    /// world refuses it. Nothing has changed then.
    pub fn load(&mut self, bytes: &[u8]) -> Result<(), Error> {
        let (present, record) = self.read(bytes)?;
        let world = self.world.load(present.world).map_err(Error::World)?;
        let (past, loaded_until) = match record {
            Some(record) => (self.past_of(record, Some(&present)), true),
            None => (new_past(&present, self.past.budget()), false),
        };
        self.begin(world, present.clock, past);
        self.loaded_until = loaded_until.then_some(*self.held().end());
        Ok(())
    }

    /// Plays a replay from its start. At its end the session pauses, and the player may play on.
    ///
    /// # Errors
    /// As [`load`](Self::load), and if the file is a plain save.
    pub fn watch(&mut self, bytes: &[u8]) -> Result<(), Error> {
        let record = self.read(bytes)?.1.ok_or(Error::NotAReplay)?;
        let world = self.world.load(record.first.world).map_err(Error::World)?;
        let (start, end) = (record.first.clock.clone(), record.end);
        self.choice.paused |= end == start.now().tick();
        self.begin(world, start, self.past_of(record, None));
        (self.loaded_until, self.watched_until) = (Some(end), Some(end));
        self.put_in_force();
        Ok(())
    }

    /// Starts a new game with `world`, at tick 0. The standing choice stays.
    pub fn restart(&mut self, world: W) {
        let clock = GameClock::new(self.time().rate());
        let first = State { clock: clock.clone(), is_open: false, inputs: 0, world: &world.save() };
        self.begin(world, clock, new_past(&first, self.past.budget()));
    }

    /// `first_input` is the number of the first input that the file has.
    fn with_the_present<T>(&self, first_input: u64, write: impl FnOnce(State<'_>) -> T) -> T {
        let head = self.past.head();
        if head.torn.is_some() {
            return write(State::of(self.past.keyframe_for(head.position()), first_input));
        }
        let (clock, inputs) = (self.clock.game_clock(), head.position().inputs - first_input);
        write(State { clock, is_open: head.is_open, inputs, world: &self.world.save() })
    }

    fn read<'a>(&self, bytes: &'a [u8]) -> Result<(State<'a>, Option<Record<'a>>), Error> {
        let (present, record) = file::read::<Control<B, E>>(bytes)?;
        let saved = present.clock.now();
        SimTime::new(saved.tick(), self.time().rate()).goes_on_from(saved)?;
        Ok((present, record))
    }

    fn past_of(&self, record: Record<'_>, present: Option<&State<'_>>) -> Past<Packed, Box<[u8]>> {
        let (Record { first, tape, end }, memory) = (record, self.past.budget());
        let start = first.position().tick;
        let present = present.map(|present| present.stored(start));
        let mut past =
            Past::of_parts(tape, first.stored(start), present, end, memory).with_digests();
        past.set_budget(memory);
        past
    }

    fn begin(&mut self, world: W, clock: GameClock, past: Past<Packed, Box<[u8]>>) {
        (self.world, self.past, self.then) = (world, past, Then::default());
        (self.loaded_until, self.watched_until, self.error) = (None, None, None);
        self.past.jump(&mut self.clock, clock, None);
        self.queue.keep_only_the_levels();
        self.untold.clear();
        self.arrive();
    }
}
