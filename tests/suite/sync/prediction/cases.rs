//! Single corrections, and the manual's recipes.

use std::time::Duration;

use rstest::rstest;
use tickwarp::input::Control;
use tickwarp::prelude::*;
use tickwarp::present::Correction;
use tickwarp::sync::{Inbox, Playout, Prediction, Receipt};
use tickwarp::testing::MockLink;

use super::{Event, Runner, STEPS};
use crate::common::*;

const FRAME: Duration = Duration::from_nanos(6_944_444);

fn nothing_taken(tick: u64) -> Receipt {
    Inbox::<Event>::new().receipt(Tick::new(tick))
}

/// From a server that has had all that `me` has sent, in time.
fn all_taken<W>(me: &Prediction<W, Event>, inbox: &mut Inbox<Event>, tick: u64) -> Receipt {
    inbox.receive(me.unconfirmed().clone());
    while inbox.pop_due(Tick::new(tick - 1)).is_some() {}
    inbox.receipt(Tick::new(tick))
}

fn running() -> Runner {
    let mut runner = Runner::new();
    runner.controls.apply::<()>(at(0), Control::Press('d'));
    runner
}

#[test]
fn a_stop_that_is_learnt_late_does_not_snap() {
    let (mut clock, mut me) =
        (clock(60), Prediction::<_, Event>::new(running(), at(0), Ticks::new(30)));
    let (mut correction, mut drawn, mut snap) = (Correction::new(ms(60)), vec![0.0], 0.0);
    for _ in 0..400 {
        frame(&mut clock, FRAME, &mut me);
        let at = clock.render_time();
        let stop = |me: &mut Runner| me.controls = Runner::new().controls;
        if let Some(before) =
            (clock.tick().get() == 66).then(|| me.correct(nothing_taken(60), stop)).flatten()
        {
            snap = before.place.sample(at) - me.world().place.sample(at);
            correction.absorb(before.place.sample(at), me.world().place.sample(at));
        }
        let place = me.world().place.sample(at);
        drawn.push(correction.apply(place, FRAME));
        assert!(snap > 0.0 || drawn.last() == Some(&place), "there is no lag");
    }
    assert!(snap > 0.5 && drawn.windows(2).all(|pair| (pair[1] - pair[0]).abs() < 0.05));
    assert_eq!(drawn.last(), Some(&6.0));
}

#[rstest]
fn playing_again_moves_no_picture_stops_at_no_halt_and_takes_no_waiting_key(
    #[values(false, true)] is_paused: bool,
) {
    let (mut clock, mut me) = (clock(60), Prediction::new(running(), at(0), Ticks::new(30)));
    let mut queue = InputQueue::<Event>::new();
    for index in 0..12 {
        if index == 8 {
            queue.push(Control::Event(1)).unwrap();
        }
        clock.advance_by(ms(17), &mut queue.feed(&clock, &mut me));
    }
    clock.set_paused(is_paused);
    queue.push(Control::Release('d')).unwrap();
    let picture = clock.render_time();
    assert!(me.correct(nothing_taken(7), |me| me.put_at(0)).is_some());
    assert_eq!((clock.render_time(), me.world().millimetres, queue.len()), (picture, 500, 1));

    clock.set_paused(false);
    let report = clock.advance_by(ms(51), &mut queue.feed(&clock, &mut me));
    assert_eq!((report.halted, report.stepped + report.coasted), (false, Ticks::new(3)));
    assert_eq!(me.world().millimetres, 500);
}

#[test]
fn edit_sees_only_the_inputs_that_were_taken_however_old_the_others() {
    let (mut clock, mut me) = (clock(60), Prediction::new(Runner::new(), at(0), Ticks::new(10)));
    let mut queue = InputQueue::<Event>::new();
    clock.run_ticks(Ticks::new(5), &mut me);
    queue.push(Control::Press('d')).unwrap();
    clock.run_ticks(Ticks::new(595), &mut queue.feed(&clock, &mut me));

    let mut seen = None;
    let before = me.correct(nothing_taken(596), |me| seen = Some(me.clone())).unwrap();
    assert_eq!(
        (seen, before.millimetres, me.world().millimetres),
        (Some(Runner::new()), 59_500, 400)
    );
}

