use clap::Parser;
use tickwarp::testing::{DeterminismCheck, frames};
use tickwarp::{ManualSource, Recording, SimulationClock, Tick, Ticks};

use crate::game::state::Command;
use crate::game::{self, RATE};
use crate::outcome::Outcome;
use crate::player::Player;
use crate::session::Session;
use crate::tape::Tape;
use crate::{Args, scrub};

/// Seed 7 after 3,600 ticks, in debug and release and on every target.
const GOLDEN: u64 = 0xec09_d3fd_ceb8_d495;

fn play(flags: &str) -> anyhow::Result<Outcome> {
    Ok(crate::play(&Args::try_parse_from(format!("arena {flags}").split_whitespace())?)?.1)
}

fn recording() -> Recording<Command> {
    play("--seed 7 --ticks 3600 --record unwritten.json").unwrap().recording.unwrap()
}

#[test]
fn one_seed_gives_one_digest() {
    for delivery in ["", "--fps 144", "--fps 3 --warp 0.5", "--warp 1e9"] {
        for save in ["", "--save-at 0", "--save-at 1234", "--save-at 3600"] {
            let outcome = play(&format!("--seed 7 --ticks 3600 {delivery} {save}")).unwrap();
            assert_eq!((outcome.now.tick().get(), outcome.digest()), (3600, GOLDEN));
        }
    }
}

#[test]
fn another_seed_gives_another_digest() {
    assert_ne!(play("--seed 8 --ticks 3600").unwrap().digest(), GOLDEN);
}

#[test]
fn every_feature_comes_into_play() {
    let outcome = play("--seed 7 --ticks 7200 --warp 100").unwrap();
    let tally = outcome.game.resources().tally;
    let counts = [
        tally.shots,
        tally.kills,
        tally.overheats,
        tally.crates,
        tally.artifacts,
        tally.expired,
        tally.slow_motions,
    ];
    assert!(!counts.contains(&0), "{outcome}");
    assert!(!outcome.to_string().contains("(0 coasted)"), "{outcome}");
}

#[test]
fn the_title_screen_leaves_no_trace() {
    let mut clock = SimulationClock::new(ManualSource::new(), RATE);
    let mut player = Player::bot(7, clock.time()).unwrap();
    clock.run_ticks(Ticks::new(3600), &mut player);
    assert_eq!(game::digest(player.game(), clock.time()), GOLDEN);
}

#[test]
fn a_replay_gives_the_same_digest() {
    let mut session = Session::new(7, Tick::new(3600));
    session.replay = Some(recording());
    session.frames = frames::hitching(90, 1).take(500).collect();
    session.save_at = Some(Tick::new(2000));
    assert_eq!(session.play().unwrap().digest(), GOLDEN);
}

#[test]
fn seeks_end_on_the_state_of_plain_play() {
    for ticks in [&[0][..], &[3600], &[3600, 1, 1234], &[2000, 1999, 1998], &[50, 3599, 0]] {
        let sought = scrub::visit(Tape { seed: 7, recording: recording() }, ticks).unwrap();
        let plain = play(&format!("--seed 7 --ticks {}", ticks[ticks.len() - 1])).unwrap();
        assert_eq!(sought.digest(), plain.digest());
    }
}

#[test]
fn a_seek_past_the_recording_is_refused() {
    let error = scrub::visit(Tape { seed: 7, recording: recording() }, &[5, 3601]).err().unwrap();
    assert_eq!(error.to_string(), "--seek 3601 is after the recording's last tick, 3600");
}

#[test]
fn an_altered_replay_stops_at_the_first_digest_that_differs() {
    let json =
        serde_json::to_string(&recording()).unwrap().replace("{\"Gun\":true}", "{\"Gun\":false}");
    let mut session = Session::new(7, Tick::new(3600));
    session.replay = Some(serde_json::from_str(&json).unwrap());
    assert_eq!(
        session.play().err().unwrap().to_string(),
        "the replay differs from the recording at tick 60"
    );
}

#[test]
fn bad_flags_are_refused_at_once() {
    let cases = [
        ("--warp 0", "holds time still"),
        ("--warp -1", "negative"),
        ("--warp 1e-9", "past the limit"),
        ("--fps 0", "--fps 0 is not from"),
        ("--ticks 10 --save-at 11", "after the last tick"),
        ("--ticks 100000001", "past the limit"),
        ("--seek 5", "--replay"),
        ("--replay no-such-file.json", "no-such-file.json"),
    ];
    for (flags, expected) in cases {
        let message = format!("{:#}", play(flags).err().unwrap());
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn the_world_is_deterministic() {
    let clock = SimulationClock::new(ManualSource::new(), RATE);
    let reload = |saved: &Player| {
        let mut other = Player::bot(0, clock.time()).unwrap();
        other.load(&saved.save(clock.save()).unwrap()).unwrap();
        other
    };
    let new_world = || Player::bot(7, clock.time()).unwrap();
    DeterminismCheck::new(RATE, Ticks::new(2400), new_world, |player, now| {
        game::digest(player.game(), now)
    })
    .round_trip(reload)
    .run()
    .unwrap();
}
