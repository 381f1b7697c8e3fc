use allocation_counter::measure;
use rstest::rstest;
use tickwarp::prelude::*;

use super::town::{Order, Player, Rules};
use crate::common::*;

const MEMORY: usize = 400_000;

fn with_padding(padding: usize) -> Player {
    let mut player = Player::with(|_| Rules { never_coasts: true, padding, ..Rules::default() });
    player.game = player.game.with_memory(MEMORY);
    player
}

#[rstest]
fn the_past_stays_in_its_memory_and_what_is_held_can_be_visited(
    #[values(0, 20_000, 150_000, 300_000, 900_000)] padding: usize,
    #[values(0, 10, 3000)] chat: usize,
) {
    let mut player = None;
    let mut held = measure(|| player = Some(with_padding(padding))).bytes_current;
    let mut player = player.unwrap();
    player.game.set_time_scale(scale(10.0));
    let ticks = if chat == 10 { 100_000 } else { 20_000 };
    while player.tick() < ticks {
        held += measure(|| {
            player.send((chat > 0).then(|| Control::Event(Order::Chat("x".repeat(chat)))));
            player.frame();
        })
        .bytes_current;
        assert!(held as usize <= MEMORY.max(padding + MEMORY / 8) + 20_000, "{held} bytes");
    }
    let (end, state, start) =
        (player.tick(), player.game.world().digest(), player.game.held().start().get());
    assert_eq!(start > 0, chat > 0);
    player.seek(0);
    assert_eq!(player.tick(), start);
    player.play_to(end);
    assert_eq!(player.game.world().digest(), state);
}

#[test]
fn a_steady_frame_allocates_only_for_a_keyframe_a_digest_or_more_inputs() {
    let mut player = Player::new();
    let mut frame = |number: i32| {
        player.send([Control::Motion([1, 0]), Control::Axis('x', number)]);
        player.try_frame(ns(16_666_667)).unwrap();
    };
    (1..600).for_each(&mut frame);
    let allocating =
        (600..6600).filter(|number| measure(|| frame(*number)).count_total > 0).count();
    // There are 100 digests, 25 keyframes, and 24 chunks of inputs that each grow 8 times.
    assert!(allocating <= 100 + 25 + 24 * 8, "{allocating}");
}

#[test]
fn a_costly_save_is_taken_less_often() {
    struct Costly(ManualSource, std::rc::Rc<std::cell::Cell<u32>>);

    impl InputHandler<Control<()>> for Costly {
        fn handle(&mut self, _: Input<Control<()>>, _: &mut Step) {}
    }

    impl FixedStepper for Costly {
        fn step(&mut self, _: &mut Step) {
            self.0.advance(ms(1));
        }
    }

    impl Save for Costly {
        fn save(&self) -> Vec<u8> {
            self.0.advance(ms(20));
            self.1.set(self.1.get() + 1);
            Vec::new()
        }

        fn load(&self, _: &[u8]) -> Result<Self, Box<dyn std::error::Error + Send + Sync>> {
            unreachable!("it never goes back")
        }
    }

    let (time, saves) = (ManualSource::new(), std::rc::Rc::default());
    let mut session =
        Session::new(Costly(time.clone(), std::rc::Rc::clone(&saves)), time.clone(), hz(60));
    session.set_time_scale(scale(1000.0));
    while session.time().tick().get() < 50_000 {
        time.advance(ms(1));
        session.advance().unwrap();
    }
    assert!((30..60).contains(&saves.get()), "{} saves of 20 ms in 50 s", saves.get());
}
