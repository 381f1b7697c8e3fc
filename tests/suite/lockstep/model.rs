//! Everything at once, on bad links.

use std::collections::BTreeMap;
use std::rc::Rc;

use fastrand::Rng;

use super::common::*;
use super::room::{Link, Shared};

const GUESTS: [PlayerId; 3] = [ANN, BO, PlayerId(3)];

fn bad_link(dice: &mut Rng) -> Link {
    let link = MockLink::steady(ms(dice.u64(1..200)), dice.u64(..))
        .jittery(ms(dice.u64(..30)))
        .bursty(ms(dice.u64(..500)))
        .lossy(0.2 * dice.f64());
    let repeat = ms(dice.u64(..3000));
    Rc::new(move |sent| {
        let due = link.delay(sent).map(|delay| sent + delay);
        let again = due.filter(|_| sent.as_nanos() % 11 == 0).map(|due| due + repeat);
        due.into_iter().chain(again).collect()
    })
}

/// Numbers the houses, and knows which of them must be built.
#[derive(Default)]
struct Model {
    next_house: u32,
    owed: BTreeMap<PlayerId, Vec<u32>>,
    /// Until it has joined again, a player's actions may be dropped.
    unsure: BTreeMap<PlayerId, Vec<u32>>,
}

impl Model {
    fn build(&mut self, room: &mut Room, player: PlayerId) {
        self.next_house += 1;
        if room.act(player, Order::Build(self.next_house)).is_ok() {
            let list = self.unsure.get_mut(&player);
            list.unwrap_or(self.owed.entry(player).or_default()).push(self.next_house);
        }
    }

    fn lose_touch_with(&mut self, players: &[PlayerId]) {
        for player in players {
            self.owed.remove(player);
            self.unsure.insert(*player, Vec::new());
        }
    }
}

fn play(seed: u64) {
    let (mut dice, mut model) = (Rng::with_seed(seed), Model::default());
    let machine =
        Machine { coasts: dice.bool(), ballast: dice.usize(..50_000), ..Machine::default() };
    let mut room = Room::new(machine);
    for player in GUESTS {
        room.invite(player, bad_link(&mut dice), bad_link(&mut dice));
    }
    let (mut save, mut glitches) = (room.session().save(), [false; 4]);
    for _ in 0..4 {
        for _ in 0..25 {
            let (guest, tick) = (dice.choice(GUESTS).unwrap(), room.tick());
            match dice.u8(..24) {
                0 | 1 => room.session().set_paused(dice.bool()),
                2 | 3 => {
                    room.session().set_time_scale(scale([0.3, 1.0, 5.0, 100.0][dice.usize(..4)]))
                }
                4 => room.session().warp_to(Tick::new(tick + dice.u64(..3000)), scale(1000.0)),
                5 => room.session().seek(Tick::new(tick.saturating_sub(dice.u64(..100)))),
                6 => room.session().rewind(scale(1.0)),
                7 => room.session().step(),
                8 | 9 => room.cut(guest, dice.bool()),
                10 => save = room.session().save_replay(),
                11 if dice.bool() => {
                    match dice.bool() {
                        true => room.session().load(&save).unwrap(),
                        false => room.session().branch(),
                    }
                    model.lose_touch_with(&[OWN]);
                    model.lose_touch_with(&GUESTS);
                }
                12 => {
                    let (glitch, cost) = (tick + 200..tick + 200 + dice.u64(..2), dice.u64(..2));
                    glitches[guest.0 as usize] = !glitch.is_empty();
                    room.restart(guest, |machine| {
                        (machine.glitch, machine.step_cost) = (glitch, ms(cost))
                    });
                    model.lose_touch_with(&[guest]);
                }
                13 if dice.bool() => {
                    room.host.disconnect(guest);
                    room.run(ms(dice.u64(..500)));
                    room.host.connect(guest);
                    model.lose_touch_with(&[guest]);
                }
                14 if dice.u8(..4) == 0 => room.run(ms(11_000)),
                _ => {
                    (0..dice.u8(1..9)).for_each(|_| model.build(&mut room, PlayerId(dice.u32(..4))))
                }
            }
            room.run(ms(dice.u64(..300)));
        }
        GUESTS.into_iter().for_each(|guest| room.cut(guest, false));
        room.session().stop();
        room.run(FRAME);
        room.session().seek(Tick::MAX);
        room.session().set_time_scale(scale(1.0));
        room.run(ms(6000));
        room.settle();
        room.assert_in_sync();

        assert_eq!(room.village().players.len(), 4);
        for player in GUESTS.into_iter().chain([OWN]) {
            let (built, owed) = (room.houses_of(player), model.owed.entry(player).or_default());
            assert!(built.is_sorted_by(|a, b| a < b), "{player} built {built:?}");
            assert!(built.ends_with(owed), "{player} built {built:?}, and asked for {owed:?}");
            assert!(player == OWN || glitches[player.0 as usize] || room.counts(player).1 == 0);
        }
        model.unsure.clear();
    }
    assert!(
        room.errors.iter().all(|error| matches!(error, Error::NotConnected { .. })),
        "{:?}",
        room.errors
    );

    room.session().set_paused(true);
    let time = ManualSource::new();
    let mut plain: Shared = Session::new(Village::default(), time.clone(), hz(60));
    plain.watch(&room.session().save_replay()).unwrap();
    plain.seek(Tick::MAX);
    while !plain.advance().unwrap().arrived {}
    assert_eq!(plain.world().digest(), room.village().digest());
}

#[test]
fn every_action_is_taken_once_and_all_end_in_one_state() {
    for_each_seed(12, play);
}
