use std::time::Duration;

use tickwarp::testing::*;

use crate::common::*;

#[test]
fn jitter_is_seeded_and_never_adds_up() {
    let take = |seed| frames::jittered(50, seed).take(5000).collect::<Vec<_>>();
    assert!(take(1) == take(1) && take(1) != take(2));
    assert!(take(1).iter().all(|frame| frame.abs_diff(ms(20)) <= ms(5)));
    assert!(take(1).iter().sum::<Duration>().abs_diff(ms(100_000)) <= ms(5));
}

#[test]
fn hitches_are_rare_and_the_background_comes_once() {
    assert!(
        (60..140)
            .contains(&frames::hitching(60, 1).take(5000).filter(|frame| *frame > ms(30)).count())
    );
    let long: Vec<_> = frames::backgrounded(60, 1)
        .take(5000)
        .enumerate()
        .filter(|frame| frame.1 > ms(30))
        .collect();
    assert!(matches!(long[..], [(1..100, frame)] if frame == ms(60_000)));
    assert_eq!(frames::steady(0).next(), None);
}

#[rstest::rstest]
fn steady_frames_run_equal_ticks(#[values(24, 30, 60, 144)] fps: u32, #[values(1, 3)] each: u32) {
    let mut clock = clock(fps * each);
    for delta in frames::steady(fps).take(500) {
        assert_eq!(clock.advance_by(delta, &mut Stepping).ran().get(), u64::from(each));
    }
}
