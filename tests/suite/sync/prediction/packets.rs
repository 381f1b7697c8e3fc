//! `Inputs` and `Inbox` by themselves, with true packets and false ones.

use rstest::rstest;
use serde_json::{Value, json};
use tickwarp::prelude::*;
use tickwarp::sync::{Inbox, Inputs, Receipt};

use crate::common::*;

fn outbox(ticks: impl IntoIterator<Item = u64>) -> Inputs<u64> {
    let mut outbox = Inputs::new();
    for (number, tick) in (0..).zip(ticks) {
        outbox.push(Input::new(Tick::new(tick), number)).unwrap();
    }
    outbox
}

/// Each event that is taken in `ticks`, with its tick.
fn taken(inbox: &mut Inbox<u64>, ticks: std::ops::Range<u64>) -> Vec<(u64, u64)> {
    let mut all = Vec::new();
    for now in ticks.map(Tick::new) {
        while let Some(input) = inbox.pop_due(now) {
            all.push((input.tick().get(), input.into_event()));
        }
    }
    all
}

#[test]
fn an_event_keeps_its_fraction_unless_it_is_late() {
    let (clock, mut queue, mut outbox) = (clock(50), InputQueue::new(), Inputs::new());
    [5, 35].into_iter().for_each(|millis| queue.push_at(ms(millis), ()).unwrap());
    queue.sync(&clock);
    [0, 1]
        .into_iter()
        .for_each(|tick| outbox.push(queue.pop_due(Tick::new(tick)).unwrap()).unwrap());
    let mut inbox = Inbox::new();
    inbox.receive(outbox);
    let fractions = [(); 2].map(|()| inbox.pop_due(Tick::new(1)).unwrap().fraction());
    assert_eq!((fractions, inbox.late()), ([0.0, 0.75], 1));
}

#[test]
fn the_rest_of_a_cut_packet_follows() {
    let (mut outbox, mut inbox) = (outbox([1, 4, 4, 9]), Inbox::new());
    inbox.receive(outbox.oldest(2));
    assert_eq!(taken(&mut inbox, 0..5), [(1, 0), (4, 1)]);
    outbox.confirm(inbox.receipt(Tick::new(5)));
    inbox.receive(outbox.oldest(2));
    assert_eq!(taken(&mut inbox, 5..20), [(5, 2), (9, 3)]);
}

#[test]
fn an_input_for_an_earlier_tick_is_put_off_and_a_full_outbox_gives_it_back() {
    let (mut outbox, mut inbox) = (outbox([5, 2]), Inbox::new());
    inbox.receive(outbox.clone());
    assert_eq!(taken(&mut inbox, 0..9), [(5, 0), (5, 1)]);
    (2..4096).for_each(|number| outbox.push(Input::new(Tick::new(9), number)).unwrap());
    assert_eq!(outbox.push(Input::new(Tick::new(9), 77)).unwrap_err().event, 77);
}

#[rstest]
fn joining_again_at_an_earlier_tick_loses_nothing(#[values(false, true)] is_a_new_server: bool) {
    let (mut outbox, mut inbox) = (outbox([1, 600, 601]), Inbox::new());
    let straggler = outbox.clone();
    inbox.receive(outbox.clone());
    taken(&mut inbox, 0..5);
    outbox.confirm(inbox.receipt(Tick::new(5)));
    if is_a_new_server {
        inbox = Inbox::new();
    }
    outbox.restart(Tick::new(3));
    inbox.receive(outbox.clone());
    inbox.receive(straggler);
    assert_eq!(taken(&mut inbox, 0..9), [(3, 1), (3, 2)]);
    outbox.confirm(inbox.receipt(Tick::new(9)));
    assert!(outbox.is_empty());
}

#[rstest]
fn an_absurd_packet_does_no_lasting_harm(
    #[values("/restarts", "/confirmed", "/closed", "/events/1/tick")] field: &str,
    #[values(3, u32::MAX.into(), 1 << 62)] value: u64,
) {
    let (outbox, mut inbox) = (outbox([2, 8]), Inbox::new());
    assert_eq!(taken(&mut inbox, 0..1), []);
    let mut packet = json!(outbox);
    *packet.pointer_mut(field).unwrap() = value.into();
    if let Ok(packet) = serde_json::from_value(packet) {
        inbox.receive(packet);
    }
    (0..70).for_each(|_| inbox.receive(outbox.clone()));
    assert_eq!(taken(&mut inbox, 1..20), [(2, 0), (8, 1)]);
}

#[test]
fn a_packet_that_is_too_long_or_out_of_order_is_refused() {
    let refusal = |ticks: Vec<u64>| {
        let mut packet = json!(outbox([]));
        packet["events"] =
            ticks.into_iter().map(|tick| json!(Input::new(Tick::new(tick), 0))).collect::<Value>();
        serde_json::from_value::<Inputs<u64>>(packet).unwrap_err().to_string()
    };
    assert!(refusal(vec![1; 4097]).contains("more than 4,096"));
    assert!(refusal(vec![2, 1]).contains("not in order"));
}

#[test]
fn a_receipt_for_more_than_was_sent_confirms_nothing() {
    let mut outbox = outbox([1, 2]);
    for taken in [3, u64::MAX] {
        outbox.confirm(
            serde_json::from_value::<Receipt>(json!({ "tick": 5, "taken": taken })).unwrap(),
        );
    }
    assert_eq!(outbox.len(), 2);
}
