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
fn a_restart_passes_over_the_past_and_forgets_what_was_given() {
    let (cues, mut reader) = (continued(&Cues::new(), &[(1, "old"), (5, "new")]), CueReader::new());
    heard(&mut reader, &cues, 9);
    reader.restart(&cues, instant(4, 0.0));
    assert_eq!((heard(&mut reader, &cues, 9), reader.missed()), (vec!["new"], 0));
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
    let mut reader = CueReader::new();
    let after_a_coast = heard(&mut reader, &continued(&Cues::new(), &raised), 100_000);
    assert_eq!((after_a_coast.len(), reader.missed()), (0, 4));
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

#[test]
fn cues_are_no_part_of_the_state() {
    use std::hash::BuildHasher;

    let (quiet, loud) = (Cues::new(), continued(&Cues::new(), &[(1, "bang")]));
    let hasher = std::hash::RandomState::new();
    assert!(quiet == loud && hasher.hash_one(&quiet) == hasher.hash_one(&loud));
    #[cfg(feature = "serde")]
    assert_eq!(serde_json::json!(quiet), serde_json::json!(loud));
}

#[test]
fn a_read_does_not_look_at_the_cues_that_it_gave_before() {
    #[derive(Clone)]
    struct Counted<'a>(&'a Cell<u32>);

    impl PartialEq for Counted<'_> {
        fn eq(&self, _: &Self) -> bool {
            self.0.set(self.0.get() + 1);
            true
        }
    }

    let (comparisons, mut cues, mut reader) = (Cell::new(0), Cues::new(), CueReader::new());
    for tick in 0..500 {
        let mut predicted = cues.clone();
        predicted.raise(at(tick), Counted(&comparisons));
        cues.raise(at(tick), Counted(&comparisons));
        let given =
            [&predicted, &cues].map(|cues| reader.read(cues, instant(tick + 1, 0.0)).count());
        assert_eq!(given, [1, 0]);
    }
    assert_eq!(comparisons.get(), 500);
}
