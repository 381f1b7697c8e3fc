use std::cell::Cell;

use rstest::rstest;
use tickwarp::prelude::*;

use crate::common::*;

type Sounds = Cues<&'static str>;

fn continued(from: &Sounds, raised: &[(u64, &'static str)]) -> Sounds {
    let mut cues = from.clone();
    raised.iter().for_each(|(tick, sound)| cues.raise(at(*tick), sound));
    cues
}

fn heard(reader: &mut CueReader<&'static str>, cues: &Sounds, tick: u64) -> Vec<&'static str> {
    reader.read(cues, instant(tick, 0.0)).collect()
}

#[test]
fn each_reader_gets_each_cue_when_the_picture_reaches_it() {
    let cues = continued(&Cues::new(), &[(3, "step"), (3, "step"), (4, "shot")]);
    let (mut speaker, mut rumble) = (CueReader::new(), CueReader::default());
    assert_eq!(speaker.read(&cues, instant(3, 0.99)).count(), 0);
    assert_eq!(heard(&mut speaker, &cues, 4), ["step", "step"]);
    assert_eq!(heard(&mut speaker, &cues, 9), ["shot"]);
    assert_eq!(rumble.read(&cues, instant(9, 0.0)).next(), Some("step"));
    assert_eq!(heard(&mut rumble, &cues, 9), ["step", "shot"]);
}

#[rstest]
#[case::added_before(&[(2, "kick"), (3, "punch")], 0, &["kick"])]
#[case::added_in_the_tick(&[(3, "kick"), (3, "punch"), (3, "punch")], 0, &["kick", "punch"])]
#[case::replaced(&[(3, "kick")], 0, &["kick"])]
#[case::moved(&[(4, "punch")], 0, &["punch"])]
#[case::moved_later_within_tolerance(&[(4, "punch")], 1, &[])]
#[case::moved_earlier_within_tolerance(&[(2, "punch")], 1, &[])]
#[case::moved_too_far(&[(5, "punch")], 1, &["punch"])]
fn a_correction_gives_only_what_is_new(
    #[case] corrected: &[(u64, &'static str)],
    #[case] tolerance: u64,
    #[case] late: &[&str],
) {
    let saved = continued(&Cues::new(), &[(0, "bell")]);
    let mut reader = CueReader::with_tolerance(Ticks::new(tolerance));
    assert_eq!(heard(&mut reader, &continued(&saved, &[(3, "punch")]), 6), ["bell", "punch"]);
    assert_eq!(heard(&mut reader, &continued(&saved, corrected), 7), late);
}

#[test]
fn a_cue_that_one_correction_removes_and_another_restores_is_given_once() {
    let (saved, mut reader) = (Cues::new(), CueReader::new());
    let takes = [&[(3, "punch")][..], &[], &[(3, "punch")]];
    assert_eq!(takes.map(|take| heard(&mut reader, &continued(&saved, take), 6).len()), [1, 0, 0]);
}

#[test]
fn a_reader_that_outlives_its_clock_gives_the_new_games_first_cues() {
    let mut reader = CueReader::new();
    for _ in 0..2 {
        let (mut clock, mut cues) = (clock(60), Cues::new());
        clock.advance_by(ms(60), &mut step_fn(|step| cues.raise(step.now(), "go")));
        assert_eq!(reader.read(&cues, clock.render_time()).count(), 2);
    }
}

#[rstest]
fn a_step_that_halts_is_heard_in_the_pause_after_it(
    #[values(60, 10, 240)] rate: u32,
    #[values(1.0, 1000.0)] speed: f64,
) {
    let (mut clock, mut cues, mut reader) = (warped(60, speed), Cues::new(), CueReader::new());
    let mut world = step_fn(|step| {
        step.at_rate(hz(rate), |inner| {
            if inner.now().as_secs_f64() == 0.5 {
                cues.raise(inner.now(), "game over");
                inner.halt();
            }
        });
    });
    while !clock.advance_by(ms(7), &mut world).halted {}
    clock.set_paused(true);
    clock.advance_by(ms(7), &mut world);
    assert!(reader.read(&cues, clock.render_time()).eq(["game over"]));
}

#[rstest]
fn rare_cues_are_heard_at_any_warp(#[values(1e3, 1e5, 1e7)] speed: f64) {
    struct Bells(Cues<u64>);

    impl FixedStepper for Bells {
        fn step(&mut self, step: &mut Step) {
            if step.tick().get() % 50_000 == 0 {
                self.0.raise(step.now(), step.tick().get() / 50_000);
            }
        }

        fn coast(&mut self, from: SimTime, limit: Ticks) -> Ticks {
            limit.min(from.tick().until(Tick::new(from.tick().get().next_multiple_of(50_000))))
        }
    }

    let (mut clock, mut bells) = (warped(60, speed), Bells(Cues::new()));
    let (mut reader, mut heard) = (CueReader::new(), Vec::new());
    clock.pause_at(Tick::new(1_000_000)).unwrap();
    while !clock.is_paused() {
        clock.advance_by(ms(16), &mut bells);
        heard.extend(reader.read(&bells.0, clock.render_time()));
    }
    assert_eq!((heard, reader.missed()), ((0..20).collect(), 0));
}

#[test]
fn a_busy_world_keeps_only_ten_seconds_and_a_late_reader_gives_no_old_cue() {
    let (mut clock, mut cues) = (clock(60), Cues::new());
    clock.run_ticks(Ticks::new(6000), &mut step_fn(|step| cues.raise(step.now(), ())));
    assert_eq!(format!("{cues:?}").matches(" at ").count(), 602);

    (0..200).for_each(|_| _ = clock.advance_by(ms(100), &mut Stepping));
    assert_eq!(CueReader::new().read(&cues, clock.render_time()).count(), 0);
}

#[rstest]
fn a_new_era_passes_over_the_cues_up_to_its_start_and_none_after(
    #[values(false, true)] has_read: bool,
    #[values(0, 2)] delay: u64,
) {
    let raised = [(0, "forgotten"), (1, "old"), (3, "last"), (4, "first"), (5, "new")];
    let cues = continued(&Cues::with_limits(ms(9000), 4), &raised);
    let (mut clock, mut reader) = (clock(60), CueReader::new());
    if has_read {
        heard(&mut reader, &cues, 9);
    }
    for _ in 0..2 {
        clock.restore(Tick::new(4));
        let mut given = Vec::new();
        for _ in 0..2 {
            clock.run_ticks(Ticks::new(3), &mut Stepping);
            given.extend(reader.read(&cues, clock.render_time().delayed(Ticks::new(delay))));
        }
        assert_eq!((given, reader.missed()), (vec!["first", "new"], 0));
    }
}

#[test]
fn a_new_game_keeps_its_first_sounds_though_the_last_game_had_the_same() {
    let (mut clock, mut reader) = (clock(60), CueReader::new());
    for _ in 0..3 {
        let mut cues = Cues::new();
        clock.run_ticks(Ticks::new(4), &mut step_fn(|step| cues.raise(step.now(), "step")));
        assert_eq!(reader.read(&cues, clock.render_time()).count(), 3);
        clock.reset();
    }
}

#[test]
fn cues_past_a_limit_are_counted_as_missed() {
    let raised = [(0, "a"), (1, "b"), (58, "c"), (59, "d")];
    for (max_age, max_count, given) in [(2000, 3, 3), (500, 9, 2), (2000, 0, 0), (0, 9, 1)] {
        let (cues, mut reader) =
            (continued(&Cues::with_limits(ms(max_age), max_count), &raised), CueReader::new());
        assert_eq!(
            (heard(&mut reader, &cues, 60).len(), reader.missed()),
            (given, 4 - given as u64)
        );
    }
}

#[test]
fn a_cue_of_a_slower_system_holds_up_no_other() {
    let (mut cues, mut reader) = (Cues::new(), CueReader::new());
    cues.raise(SimTime::new(Tick::ZERO, hz(10)), "thought");
    cues.raise(at(1), "step");
    assert_eq!(
        [2, 5, 6].map(|tick| heard(&mut reader, &cues, tick)),
        [vec!["step"], vec![], vec!["thought"]]
    );
}

#[rstest]
fn an_alarm_is_heard_if_the_frame_that_halted_shows_it(#[values(false, true)] pauses: bool) {
    let (mut clock, mut cues, mut reader) = (warped(60, 1e5), Cues::new(), CueReader::new());
    let mut given = Vec::new();
    for _ in 0..3 {
        let mut ring = |slow: &mut Step| {
            if slow.tick().get() == 9 {
                cues.raise(slow.outer_now(), "alarm");
                slow.halt();
            }
        };
        if clock.advance_by(ms(16), &mut step_fn(|step| step.at_rate(hz(10), &mut ring))).halted {
            clock.show_latest();
            clock.set_paused(pauses);
        }
        given.push(reader.read(&cues, clock.render_time()).count());
    }
    assert_eq!(given, [1, 0, 0]);
}

#[test]
fn cues_are_no_part_of_the_state() {
    use std::hash::BuildHasher;

    let (quiet, loud) = (Cues::new(), continued(&Cues::new(), &[(1, "bang")]));
    let hasher = std::hash::RandomState::new();
    assert!(quiet == loud && hasher.hash_one(&quiet) == hasher.hash_one(&loud));
    #[cfg(feature = "serde")]
    assert_eq!(serde_json::json!(quiet), serde_json::json!(loud));
}

/// A cue that counts how often it is compared.
#[derive(Clone)]
struct Counted<'a>(&'a Cell<u32>, u32);

impl PartialEq for Counted<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.0.set(self.0.get() + 1);
        self.1 == other.1
    }
}

