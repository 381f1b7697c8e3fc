//! The bytes of a save and of a replay.
//!
//! | Bytes | Hold |
//! |---|---|
//! | 8 | `tickwarp` |
//! | 8 | the length of the whole file, little-endian |
//! | the rest | in postcard: the version, the kind, and a [`State`]; for a replay, then its past |
//! | 8 | the xxh3 of all before, little-endian |
//!
//! Every later version keeps the first two and the last, so damage is never taken for a newer file.

use alloc::boxed::Box;
use alloc::vec::Vec;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::Error;
use super::packed::Packed;
use crate::replay::store::Stored;
use crate::replay::tape::{Digest, Position, Tape};
use crate::sim::format::require;
use crate::sim::{GameClock, Input};
use crate::time::{BILLION, Tick, Ticks};

const MAGIC: &[u8; 8] = b"tickwarp";
const VERSION: u32 = 1;
/// Reading takes at most twelve times a file's size, besides what the world takes.
const MOST_BYTES: u64 = 1 << 31;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
enum Kind {
    Save,
    Replay,
}

/// A world's bytes, and where it stood.
pub(crate) struct State<'a> {
    pub clock: GameClock,
    /// Whether its tick has already taken input.
    pub is_open: bool,
    /// How many of the file's inputs it has taken.
    pub inputs: u64,
    pub world: &'a [u8],
}

impl<'a> State<'a> {
    /// `first_input` is the number of the file's first input.
    pub fn of(stored: &'a Stored<Box<[u8]>>, first_input: u64) -> Self {
        let Stored { clock, is_open, inputs, state, .. } = stored;
        Self { clock: clock.clone(), is_open: *is_open, inputs: inputs - first_input, world: state }
    }

    /// It takes the way from `start` to be all steps, since it is not known.
    pub fn stored(&self, start: Tick) -> Stored<Box<[u8]>> {
        let Self { clock, is_open, inputs, world } = self;
        let steps = start.until(clock.now().tick()).get();
        Stored {
            state: (*world).into(),
            bytes: world.len(),
            clock: clock.clone(),
            inputs: *inputs,
            is_open: *is_open,
            steps,
        }
    }

    pub fn position(&self) -> Position {
        Position { tick: self.clock.now().tick(), inputs: self.inputs }
    }
}

/// What a replay holds besides the state at which it was saved.
pub(crate) struct Record<'a> {
    pub first: State<'a>,
    pub tape: Tape<Packed>,
    pub end: Tick,
}

/// Appends `value` in postcard.
pub(crate) fn put(bytes: &mut Vec<u8>, value: &impl Serialize) {
    *bytes = postcard::to_extend(value, core::mem::take(bytes)).expect("plain data serializes");
}

/// As postcard writes a slice, in one copy.
pub(crate) fn put_slice(bytes: &mut Vec<u8>, slice: &[u8]) {
    put(bytes, &slice.len());
    bytes.extend_from_slice(slice);
}

pub(crate) fn take<'a, T: Deserialize<'a>>(bytes: &mut &'a [u8]) -> Result<T, crate::Error> {
    let cause = "its contents are not in the form that its version has";
    let value;
    (value, *bytes) =
        postcard::take_from_bytes(bytes).map_err(|_| crate::Error::SaveInvalid { cause })?;
    Ok(value)
}

fn put_state(bytes: &mut Vec<u8>, state: &State<'_>) {
    put(bytes, &(&state.clock, state.is_open, state.inputs));
    put_slice(bytes, state.world);
}

fn take_state<'a>(bytes: &mut &'a [u8]) -> Result<State<'a>, crate::Error> {
    let (clock, is_open, inputs, world) = take(bytes)?;
    Ok(State { clock, is_open, inputs, world })
}

fn begin(kind: Kind, present: &State<'_>) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(present.world.len() + 96);
    bytes.extend(MAGIC.iter().chain(&[0; 8]));
    put(&mut bytes, &(VERSION, kind));
    put_state(&mut bytes, present);
    bytes
}

fn seal(mut bytes: Vec<u8>) -> Vec<u8> {
    let length = bytes.len() as u64 + 8;
    bytes[8..16].copy_from_slice(&length.to_le_bytes());
    bytes.extend(xxh3_64(&bytes).to_le_bytes());
    bytes
}

pub(crate) fn write_save(present: &State<'_>) -> Vec<u8> {
    seal(begin(Kind::Save, present))
}

