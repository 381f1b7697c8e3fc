use std::fs;
use std::time::Duration;

use tickwarp::input::Control::{Press, Release};
use tickwarp::prelude::*;
use tickwarp::session::check_determinism;

use crate::files;
use crate::game::{self, Button, Cue, Game, Look, Pose, RATE, View, aim_at};
use crate::picture::for_each_thing;

const TICK: Duration = Duration::from_millis(20);

/// A session on manual time.
struct Player {
    time: ManualSource,
    session: Session<Game, Button, (), ManualSource>,
    rewind: Option<TimeScale>,
}

impl Player {
    /// With the hero at rest on the ground.
    fn new() -> Self {
        let time = ManualSource::new();
        let mut player = Self {
            session: Session::new(game::new_game(), time.clone(), RATE),
            time,
            rewind: None,
        };
        player.play(&[], 25);
        player
    }

    /// As in the game's own loop.
    fn frame(&mut self, delta: Duration) -> (PresentationInstant, &View) {
        self.time.advance(delta);
        match self.rewind {
            Some(speed) => self.session.rewind(speed),
            None => self.session.branch(),
        }
        self.session.advance().unwrap();
        (self.session.render_time(), self.session.world().view())
    }

    /// Sends `commands`, and returns the hero's place in each of `frames` that last a tick.
    fn play(&mut self, commands: &[Control<Button>], frames: u32) -> Vec<[f32; 2]> {
        commands.iter().for_each(|command| self.session.input(*command).unwrap());
        (0..frames).map(|_| latest_place(self.frame(TICK).1)).collect()
    }
}

fn latest_place(view: &View) -> [f32; 2] {
    let pose = view.get::<Interpolated<Pose>>(view.resources().hero).unwrap();
    pose.get(SimTime::new(Tick::ZERO, RATE)).place.into()
}

fn highest(places: &[[f32; 2]]) -> f32 {
    places.iter().map(|place| place[1]).fold(f32::MIN, f32::max)
}

#[test]
fn the_world_is_deterministic() {
    let (mut player, mut rng) = (Player::new(), fastrand::Rng::with_seed(1));
    for _ in 0..600 {
        let button = [Button::Right, Button::Right, Button::Jump, Button::Fire, Button::SlowMotion]
            [rng.usize(..5)];
        let commands =
            [Press(button), Release(button), aim_at(Angle::from_radians(rng.f64() - 0.2))];
        player.play(&[commands[rng.usize(..3)]], 1);
    }
    let lanterns = |game: &Game| {
        game.world().query::<&Look>().iter().filter(|look| **look == Look::Lantern).count()
    };
    assert!(lanterns(player.session.world()) < lanterns(&game::new_game()));
    check_determinism(&game::new_game(), &player.session.save_replay()).unwrap();
}

#[test]
fn a_press_just_before_landing_jumps() {
    let tap = [Release(Button::Jump), Press(Button::Jump)];
    let flight = Player::new().play(&tap, 60);
    let landing = flight.iter().rposition(|place| place[1] > flight[59][1] + 0.01).unwrap() as u32;
    let jumps_again = |early: u32| {
        let mut player = Player::new();
        player.play(&tap, landing - early);
        highest(&player.play(&tap, 30)[15..]) > flight[59][1] + 2.0
    };
    assert_eq!([jumps_again(3), jumps_again(10)], [true, false]);
}

#[test]
fn a_press_just_after_a_ledge_jumps() {
    // Over the crates, and on to the first pit.
    let run_up = |player: &mut Player| {
        player.play(&[Press(Button::Right)], 32);
        player.play(&[Press(Button::Jump)], 30);
        player.play(&[Release(Button::Jump), Release(Button::Right)], 40);
    };
    let mut scout = Player::new();
    run_up(&mut scout);
    let path = scout.play(&[Press(Button::Right)], 60);
    let ledge = path.iter().position(|place| place[1] < path[0][1] - 0.05).unwrap() as u32;
    let jumps = |late: u32| {
        let mut player = Player::new();
        run_up(&mut player);
        player.play(&[Press(Button::Right)], ledge + late);
        let leap = player.play(&[Press(Button::Jump)], 2);
        leap[1][1] > leap[0][1]
    };
    assert_eq!([jumps(2), jumps(7)], [true, false]);
}

