use std::time::Duration;

use tickwarp::testing::MockLink;

use crate::common::*;

/// The fates of a packet in each millisecond of 100 s.
fn fates(link: &MockLink) -> Vec<Option<Duration>> {
    (0..100_000).map(|sent| link.delay(ms(sent))).collect()
}

#[test]
fn the_seed_decides_every_delay() {
    let link = |seed| MockLink::steady(ms(20), seed).jittery(ms(5)).bursty(ms(200)).lossy(0.1);
    assert_eq!(fates(&link(1)), fates(&link(1)));
    assert_ne!(fates(&link(1)), fates(&link(2)));
}

#[test]
fn jitter_has_its_mean_and_a_long_tail() {
    let delays: Vec<_> =
        fates(&MockLink::steady(ms(20), 1).jittery(ms(5))).into_iter().flatten().collect();
    assert!((delays.iter().sum::<Duration>() / 100_000).abs_diff(ms(25)) < ms(1) / 10);
    assert!(delays.iter().min() >= Some(&ms(20)) && delays.iter().max() > Some(&ms(60)));
}

#[test]
fn a_burst_delivers_all_that_it_held_at_once() {
    let link = MockLink::steady(ms(20), 1).bursty(ms(200));
    let mut ends: Vec<_> = (0..100_000)
        .filter_map(|sent| {
            link.delay(ms(sent)).filter(|delay| *delay > ms(20)).map(|delay| ms(sent) + delay)
        })
        .collect();
    ends.dedup();
    assert!((23..=25).contains(&ends.len()), "{}", ends.len());
    assert!(fates(&link).into_iter().max() <= Some(Some(ms(220))));
}

#[test]
fn losses_and_outages_take_their_share() {
    let lost = |link: MockLink| fates(&link).iter().filter(|fate| fate.is_none()).count();
    let steady = || MockLink::steady(ms(20), 1);
    assert!((9_000..11_000).contains(&lost(steady().lossy(0.1))));
    assert_eq!(lost(steady().outage(ms(500)..ms(700))), 200);
    assert_eq!([0.0, f64::NAN, 1.0].map(|share| lost(steady().lossy(share))), [0, 0, 100_000]);
}

#[test]
fn packets_arrive_when_their_delays_say_and_some_twice() {
    let mut link = MockLink::steady(ms(20), 1).jittery(ms(5)).lossy(0.1).repeating(0.25).carrying();
    (0..10_000).for_each(|sent| link.send(ms(sent), sent));
    let mut arrivals = vec![Vec::new(); 10_000];
    for now in (0..10_500).map(ms) {
        link.receive(now).for_each(|sent| arrivals[sent as usize].push(now));
    }
    for (sent, times) in (0..).map(ms).zip(&arrivals) {
        let due = link.delay(sent).map(|delay| (sent + delay).as_nanos().div_ceil(1_000_000));
        assert_eq!(times.first().map(Duration::as_millis), due);
    }
    let count = |copies| arrivals.iter().filter(|times| times.len() == copies).count() as f64;
    assert!((count(2) / (count(1) + count(2)) - 0.25).abs() < 0.02);
}
