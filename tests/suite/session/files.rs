use rstest::rstest;
use tickwarp::prelude::*;
use tickwarp::session::{Error, check_determinism};

use super::file_reader::resealed;
use super::town::{Order, Player, Rules, Town};
use crate::common::*;

/// It ends in a pause, with a house just built.
pub fn played() -> Player {
    let mut player = Player::with(|_| Rules { never_coasts: true, ..Rules::default() });
    player.game.set_paused(true);
    player.send([Control::Press('w'), Control::Axis('x', -4)]);
    for id in 1..4 {
        player.build(id);
        player.play_to(100 * id);
    }
    player.send([Control::Event(Order::Chat("a line that is too long to be short".into()))]);
    player.build(4);
    player
}

fn files() -> [Vec<u8>; 2] {
    let game = played().game;
    [game.save(), game.save_replay()]
}

#[test]
fn the_golden_files_are_written_alike_and_open() {
    for (name, written) in ["session-save-v1", "session-replay-v1"].into_iter().zip(files()) {
        let path = format!("golden/{name}.tickwarp");
        if std::env::var_os("ADD_GOLDEN").is_some() && !std::fs::exists(&path).unwrap() {
            std::fs::write(&path, &written).unwrap();
        }
        let (golden, mut player) = (std::fs::read(path).unwrap(), Player::new());
        player.game.load(&golden).unwrap();
        // When a game takes its digests is no part of the format, so it is the loaded one that writes.
        assert!([player.game.save(), player.game.save_replay()].contains(&golden));
        assert_eq!(
            (player.tick(), player.seen(), player.game.world().rent),
            (300, vec![1, 2, 3, 4], 600)
        );
    }
}

#[test]
fn a_bad_file_is_refused_with_its_cause_and_the_game_goes_on() {
    let mut player = played();
    player.game.warp_to(Tick::new(900), scale(9.0));
    let before = (player.game.save_replay(), player.game.status(), player.game.render_time().era());
    let mut refused = |bytes: &[u8]| {
        let watched = player.game.watch(bytes).unwrap_err();
        let loaded = player.game.load(bytes).unwrap_err();
        assert!(matches!(watched, Error::NotAReplay) || watched.to_string() == loaded.to_string());
        loaded
    };
    for file in files() {
        for bit in 0..8 * file.len() {
            let mut flipped = file.clone();
            flipped[bit / 8] ^= 1 << (bit % 8);
            assert!(matches!(
                refused(&flipped),
                Error::Damaged | Error::NotASave | Error::Cut { .. }
            ));
        }
        assert!((1..file.len()).all(|end| matches!(refused(&file[..end]), Error::Cut { .. })));
        assert!(matches!(refused(&[&file[..], b"\n"].concat()), Error::Damaged));
        let mut newer = file.clone();
        newer[16] = 2;
        assert!(refused(&resealed(newer)).to_string().contains("version 2 is newer"));
    }
    assert!(
        [&b""[..], b"{\"gold\": 7}"]
            .into_iter()
            .all(|bytes| matches!(refused(bytes), Error::NotASave))
    );
    let at_30_hz: super::town::Game = Session::new(Town::default(), ManualSource::new(), hz(30));
    assert!(refused(&at_30_hz.save_replay()).to_string().contains("30 Hz"));

    // The world's own bytes end with a flag.
    let mut foreign = files()[0].clone();
    *foreign.iter_mut().nth_back(8).unwrap() = 7;
    let error = refused(&resealed(foreign));
    assert!(matches!(&error, Error::World(own) if own.is::<postcard::Error>()), "{error}");
    assert!(matches!(player.game.watch(&files()[0]), Err(Error::NotAReplay)));
    assert_eq!(
        (player.game.save_replay(), player.game.status(), player.game.render_time().era()),
        before
    );
}

