//! Uses of packets that must not panic. The fuzzer shares this.

use std::time::Duration;

use tickwarp::lockstep::{Guest, Host, PlayerId, Turn};
use tickwarp::prelude::*;
use xxhash_rust::xxh3::xxh3_64_with_seed;

pub const TO_A_GUEST: u64 = 0;
pub const TO_THE_HOST: u64 = 1;
const GUEST: PlayerId = PlayerId(1);

/// Adds the checksum, so that a change gets past it.
pub fn sealed(body: &[u8], way: u64) -> Vec<u8> {
    [body, &xxh3_64_with_seed(body, way).to_le_bytes()[..4]].concat()
}

#[derive(Default)]
struct Sum(u8);

impl InputHandler<Control<(), Turn<u8>>> for Sum {
    fn handle(&mut self, input: Input<Control<(), Turn<u8>>>, step: &mut Step) {
        step.unique_now();
        if let Control::Event(Turn::Act(player, number)) = input.into_event() {
            self.0 = self.0.wrapping_add(number ^ player.0 as u8);
        }
    }
}

impl FixedStepper for Sum {
    fn step(&mut self, _: &mut Step) {}

    fn coast(&mut self, _: SimTime, limit: Ticks) -> Ticks {
        limit
    }
}

impl Save for Sum {
    fn save(&self) -> Vec<u8> {
        vec![self.0]
    }

    fn load(&self, bytes: &[u8]) -> Result<Self, Box<dyn std::error::Error + Send + Sync>> {
        Ok(Self(*bytes.first().ok_or("it is empty")?))
    }
}

/// Plays a game whose packets are changed on their way. Each takes from `script` a place, a count,
/// and so many bytes to put there in place of one. Gives how many changed packets were accepted.
pub fn play_with_changed_packets(mut script: &[u8]) -> usize {
    let (time, mut accepted) = (ManualSource::new(), 0);
    let mut host = Host::new(Session::new(Sum(0), time.clone(), TickRate::HZ_60), None);
    let mut guest = Guest::new(Sum(0), time.clone());
    host.connect(GUEST);
    let mut change = |packet: Vec<u8>, way| {
        let mut body = packet[..packet.len() - 4].to_vec();
        if let [place, count, rest @ ..] = script {
            let (bytes, rest) = rest.split_at(usize::from(count % 12).min(rest.len()));
            let (place, length) = (usize::from(*place), body.len());
            if place < length {
                body.splice(place..=place, bytes.iter().copied());
            }
            script = rest;
        }
        let changed = sealed(&body, way);
        (changed != packet, changed)
    };
    for frame in 0..120 {
        time.advance(Duration::from_millis(20));
        host.session_mut().set_paused(frame % 40 > 30);
        host.advance().unwrap();
        while let Some((_, packet)) = host.poll_transmit() {
            let (is_changed, packet) = change(packet, TO_A_GUEST);
            accepted += usize::from(guest.receive(&packet).is_ok() && is_changed);
        }
        guest.advance();
        _ = (guest.act(frame), guest.status());
        while let Some(packet) = guest.poll_transmit() {
            let (is_changed, packet) = change(packet, TO_THE_HOST);
            accepted += usize::from(host.receive(GUEST, &packet).is_ok() && is_changed);
        }
    }
    assert!(host.session().time().tick() >= Tick::new(25), "a guest held the game back");
    accepted
}