#[rstest]
#[case::outside_the_window(89)]
#[case::from_the_future(101)]
#[case::at_the_last_tick(u64::MAX)]
fn a_receipt_that_cannot_be_used_still_confirms(#[case] tick: u64) {
    let (mut clock, mut me) = (clock(60), Prediction::new(Runner::new(), at(0), Ticks::new(10)));
    let (mut queue, mut inbox) = (InputQueue::<Event>::new(), Inbox::new());
    queue.push(Control::Press('d')).unwrap();
    clock.run_ticks(Ticks::new(100), &mut queue.feed(&clock, &mut me));
    assert_eq!(
        me.correct(all_taken(&me, &mut inbox, tick), |_| panic!("it must not be called")),
        None
    );
    assert!(me.unconfirmed().is_empty());

    let steps = STEPS.get();
    assert_eq!(me.correct(inbox.receipt(Tick::new(95)), |me| me.put_at(9500)), None);
    assert_eq!(me.correct(inbox.receipt(Tick::new(94)), |_| panic!("it is older")), None);
    assert_eq!(STEPS.get(), steps);
}

#[test]
fn memory_is_bounded_while_every_receipt_is_too_old() {
    let (mut clock, mut me) = (clock(60), Prediction::new(Runner::new(), at(0), Ticks::new(4)));
    let (mut queue, mut inbox) = (InputQueue::<Event>::new(), Inbox::new());
    let heap = allocation_counter::measure(|| {
        for tick in 1..=50_000_u64 {
            queue.push(Control::Motion([1, 0])).unwrap();
            clock.run_ticks(Ticks::ONE, &mut queue.feed(&clock, &mut me));
            if tick > 10 {
                me.correct(all_taken(&me, &mut inbox, tick - 10), |_| panic!("it is too old"));
            }
        }
    });
    assert!(heap.bytes_current < 400_000, "{} bytes", heap.bytes_current);
    let receipt = all_taken(&me, &mut inbox, 49_998);
    assert_eq!(me.correct(receipt, |me| assert_eq!(me.millimetres, 49_998)), None);
}

#[test]
fn it_waits_at_its_limit_and_goes_on_when_confirmed() {
    let (mut clock, mut me) = (clock(60), Prediction::new(Runner::new(), at(0), Ticks::new(4)));
    let mut queue = InputQueue::<Event>::new();
    for _ in 0..2000 {
        (0..3).for_each(|_| queue.push(Control::Motion([1, 0])).unwrap());
        clock.run_ticks(Ticks::ONE, &mut queue.feed(&clock, &mut me));
    }
    assert_eq!((clock.tick().get(), me.is_ready(clock.tick())), (1366, false));
    let mut inbox = Inbox::<Event>::new();
    inbox.receive(postcard::from_bytes(&postcard::to_stdvec(me.unconfirmed()).unwrap()).unwrap());
    assert_eq!(std::iter::from_fn(|| inbox.pop_due(Tick::new(2000))).count(), 4096);
    me.correct(inbox.receipt(Tick::new(2001)), |_| {});
    assert_eq!((me.unconfirmed().len(), me.is_ready(clock.tick())), (2, true));
}

#[test]
#[should_panic = "call `restart`"]
fn a_jump_that_it_is_not_told_of_is_named() {
    let (mut clock, mut me) =
        (clock(60), Prediction::<_, Event>::new(running(), at(0), Ticks::ONE));
    clock.restore(Tick::new(50));
    clock.run_ticks(Ticks::ONE, &mut me);
}

/// Each player who is firing shoots in every tick.
#[derive(Clone, PartialEq)]
struct Duel {
    is_firing: [bool; 2],
    fired: [u32; 2],
    /// With the manual's id: whose it is, and how many of theirs came before.
    shots: Cues<(usize, u32)>,
}

impl InputHandler<()> for Duel {
    fn handle(&mut self, _: Input<()>, _: &mut Step) {}
}

impl FixedStepper for Duel {
    fn step(&mut self, step: &mut Step) {
        for player in (0..2).filter(|player| self.is_firing[*player]) {
            self.shots.raise(step.now(), (player, self.fired[player]));
            self.fired[player] += 1;
        }
    }
}

