//! The parts alone, through each change of connection.

use rstest::rstest;
use serde_json::json;
use tickwarp::prelude::*;
use tickwarp::sync::{Inbox, InputLead, Inputs, Playout, Reading, Receipt};
use tickwarp::testing::MockLink;

use crate::common::*;

/// A frame is a tick, and a packet takes four.
struct Pair {
    frame: u64,
    tick: u64,
    outbox: Inputs<u64>,
    inbox: Inbox<u64>,
    up: MockLink<Inputs<u64>>,
    down: MockLink<Receipt>,
    taken: Vec<u64>,
}

impl Pair {
    fn busy() -> Self {
        let link = || MockLink::steady(ms(4), 0);
        let (outbox, inbox, taken) = Default::default();
        let (up, down) = (link().carrying(), link().carrying());
        let mut pair = Self { frame: 0, tick: 0, outbox, inbox, up, down, taken };
        pair.play(0..20);
        pair
    }

    fn play(&mut self, shots: impl IntoIterator<Item = u64>) {
        shots.into_iter().for_each(|shot| self.frame(Some(shot)));
    }

    fn frame(&mut self, shot: Option<u64>) {
        (self.frame, self.tick) = (self.frame + 1, self.tick + 1);
        let (now, tick) = (ms(self.frame), Tick::new(self.tick));
        self.down.receive(now).for_each(|receipt| self.outbox.confirm(receipt));
        shot.into_iter().for_each(|shot| self.outbox.push(Input::new(tick, shot)).unwrap());
        self.up.send(now, self.outbox.clone());
        self.up.receive(now).for_each(|inputs| self.inbox.receive(inputs));
        self.taken.extend(std::iter::from_fn(|| self.inbox.pop_due(tick)).map(Input::into_event));
        self.down.send(now, self.inbox.receipt(tick));
    }

    fn finish(mut self) -> Vec<u64> {
        (0..40).for_each(|_| self.frame(None));
        assert!(self.outbox.is_empty());
        self.taken
    }
}

#[rstest]
fn reconnecting_loses_and_doubles_nothing(
    #[values((true, false), (true, true), (false, true))] new: (bool, bool),
) {
    let (mut pair, (is_a_new_client, is_a_new_inbox)) = (Pair::busy(), new);
    let old_packet = pair.outbox.clone();
    if is_a_new_client {
        pair.outbox = Inputs::new();
    }
    if is_a_new_inbox {
        (pair.inbox, pair.taken) = Default::default();
    }
    pair.play(100..110);
    let so_far = pair.taken.len();
    pair.inbox.receive(old_packet);
    pair.play(110..125);
    let taken = pair.finish();
    assert!(
        taken.is_sorted_by(|a, b| a < b) && taken.ends_with(&Vec::from_iter(100..125)),
        "{taken:?}"
    );
    assert!(!is_a_new_client || taken[so_far] > 100);
    assert!(!(is_a_new_client && is_a_new_inbox) || taken.len() == 25);
}

#[rstest]
fn inputs_go_on_after_a_receipt_for_ones_that_were_lost(#[values(1, 3)] error: u64) {
    let mut pair = Pair::busy();
    (0..20).for_each(|_| pair.frame(None));
    for shot in 20..23 {
        pair.outbox.push(Input::new(Tick::new(pair.tick), shot)).unwrap();
    }
    let mut receipt = json!(pair.inbox.receipt(Tick::new(pair.tick)));
    receipt["taken"] = (receipt["taken"].as_u64().unwrap() + error).into();
    pair.outbox.confirm(serde_json::from_value(receipt).unwrap());
    pair.play(23..40);
    assert_eq!(pair.finish(), Vec::from_iter((0..20).chain(20 + error..40)));
}

#[test]
fn an_inbox_plays_on_after_a_far_load() {
    let mut pair = Pair::busy();
    pair.outbox.restart(Tick::new(17_000_000));
    pair.inbox.receive(pair.outbox.clone());
    assert_eq!(pair.inbox.next_due(), Some(Tick::new(17_000_000)));
    pair.tick = 17_000_000;
    pair.play(20..30);
    assert_eq!(pair.finish(), Vec::from_iter(0..30));
}

#[test]
fn the_count_wraps_and_stays_exact_in_javascript() {
    let mut pair = Pair::busy();
    pair.play(20..140_000);
    assert!(json!(pair.outbox)["confirmed"].as_u64().unwrap() < 1 << 53);
    assert!(pair.finish().into_iter().eq(0..140_000));
}

#[rstest]
fn a_lead_follows_a_long_way_and_shows_one_that_is_too_long(
    #[values(800, 1500, 2500)] one_way: u64,
) {
    let (mut server, mut client, mut lead) = (clock(60), clock(60), InputLead::new());
    let link = || MockLink::steady(ms(one_way), 0);
    let (mut up, mut down) = (link().carrying(), link().carrying());
    for _ in 0..1000 {
        frame(&mut server, ms(10), &mut Stepping);
        client.source().advance(ms(10));
        let now = client.source().now();
        up.receive(now).for_each(|sent| down.send(now, (sent, server.reading())));
        down.receive(now).for_each(|(sent, reading)| lead.observe_reading(sent, reading));
        lead.steer(&mut client);
        client.advance(&mut Stepping);
        up.send(now, now);
    }
    let ahead = client.time().secs_since(server.time()) - one_way as f64 / 1000.0;
    assert_eq!((0.0..0.05).contains(&ahead), one_way <= 1500, "{ahead}");
    assert!(lead.status().delay.abs_diff(ms(2 * one_way)) <= ms(20));
}

#[rstest]
fn a_playout_says_that_it_doubts_a_reading(#[values("/time/tick", "/era_start/tick")] field: &str) {
    let (mut server, mut playout, mut cuts) = (clock(60), Playout::new(hz(60)), 0);
    for index in 0..40 {
        frame(&mut server, ms(50), &mut Stepping);
        let mut reading = json!(server.reading());
        if index == 20 {
            let tick = server.tick().get();
            *reading.pointer_mut(field).unwrap() =
                (if field == "/time/tick" { tick + 600 } else { tick - 2 }).into();
        }
        let (reading, now): (Reading, _) =
            (serde_json::from_value(reading).unwrap(), server.source().now());
        playout.observe_reading(reading, now);
        assert_eq!(playout.newest() == Some(reading), index != 20);
        cuts += u32::from(playout.render_time(now).unwrap().is_cut());
    }
    assert_eq!(cuts, 1);
}