/// `first_input` is the number that `first` has on the tape. `last` is one more digest.
pub(super) fn write_replay(
    [first, present]: [&State<'_>; 2],
    (tape, first_input): (&Tape<Packed>, u64),
    last: Option<Digest>,
    end: Tick,
) -> Vec<u8> {
    let mut bytes = begin(Kind::Replay, present);
    put_state(&mut bytes, first);
    put(
        &mut bytes,
        &(end, tape.log.end() - first_input, tape.digests.len() + usize::from(last.is_some())),
    );
    let mut tick = first.position().tick;
    for input in tape.log.iter_from(first_input) {
        put(&mut bytes, &(tick.until(input.tick()), input.billionths()));
        put_slice(&mut bytes, input.event().bytes());
        tick = input.tick();
    }
    for Digest { at, value } in tape.digests.iter().chain(&last) {
        put(&mut bytes, &(at.tick, at.inputs - first_input, value.to_le_bytes()));
    }
    seal(bytes)
}

/// The state at which a file was saved, and a replay's past. `C` is the type of its inputs.
pub(crate) fn read<C: DeserializeOwned>(
    file: &[u8],
) -> Result<(State<'_>, Option<Record<'_>>), Error> {
    let mut bytes = unseal(file)?;
    match take(&mut bytes)? {
        VERSION => {}
        0 => require(false, "no such format version")?,
        found => Err(crate::Error::VersionTooNew { found, supported: VERSION })?,
    }
    let (kind, present) = (take::<Kind>(&mut bytes)?, take_state(&mut bytes)?);
    let record =
        (kind == Kind::Replay).then(|| take_record::<C>(&mut bytes, &present)).transpose()?;
    require(
        bytes.is_empty() && (record.is_some() || present.inputs == 0),
        "it holds more than it should",
    )?;
    Ok((present, record))
}

fn unseal(file: &[u8]) -> Result<&[u8], Error> {
    let found = file.len() as u64;
    if file.is_empty() || !MAGIC.starts_with(&file[..file.len().min(MAGIC.len())]) {
        return Err(Error::NotASave);
    } else if found > MOST_BYTES {
        return Err(Error::TooLarge { found, limit: MOST_BYTES });
    }
    let length =
        file.get(8..).and_then(<[u8]>::first_chunk).map(|length| u64::from_le_bytes(*length));
    let expected = length.unwrap_or(0).max(24);
    match file.split_last_chunk() {
        _ if found < expected && expected <= MOST_BYTES => Err(Error::Cut { found, expected }),
        Some((body, sum)) if found == expected && *sum == xxh3_64(body).to_le_bytes() => {
            Ok(&body[16..])
        }
        _ => Err(Error::Damaged),
    }
}

fn take_record<'a, C: DeserializeOwned>(
    bytes: &mut &'a [u8],
    present: &State<'_>,
) -> Result<Record<'a>, crate::Error> {
    let first = take_state(bytes)?;
    let (end, input_count, digest_count): (Tick, u64, u64) = take(bytes)?;
    let mut tape = Tape::new(Packed::heap_bytes);
    let mut tick = first.position().tick;
    for _ in 0..input_count {
        let (gap, billionths, event): (Ticks, u32, &[u8]) = take(bytes)?;
        let event = Packed::of_bytes(event);
        tick += gap;
        require(tick <= end && u64::from(billionths) < BILLION, "an input is outside its ticks")?;
        require(event.unpack::<C>().is_ok(), "it has an input that this game does not know")?;
        tape.log.push(Input::within(tick, billionths, event));
    }
    let is_on_the_tape = |tape: &Tape<Packed>, at: Position| {
        let before_the_next = if at.tick == Tick::MAX {
            tape.log.end()
        } else {
            tape.log.count_before(at.tick + Ticks::ONE)
        };
        (first.position().tick..=end).contains(&at.tick)
            && (tape.log.count_before(at.tick)..=before_the_next).contains(&at.inputs)
    };
    let mut last = first.position();
    for _ in 0..digest_count {
        let (tick, inputs, value) = take(bytes)?;
        let at = Position { tick, inputs };
        require(
            last < at && at.tick <= end && inputs <= input_count,
            "its digests are out of order",
        )?;
        tape.digests.push_back(Digest { at, value: u64::from_le_bytes(value) });
        last = at;
    }
    let has_taken_input = present.inputs > tape.log.count_before(present.position().tick);
    require(
        first.inputs == 0
            && first.clock.now().rate() == present.clock.now().rate()
            && is_on_the_tape(&tape, present.position())
            && (present.is_open || !has_taken_input),
        "the state at which it was saved is not in its past",
    )?;
    Ok(Record { first, tape, end })
}