#[test]
fn ids_hold_when_a_correction_adds_another_players_shot() {
    let duel = Duel { is_firing: [false, true], fired: [0; 2], shots: Cues::new() };
    let (mut clock, mut me) = (clock(60), Prediction::new(duel, at(0), Ticks::new(30)));
    let mut reader = CueReader::new();
    clock.run_ticks(Ticks::new(5), &mut me);
    assert_eq!(reader.read(&me.world().shots, clock.render_time()).count(), 4);
    me.correct(nothing_taken(2), |duel| duel.is_firing[0] = true);
    assert!(reader.read(&me.world().shots, clock.render_time()).eq([(0, 0), (0, 1)]));
}

#[test]
fn a_servers_sounds_are_heard_once_at_the_playout_instant() {
    let mut link = MockLink::steady(ms(40), 1).jittery(ms(30)).lossy(0.1).repeating(0.5).carrying();
    let (mut server, mut raised, mut heard) = (clock(60), Vec::new(), Vec::new());
    let (mut playout, mut sounds, mut reader) =
        (Playout::new(hz(60)), Cues::new(), CueReader::new());
    let mut known = Tick::ZERO;
    for index in 0..2100 {
        let world = &mut step_fn(|step| {
            raised.extend((step.tick().get() % 7 == 0 && index < 2000).then_some(step.now()));
        });
        frame(&mut server, ms(10), world);
        let now = server.source().now();
        if index % 5 == 0 {
            link.send(now, (server.reading(), raised[raised.len().saturating_sub(9)..].to_vec()));
        }
        for (reading, recent) in link.receive(now) {
            playout.observe_reading(reading, now);
            for time in recent.into_iter().filter(|time| time.tick() >= known) {
                sounds.raise(time, time);
            }
            known = known.max(reading.tick());
        }
        if let Some(at) = playout.render_time(now) {
            let due =
                |time: &SimTime| assert!((0.0..0.2).contains(&at.secs_since(*time + Ticks::ONE)));
            heard.extend(reader.read(&sounds, at).inspect(due));
        }
    }
    assert_eq!(heard, raised);
}

/// The manual's recipe. Shots are fired all the time, so some are on their way at the reset.
#[rstest]
fn a_new_match_takes_no_input_of_the_old_one_and_loses_none_of_its_own(
    #[values(1, 2, 3)] seed: u64,
) {
    let link = |seed| MockLink::steady(ms(40), seed).jittery(ms(30)).lossy(0.1).repeating(0.2);
    let (mut up, mut down) = (link(seed).carrying(), link(!seed).carrying());
    let (mut server, mut inbox, mut current, mut taken) = (clock(60), Inbox::new(), 0, Vec::new());
    let (mut client, mut queue, mut joined) = (clock(60), InputQueue::new(), 0);
    let mut me = Prediction::new(Runner::new(), client.time(), Ticks::new(60));
    let (mut reader, mut heard) = (CueReader::with_tolerance(Ticks::new(60)), Vec::new());
    let (mut fired, mut first_of_the_match) = (0, 0);
    for index in 0..500 {
        if index == 200 {
            server.reset();
            (inbox, current, taken) = (Inbox::new(), 1, Vec::new());
        }
        let now = server.source().now();
        for (_, inputs) in up.receive(now).filter(|(of, _)| *of == current) {
            inbox.receive(inputs);
        }
        let take = &mut step_fn(|step| {
            taken.extend(std::iter::from_fn(|| inbox.pop_due(step.tick())).map(Input::into_event));
        });
        frame(&mut server, ms(20), take);
        down.send(now, (current, inbox.receipt(server.tick())));

        for (of, receipt) in down.receive(now) {
            if of > joined {
                client.restore(receipt.tick());
                me = Prediction::new(Runner::new(), client.time(), Ticks::new(60));
                (joined, first_of_the_match) = (of, fired);
            }
            if of == joined {
                me.correct(receipt, |_| {});
            }
        }
        if index < 400 {
            queue.push(Control::Event(fired)).unwrap();
            fired += 1;
        }
        client.run_ticks(Ticks::ONE, &mut queue.feed(&client, &mut me));
        heard.extend(reader.read(&me.world().sounds, client.render_time()));
        up.send(now, (joined, me.unconfirmed().clone()));
    }
    assert!(taken.into_iter().eq((first_of_the_match..fired).map(Control::Event)));
    assert!(heard.is_sorted_by(|a, b| a < b) && heard.last() == Some(&(fired - 1)), "{heard:?}");
}
