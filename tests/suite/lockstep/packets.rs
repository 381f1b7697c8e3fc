//! Packets are untrusted.

use super::common::*;
use super::packet_reader::{TO_A_GUEST, TO_THE_HOST, play_with_changed_packets, sealed};

#[test]
fn a_damaged_packet_is_refused_and_does_no_harm() {
    let mut room = Room::with_ann(Machine::default());
    let (up, down) = (room.visitor(ANN).up.last.clone(), room.visitor(ANN).down.last.clone());
    let damaged = |packet: Vec<u8>| {
        (0..8 * packet.len()).flat_map(move |bit| {
            let mut flipped = packet.clone();
            flipped[bit / 8] ^= 1 << (bit % 8);
            [flipped, packet[..bit / 8].to_vec()]
        })
    };
    for packet in damaged(up.clone()).chain([down.clone()]) {
        assert!(matches!(room.host.receive(ANN, &packet), Err(Error::Damaged)));
    }
    for packet in damaged(down).chain([up]) {
        assert!(matches!(room.visitor(ANN).guest.receive(&packet), Err(Error::Damaged)));
    }
    assert!(matches!(room.host.receive(ANN, &[1; 1201]), Err(Error::TooLarge { .. })));
    room.assert_in_sync();
    assert_eq!(room.counts(ANN), (1, 0));
}

#[test]
fn a_packet_that_claims_a_far_tick_and_then_an_outage_do_no_harm() {
    let mut room = Room::with_ann(Machine::default());
    let tick = room.tick();
    let packet = room.visitor(ANN).down.last.clone();
    let near = |tick: u64| postcard::to_stdvec(&(tick, hz(60))).unwrap();
    let (place, old) = (tick - 2..=tick)
        .find_map(|tick| {
            let old = near(tick);
            Some((packet.windows(old.len()).position(|bytes| bytes == old)?, old))
        })
        .unwrap();
    let mut body = packet[..packet.len() - 4].to_vec();
    body.splice(place..place + old.len(), near(1_000_000));
    room.visitor(ANN).guest.receive(&sealed(&body, TO_A_GUEST)).unwrap();
    room.cut(ANN, true);
    room.run(ms(300));
    room.build(OWN, [1]);
    room.run(ms(2000));
    room.cut(ANN, false);
    room.assert_in_sync();
    assert_eq!(room.counts(ANN), (1, 0));
}

#[test]
fn one_players_packets_do_nothing_as_anothers() {
    let mut room = Room::with_ann(Machine::default());
    room.join(BO, 0.0);
    room.build(ANN, [1]);
    room.run(FRAME);
    let packet = room.visitor(ANN).up.last.clone();
    room.host.receive(BO, &packet).unwrap();
    assert!(matches!(
        room.host.receive(OWN, &packet),
        Err(Error::NotConnected { is_own: true, .. })
    ));
    room.assert_in_sync();
    assert_eq!(
        (room.houses_of(ANN), room.houses_of(BO), room.counts(BO)),
        (vec![1], vec![], (1, 0))
    );
}

#[test]
fn a_guest_of_another_version_says_so_and_stops_asking() {
    let mut room = Room::new(Machine::default());
    room.call(ANN, 0.0);
    room.cut(ANN, true);
    let refusal = room.host.receive(ANN, &sealed(&[2, 9, 9], TO_THE_HOST));
    assert!(matches!(refusal, Err(Error::OtherProtocol { found: 2, own: 1, .. })));
    room.run(ms(100));
    assert_eq!(room.visitor(ANN).down.last.first(), Some(&1), "the host names its own");

    assert!(room.visitor(ANN).guest.receive(&sealed(&[2], TO_A_GUEST)).is_err());
    let sent = room.visitor(ANN).up.bytes;
    room.run(ms(1000));
    let visitor = room.visitor(ANN);
    assert_eq!((visitor.guest.status().phase, visitor.up.bytes), (Phase::OtherProtocol, sent));
}

#[test]
fn a_flood_of_actions_holds_up_no_other_player() {
    let mut room = Room::with_ann(Machine::default());
    room.join(BO, 0.0);
    for house in 0..20 {
        while room.act(BO, Order::Say(vec![0; 1000])).is_ok() {}
        room.build(ANN, [house]);
        assert!(room.run_until(ms(250), |room| room.heard_by(ANN).contains(&house)).is_some());
    }
    assert!(room.village().words > 300_000 && room.speed(1000) > 0.95);
}

#[test]
fn no_change_to_a_packet_panics_or_takes_much_memory() {
    let numbers = [0, 1, 127, 1 << 20, u32::MAX.into(), 1 << 63, u64::MAX - 1, u64::MAX];
    let numbers = numbers.map(|number: u64| postcard::to_stdvec(&number).unwrap());
    let mut accepted = 0;
    for seed in 0..400 {
        let (mut dice, mut script) = (fastrand::Rng::with_seed(seed), Vec::new());
        for _ in 0..300 {
            let place = if dice.u64(..=seed % 20) == 0 { dice.u8(1..60) } else { 255 };
            let number = dice.choice(&numbers).unwrap();
            script.extend([place, number.len() as u8].iter().chain(number));
        }
        let heap = allocation_counter::measure(|| accepted += play_with_changed_packets(&script));
        assert!(heap.bytes_max < 4 << 20, "{} bytes with seed {seed}", heap.bytes_max);
    }
    assert!(accepted > 1000, "{accepted}");
}