#[test]
fn the_gun_keeps_its_rate_and_each_shot_is_drawn_to_its_wall() {
    let (mut player, mut reader) = (Player::new(), CueReader::new());
    player.play(&[aim_at(Angle::from_degrees(180.0)), Press(Button::Fire)], 0);
    let (mut sparks, mut nearest) = (0, f32::MAX);
    for frame in 0..3500 {
        if frame == 3000 {
            player.play(&[Release(Button::Fire)], 0);
        }
        let (at, view) = player.frame(Duration::from_millis(2));
        let before = sparks;
        for cue in reader.read(&view.resources().cues, at) {
            assert!(
                matches!(cue, Cue::Spark { place, .. } if nearest - place.x < 0.1),
                "{cue:?}, {nearest}"
            );
            sparks += 1;
        }
        if sparks > before {
            nearest = f32::MAX;
        }
        view.for_each_visible::<&Interpolated<Pose>>(at, |_, pose| {
            nearest = nearest.min(pose.sample(at).place.x)
        });
    }
    assert_eq!(sparks, 6 * 72);
}

#[test]
fn shots_leave_evenly_in_time_and_space() {
    for (is_slow, frame) in [(false, 1), (true, 4)] {
        let mut player = Player::new();
        player.play(
            &[if is_slow { Press(Button::SlowMotion) } else { Release(Button::SlowMotion) }],
            2,
        );
        // Smoothing must first get used to short frames.
        (0..200).for_each(|_| _ = player.frame(Duration::from_millis(frame)));
        player.play(&[aim_at(Angle::from_degrees(90.0)), Press(Button::Fire)], 0);
        let (mut leaving, mut shots) = (Vec::new(), Vec::new());
        for number in 0..110 {
            let ((at, view), before) = (player.frame(Duration::from_millis(frame)), shots.len());
            shots.clear();
            for_each_thing(view, at, |look, pose| {
                shots.extend((look == Look::Shot).then_some(pose.place.y));
            });
            leaving.extend((shots.len() > before).then_some(number));
        }
        shots.sort_by(f32::total_cmp);
        assert!(
            shots.len() > 4
                && shots.windows(2).all(|pair| (pair[1] - pair[0] - 0.625).abs() < 0.01),
            "{shots:?}"
        );
        assert!(leaving.windows(2).all(|pair| matches!(pair[1] - pair[0], 13 | 14)), "{leaving:?}");
    }
}

#[test]
fn a_rewind_moves_evenly_at_any_speed() {
    for speed in [0.25, 1.0, 2.0] {
        let mut player = Player::new();
        player.play(&[Press(Button::Right)], 25);
        player.rewind = Some(TimeScale::of(speed));
        let hero_x = |_| {
            let (at, view) = player.frame(Duration::from_millis(7));
            view.get::<Interpolated<Pose>>(view.resources().hero).unwrap().sample(at).place.x
        };
        let places: Vec<_> = (0..20).map(hero_x).collect();
        let is_even =
            |pair: &[f32]| (f64::from(pair[0] - pair[1]) / (9.0 * 0.007 * speed) - 1.0).abs() < 0.1;
        assert!(places.windows(2).all(is_even), "{places:?}");
    }
}

#[test]
fn a_rewind_goes_back_along_the_path_and_lets_go_of_old_keys() {
    let mut player = Player::new();
    let path = player.play(&[Press(Button::Right), Press(Button::Jump), Press(Button::Fire)], 60);
    player.rewind = Some(TimeScale::of(2.0));
    let back = player.play(&[Release(Button::Right)], 20);
    let ticks: Vec<_> =
        back.iter().map(|place| path.iter().position(|old| old == place).unwrap()).collect();
    assert!(ticks.is_sorted_by(|a, b| a > b) && ticks[19].abs_diff(19) <= 1, "{ticks:?}");

    player.rewind = None;
    let onwards = player.play(&[], 60);
    assert!((onwards[59][0] - onwards[30][0]).abs() < 0.01);
}

#[test]
fn a_save_plays_on_alike_and_a_damaged_one_changes_nothing() {
    let (mut player, file) = (Player::new(), tempfile::NamedTempFile::new().unwrap());
    player.play(&[Press(Button::Right), Press(Button::Fire)], 45);
    assert_eq!(files::save(&player.session, file.path()), "Saved");
    let first = player.play(&[], 100);
    assert_eq!(files::load(&mut player.session, file.path()), "Loaded");
    assert_eq!(player.play(&[], 90), first[..90]);

    let bytes = fs::read(file.path()).unwrap();
    for (damaged, cause) in [(&bytes[..bytes.len() / 2], "cut short"), (b"", "not a tickwarp save")]
    {
        fs::write(file.path(), damaged).unwrap();
        assert!(files::load(&mut player.session, file.path()).contains(cause));
    }
    assert_eq!(player.play(&[], 10), first[90..]);
}
