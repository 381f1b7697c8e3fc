//! Every call in any order, checked by what the player sees and hears.

use std::collections::BTreeMap;

use proptest::prelude::*;
use tickwarp::prelude::*;
use tickwarp::session::check_determinism;

use super::town::{Order, Player, Rules, Town};
use crate::common::*;

#[derive(Clone, Debug)]
enum Call {
    Frames(u8, u64),
    Build,
    Input(Control<char, Order>),
    LoseFocus,
    Pause(bool),
    Scale(f64),
    Warp(u64),
    Rewind(f64),
    Seek { percent: u64 },
    Step,
    Stop,
    Branch,
    Save { as_a_replay: bool },
    Load,
    Watch,
    Restart,
}

fn call() -> impl Strategy<Value = Call> {
    use prop::sample::select;
    let controls = vec![
        Control::Press('f'),
        Control::Release('f'),
        Control::Axis('x', 3),
        Control::Axis('x', 0),
        Control::Motion([1, 0]),
        Control::Event(Order::Alarm(40)),
    ];
    prop_oneof![
        16 => (1..6_u8, prop_oneof![5 => 0..30_u64, 1 => 100..300_u64]).prop_map(|(count, millis)| Call::Frames(count, millis)),
        6 => Just(Call::Build),
        5 => select(controls).prop_map(Call::Input),
        3 => any::<bool>().prop_map(Call::Pause),
        2 => select(vec![0.0, 0.2, 1.0, 1.0, 40.0]).prop_map(Call::Scale),
        2 => (0..700_u64).prop_map(Call::Warp),
        2 => select(vec![0.0, 0.1, 1.0, 30.0]).prop_map(Call::Rewind),
        2 => (0..130_u64).prop_map(|percent| Call::Seek { percent }),
        2 => any::<bool>().prop_map(|as_a_replay| Call::Save { as_a_replay }),
        6 => select(vec![Call::Step, Call::Stop, Call::Branch, Call::Branch, Call::Load, Call::Watch, Call::LoseFocus]),
        1 => select(vec![Call::Restart, Call::Step]),
    ]
}

struct Model {
    player: Player,
    /// A file, and the state that it opens in. A replay that was saved in its last tick may go on
    /// to that tick's events.
    file: (Vec<u8>, Option<Vec<u8>>),
    next_house: u64,
    /// Houses that were taken, and that the world must come to have.
    promised: Vec<u64>,
    /// The state at each tick of the held past, as it was first seen.
    states: BTreeMap<u64, (u64, u64, i64)>,
    levels: (bool, i32),
    /// The last picture, unless the session has since been told to go elsewhere.
    shown: Option<(PresentationInstant, Vec<u64>)>,
    may_go_back: bool,
}

impl Model {
    fn apply(&mut self, call: Call, draws_at_once: bool) {
        let (was_live, game) = (self.player.game.is_live(), &mut self.player.game);
        match call {
            Call::Frames(count, millis) => return (0..count).for_each(|_| self.frame(millis)),
            Call::Build => {
                assert_eq!(
                    game.input(Control::Event(Order::Build(self.next_house))).is_ok(),
                    was_live
                );
                self.promised.extend(was_live.then_some(self.next_house));
                self.next_house += 1;
            }
            Call::Input(ref control) => {
                match *control {
                    Control::Press(_) | Control::Release(_) => {
                        self.levels.0 = matches!(control, Control::Press(_))
                    }
                    Control::Axis(_, value) => self.levels.1 = value,
                    _ => {}
                }
                assert_eq!(
                    game.input(control.clone()).is_ok(),
                    was_live || !matches!(control, Control::Event(_))
                );
            }
            Call::LoseFocus => {
                game.release_all();
                self.levels = (false, 0);
            }
            Call::Pause(paused) => game.set_paused(paused),
            Call::Scale(factor) => game.set_time_scale(scale(factor)),
            Call::Warp(ticks) => game.warp_to(game.time().tick() + Ticks::new(ticks), scale(300.0)),
            Call::Rewind(speed) => game.rewind(scale(speed)),
            Call::Seek { percent } => game.seek(Tick::new(game.held().end().get() * percent / 100)),
            Call::Step => game.step(),
            Call::Stop => game.stop(),
            Call::Branch => game.branch(),
            Call::Save { as_a_replay } => {
                let is_settled = was_live && game.status().paused;
                let goes_on =
                    as_a_replay && !is_settled && game.time().tick() == *game.held().end();
                let file = if as_a_replay { game.save_replay() } else { game.save() };
                self.file = (file, (!goes_on).then(|| game.world().save()));
            }
            Call::Load => {
                game.load(&self.file.0).unwrap();
                self.file.1.iter().for_each(|state| assert_eq!(&game.world().save(), state));
            }
            Call::Watch if game.watch(&self.file.0).is_err() => return,
            Call::Watch => {}
            Call::Restart => {
                game.restart(Town { rules: game.world().rules.clone(), ..Town::default() })
            }
        }
        match call {
            Call::Load | Call::Watch | Call::Restart => {
                (self.shown, self.may_go_back) = (None, false);
                self.promised.clear();
                self.states.clear();
            }
            Call::Rewind(_) | Call::Seek { .. } => {
                self.check_promises();
                self.may_go_back = true;
            }
            _ => {}
        }
        let end = self.player.game.held().end().get();
        self.states.split_off(&(end + 1));
        if draws_at_once || matches!(call, Call::Load | Call::Watch | Call::Restart) {
            self.player.listen();
            self.look(false);
        }
    }

