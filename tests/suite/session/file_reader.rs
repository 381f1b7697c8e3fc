//! A use of a session's file that must not panic. The fuzzer shares this.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use tickwarp::prelude::*;
use xxhash_rust::xxh3::xxh3_64;

/// The commands that the golden replay has.
#[derive(Clone, Serialize, Deserialize)]
enum Order {
    Build(u64),
    Alarm(u64),
    Chat(String),
}

struct Anything;

impl InputHandler<Control<char, Order>> for Anything {
    fn handle(&mut self, _: Input<Control<char, Order>>, step: &mut Step) {
        step.unique_now();
    }
}

impl FixedStepper for Anything {
    fn step(&mut self, _: &mut Step) {}

    fn coast(&mut self, _: SimTime, limit: Ticks) -> Ticks {
        limit
    }
}

impl Save for Anything {
    fn save(&self) -> Vec<u8> {
        Vec::new()
    }

    fn load(&self, _: &[u8]) -> Result<Self, Box<dyn std::error::Error + Send + Sync>> {
        Ok(Self)
    }
}

type Game = Session<Anything, char, Order, ManualSource>;

/// Mends the length and the checksum, so that a change gets past them.
pub fn resealed(mut file: Vec<u8>) -> Vec<u8> {
    file.truncate(file.len().saturating_sub(8));
    file.resize(file.len().max(16), 0);
    let length = file.len() as u64 + 8;
    file[8..16].copy_from_slice(&length.to_le_bytes());
    file.extend(xxh3_64(&file).to_le_bytes());
    file
}

/// Tells whether the file was valid, once resealed.
pub fn read_session_file(bytes: &[u8]) -> bool {
    let (file, time) = (resealed(bytes.to_vec()), ManualSource::new());
    let trips: [fn(&mut Game); 7] = [
        |game| game.step(),
        |game| game.rewind(TimeScale::of(2.0)),
        |game| game.seek(Tick::MAX),
        |game| _ = game.input(Control::Event(Order::Build(1))),
        |game| game.seek(Tick::new(game.held().end().get() / 2)),
        |game| game.branch(),
        |game| game.warp_to(Tick::MAX, TimeScale::MAX),
    ];
    let opened = [Game::load, Game::watch].map(|open| {
        let mut game = Session::new(Anything, time.clone(), TickRate::HZ_60);
        open(&mut game, &file).ok()?;
        for trip in trips {
            trip(&mut game);
            for _ in 0..2 {
                time.advance(Duration::from_millis(20));
                // The digests are another world's.
                _ = game.advance();
            }
            assert!(game.held().contains(&game.time().tick()));
            let mut other: Game = Session::new(Anything, time.clone(), TickRate::HZ_60);
            other.load(&game.save_replay()).unwrap();
        }
        Some(())
    });
    opened[0].is_some()
}
