//! Input while time stands, and in the past.

use rstest::rstest;
use tickwarp::prelude::*;
use tickwarp::session::Error;

use super::town::{Order, Player};
use crate::common::*;

use Control::{Axis, Event, Motion, Press, Release};

#[rstest]
fn houses_that_are_built_in_a_pause_are_shown_heard_and_kept(
    #[values(0, 300)] tick: u64,
    #[values(false, true)] by_a_scale_of_zero: bool,
) {
    let mut player = Player::new();
    player.play_to(tick);
    if by_a_scale_of_zero {
        player.game.set_time_scale(TimeScale::ZERO)
    } else {
        player.game.set_paused(true)
    }
    for id in 1..=3 {
        player.build(id);
        player.frames(2);
        assert_eq!((player.seen(), &player.heard), ((1..=id).collect(), &(1..=id).collect()));
    }
    assert_eq!((player.tick(), player.game.render_time().secs_since(at(tick))), (tick, 0.0));

    let (save, replay) = (player.game.save(), player.game.save_replay());
    player.seek(tick.saturating_sub(180));
    assert_eq!(player.seen().len(), if tick == 0 { 3 } else { 0 });
    player.seek(tick);
    assert_eq!((player.seen(), &player.heard), (vec![1, 2, 3], &vec![1, 2, 3]));
    player.play_to(tick + 100);

    let opened: [&dyn Fn(&mut Player); 3] = [
        &|other| other.game.load(&save).unwrap(),
        &|other| other.game.load(&replay).unwrap(),
        &|other| {
            other.game.watch(&replay).unwrap();
            other.play_to(tick);
        },
    ];
    for open in opened {
        let mut other = Player::new();
        other.game.set_paused(true);
        open(&mut other);
        assert_eq!(other.seen(), [1, 2, 3]);
        other.play_to(tick + 100);
        assert_eq!(other.game.world().save(), player.game.world().save());
    }
    assert_eq!(player.game.world().last_number.unwrap().to_string(), format!("{tick}#6"));
}

#[test]
fn a_command_just_before_a_pause_is_shown_and_heard_in_it_and_never_vanishes() {
    let mut player = Player::new();
    player.frames(7);
    player.build(1);
    player.game.set_paused(true);
    player.frame();
    assert_eq!((player.seen(), &player.heard), (vec![1], &vec![1]));
    player.game.set_paused(false);
    for _ in 0..40 {
        player.try_frame(ms(1)).unwrap();
        assert_eq!((player.seen(), &player.heard), (vec![1], &vec![1]));
    }
}

#[test]
fn what_is_done_in_a_menu_reaches_the_world_only_as_levels() {
    let mut player = Player::new();
    player.send([Press('a')]);
    player.frames(5);
    player.game.set_paused(true);
    player.send([Motion([9, 0]), Press('f'), Release('f'), Press('f'), Release('a'), Axis('x', 3)]);
    player.frames(5);
    player.game.set_paused(false);
    player.frames(5);
    let town = player.game.world();
    assert_eq!((town.shots, town.turned), (0, 0));
    assert_eq!(
        (town.controls.is_held(&'f'), town.controls.is_held(&'a'), town.controls.axis(&'x')),
        (true, false, 3)
    );
}

#[rstest]
#[case(&[Press('f')], 1)]
#[case(&[Press('f'), Release('f')], 0)]
#[case(&[Press('f'), Event(Order::Build(1))], 0)]
#[case(&[Event(Order::Build(1)), Press('f')], 1)]
fn a_step_presses_what_went_down_in_the_pause(
    #[case] controls: &[Control<char, Order>],
    #[case] shots: u64,
) {
    let mut player = Player::new();
    player.game.set_paused(true);
    player.send(controls.iter().cloned());
    player.game.step();
    player.game.step();
    assert_eq!(player.try_frame(ms(0)).unwrap().ran().get(), 2);
    player.game.step();
    player.frames(3);
    assert_eq!(
        (player.tick(), player.game.world().shots, player.game.status().paused),
        (3, shots, true)
    );
    assert_eq!(player.game.render_time().secs_since(at(3)), 0.0);
}

#[test]
fn a_kill_cam_takes_no_input_and_ends_with_the_players_keys() {
    let mut player = Player::new();
    player.send([Press('w')]);
    player.play_to(600);
    player.game.load(&player.game.save()).unwrap();
    player.play_to(660);
    player.seek(660 - 180);
    assert_eq!((player.tick(), player.game.is_live()), (600, false));

    player.send([Press('f'), Release('f'), Release('w'), Motion([5, 5])]);
    assert!(matches!(player.game.input(Event(Order::Build(1))), Err(Error::InThePast)));
    player.frames(50);
    assert!(player.game.world().controls.is_held(&'w'));
    player.frames(60);
    let town = player.game.world();
    assert!(player.game.is_live() && !town.controls.is_held(&'w'));
    assert_eq!((town.shots, town.turned, town.houses.len()), (0, 0, 0));
}

#[test]
fn lost_focus_lets_go_and_waiting_motion_can_be_drawn() {
    let mut player = Player::new();
    player.send([Press('w'), Axis('x', 5), Motion([2, 3])]);
    assert_eq!(player.game.waiting_motion(), [2, 3]);
    player.frames(5);
    player.game.release_all();
    player.frames(5);
    assert_eq!(
        (player.game.world().controls.is_held(&'w'), player.game.world().controls.axis(&'x')),
        (false, 0)
    );
}

#[test]
fn an_input_that_no_replay_could_hold_is_refused_at_once() {
    #[derive(Clone, serde::Serialize, serde::Deserialize)]
    #[serde(untagged)]
    enum Loose {
        Number(u8),
    }

    struct Deaf;

    impl InputHandler<Control<(), Loose>> for Deaf {
        fn handle(&mut self, _: Input<Control<(), Loose>>, _: &mut Step) {}
    }

    impl FixedStepper for Deaf {
        fn step(&mut self, _: &mut Step) {}
    }

    impl Save for Deaf {
        fn save(&self) -> Vec<u8> {
            Vec::new()
        }

        fn load(&self, _: &[u8]) -> Result<Self, Box<dyn std::error::Error + Send + Sync>> {
            Err("it never loads".into())
        }
    }

    let mut session = Session::new(Deaf, ManualSource::new(), hz(60));
    assert!(session.input(Event(Loose::Number(1))).unwrap_err().to_string().contains("Untagged"));

    // Nor does a seek go anywhere in such a world.
    session.step();
    session.advance().unwrap();
    session.seek(Tick::ZERO);
    assert!(session.advance().unwrap_err().to_string().ends_with("it never loads"));
    assert!(session.is_live() && session.advance().is_ok());
}