    fn check_promises(&mut self) {
        let houses = &self.player.game.world().houses;
        assert!(self.promised.drain(..).all(|id| houses.iter().any(|house| house.id == id)));
    }

    fn frame(&mut self, millis: u64) {
        let (game, end) = (&self.player.game, *self.player.game.held().end());
        let (was_live, was_seeking) = (game.is_live(), game.seek_progress().is_some());
        let report = self.player.try_frame(ms(millis)).unwrap();
        let (game, town) = (&self.player.game, self.player.game.world());
        if game.time().tick() > end {
            assert_eq!((town.controls.is_held(&'f'), town.controls.axis(&'x')), self.levels);
        }
        assert!(!report.halted || game.render_time().has_reached(game.time()));
        if was_live && report.ran() > Ticks::ZERO {
            self.check_promises();
        }
        let end = self.player.game.held().end().get();
        self.states.split_off(&(end + 1));
        self.look(was_seeking);
        self.may_go_back &= report.ran() == Ticks::ZERO && !self.player.game.is_live();
    }

    fn look(&mut self, was_seeking: bool) {
        let (game, town) = (&self.player.game, self.player.game.world());
        let (at, seen, heard) = (game.render_time(), self.player.seen(), &self.player.heard);
        assert!(
            (town.seconds.sample(at) - at.as_secs_f64()).abs() < 1e-7,
            "a formula is elsewhere"
        );
        let state = (town.rent, town.shots, town.turned);
        assert_eq!(*self.states.entry(self.player.tick()).or_insert(state), state);

        match self.shown.replace((at, seen.clone())) {
            Some((last, _)) if was_seeking => assert!(at.is_cut() && at.era() != last.era()),
            Some((last, before)) => {
                assert!(at.era() == last.era(), "a cut that no seek made");
                let new: Vec<_> = seen.iter().copied().filter(|id| !before.contains(id)).collect();
                if self.may_go_back {
                    // What was handed over as it began may be undone before it is drawn.
                    assert!(heard.iter().all(|id| new.contains(id)), "{heard:?} in {new:?}");
                } else {
                    assert!(
                        at >= last && before.iter().all(|id| seen.contains(id)),
                        "something vanished"
                    );
                    assert_eq!(heard, &new);
                }
            }
            None => assert!(at.is_cut()),
        }
        assert!(heard.is_empty() || !was_seeking, "a seek was heard");
        self.player.heard.clear();
    }
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn the_player_gets_one_unbroken_game(
        (never_coasts, micros, draws_at_once) in (any::<bool>(), prop::sample::select(vec![0, 2000]), any::<bool>()),
        calls in prop::collection::vec(call(), 1..150),
    ) {
        let player = Player::with(|time| Rules { never_coasts, cost: Some((time, ns(1000 * micros))), ..Rules::default() });
        let file = (player.game.save(), None);
        let (promised, states, levels, shown) = Default::default();
        let mut model = Model { player, file, next_house: 0, promised, states, levels, shown, may_go_back: false };
        model.look(false);
        let is_short = calls.len() < 15;
        calls.into_iter().for_each(|call| model.apply(call, draws_at_once));

        let (player, mut viewer) = (&mut model.player, Player::new());
        player.game.set_paused(true);
        player.game.seek(Tick::MAX);
        while !player.game.is_live() {
            player.frame();
        }
        let replay = player.game.save_replay();
        viewer.game.watch(&replay).unwrap();
        while !viewer.game.status().paused {
            viewer.game.warp_to(Tick::MAX, scale(1e4));
            viewer.frame();
        }
        prop_assert_eq!(viewer.game.world().save(), player.game.world().save());
        if is_short {
            check_determinism(&Town::default(), &replay).unwrap();
        }
    }
}