#[rstest]
#[case::all_changed(|index, count| count + index, 1.0)]
#[case::none_changed(|index, _| index, 0.0)]
#[case::first_half_changed(|index, count| if index < count / 2 { count + index } else { index }, 0.5)]
#[case::reversed(|index, count| count - 1 - index, 0.0)]
fn a_rollback_of_a_crowded_tick_takes_a_bounded_search_for_each_cue(
    #[case] corrected: fn(u32, u32) -> u32,
    #[case] share_new: f64,
) {
    let (count, comparisons, mut reader) = (10_000, Cell::new(0), CueReader::new());
    let mut read = |value: fn(u32, u32) -> u32| {
        let mut cues = Cues::with_limits(ms(1000), count);
        (0..count).for_each(|index| cues.raise(at(0), Counted(&comparisons, value(index, count))));
        reader.read(&cues, instant(1, 0.0)).count() as f64 / f64::from(count)
    };
    assert_eq!([read(|index, _| index), read(corrected)], [1.0, share_new]);
    assert!(comparisons.get() <= 5000 * count);
}

#[test]
fn a_read_does_not_look_at_the_cues_that_it_gave_before() {
    let (comparisons, mut cues, mut reader) = (Cell::new(0), Cues::new(), CueReader::new());
    for tick in 0..500 {
        let mut predicted = cues.clone();
        predicted.raise(at(tick), Counted(&comparisons, 0));
        cues.raise(at(tick), Counted(&comparisons, 0));
        let given =
            [&predicted, &cues].map(|cues| reader.read(cues, instant(tick + 1, 0.0)).count());
        assert_eq!(given, [1, 0]);
    }
    assert_eq!(comparisons.get(), 500);
}