#[test]
fn a_replay_goes_on_across_a_load_and_neither_runs_a_tick() {
    let mut first = Player::slow(1);
    first.build(1);
    first.play_to(6000);
    let (mut second, now) = (Player::slow(1), first.time.now());
    second.game.load(&first.game.save_replay()).unwrap();
    assert_eq!((first.time.now(), second.time.now(), second.tick()), (now, ms(0), 6000));
    second.build(2);
    second.play_to(12_000);

    let mut viewer = Player::new();
    viewer.game.set_time_scale(scale(500.0));
    viewer.game.watch(&second.game.save_replay()).unwrap();
    assert_eq!((viewer.tick(), viewer.game.held()), (0, Tick::ZERO..=Tick::new(12_000)));
    viewer.frames(100);
    assert_eq!(
        (viewer.game.world().save(), &viewer.heard),
        (second.game.world().save(), &vec![1, 2])
    );
    assert!(viewer.game.status().paused && viewer.game.is_live());
    viewer.game.set_paused(false);
    viewer.frames(2);
    assert!(viewer.tick() > 12_000);
}

#[rstest]
fn a_new_build_gets_one_error_and_can_watch_on(
    #[values(100..130, 100..9000, 295..9000)] bug: std::ops::Range<u64>,
    #[values(false, true)] seeks: bool,
) {
    let tick = if bug.start == 100 { 120 } else { 300 };
    let mut viewer = Player::with(|_| Rules { never_coasts: true, bug, ..Rules::default() });
    viewer.game.watch(&files()[1]).unwrap();
    if seeks {
        viewer.game.seek(Tick::MAX);
    }
    let error = (0..1000).find_map(|_| viewer.try_frame(ms(16)).err()).unwrap();
    assert!(error.to_string().starts_with(&format!("the past differs at tick {tick}")), "{error}");
    assert!(error.to_string().contains("other rules") && viewer.game.status().paused);
    viewer.game.set_paused(tick == 300);
    viewer.frames(400);
    assert_eq!((viewer.tick(), viewer.seen().len()), (300, 4));
}

#[test]
fn a_save_that_leaves_something_out_is_found_by_a_seek_and_by_the_check() {
    #[derive(Default)]
    struct Forgetful(u64, u64);

    impl InputHandler<Control<()>> for Forgetful {
        fn handle(&mut self, _: Input<Control<()>>, _: &mut Step) {}
    }

    impl FixedStepper for Forgetful {
        fn step(&mut self, _: &mut Step) {
            *self = Self(self.0 + self.1, self.1 + 1);
        }
    }

    impl Save for Forgetful {
        fn save(&self) -> Vec<u8> {
            self.0.to_le_bytes().into()
        }

        fn load(&self, bytes: &[u8]) -> Result<Self, Box<dyn std::error::Error + Send + Sync>> {
            Ok(Self(u64::from_le_bytes(bytes.try_into()?), 0))
        }
    }

    let mut session = Session::new(Forgetful::default(), ManualSource::new(), hz(60));
    (0..400).for_each(|_| session.step());
    session.advance().unwrap();
    let found = check_determinism(&Forgetful::default(), &session.save_replay()).unwrap_err();
    assert!(found.to_string().contains("save and load"), "{found}");
    session.seek(Tick::new(390));
    assert!(session.advance().unwrap_err().to_string().contains("`Save` probably leaves out"));
}

#[test]
fn the_check_takes_a_replay_that_starts_late_in_an_open_tick() {
    let mut player = Player::new();
    player.game.load(&files()[0]).unwrap();
    player.build(5);
    player.play_to(2000);
    let replay = player.game.save_replay();
    check_determinism(&Town::default(), &replay).unwrap();

    let coasts_past_its_bug =
        Town { rules: Rules { bug: 700..9000, ..Rules::default() }, ..Town::default() };
    let found = check_determinism(&coasts_past_its_bug, &replay);
    assert!(
        matches!(found, Err(Error::NotDeterministic(found)) if (701..704).contains(&found.tick().get()))
    );
}

#[test]
fn the_replay_of_a_panic_panics_too_and_a_seek_mends_the_game() {
    let mut player = played();
    player.play_to(500);
    player.send([Control::Event(Order::Crash)]);
    player.game.set_paused(false);
    assert_eq!(panic_of(|| player.frames(9)), "boom");
    assert!(matches!(player.game.advance(), Err(Error::Panicked { .. })));

    let (save, replay) = (player.game.save(), player.game.save_replay());
    for open in [super::town::Game::load, super::town::Game::watch] {
        let mut other = Player::new();
        open(&mut other.game, &replay).unwrap();
        assert_eq!(panic_of(|| other.play_to(600)), "boom");
    }
    player.seek(500);
    player.play_to(600);
    player.game.load(&save).unwrap();
    player.play_to(600);
    assert_eq!(player.seen().len(), 4);
}
