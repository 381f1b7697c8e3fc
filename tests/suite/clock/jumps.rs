use rstest::rstest;
use tickwarp::prelude::*;
use tickwarp::replay::{Keyframe, Timeline};
use tickwarp::sync::Playout;

use crate::common::*;

#[test]
fn each_jump_starts_an_era_also_to_the_same_tick() {
    let mut clock = clock(60);
    let keyframe = |farm: &Farm| Keyframe::cloned(farm, 0);
    let mut timeline = Timeline::<_, u64>::new(Farm::new(), &clock, 1 << 20, keyframe).unwrap();
    let mut eras = vec![clock.era()];
    clock.reset();
    eras.push(clock.era());
    clock.run_ticks(Ticks::new(9), &mut timeline);
    clock.restore(clock.tick());
    eras.push(clock.era());
    clock.load(&clock.save()).unwrap();
    eras.push(clock.era());
    timeline.seek(&mut clock, Tick::new(9)).unwrap();
    eras.push(clock.render_time().era());

    assert_eq!(eras.iter().collect::<std::collections::HashSet<_>>().len(), 5);
    assert!(eras.iter().map(|era| era.start()).eq([0, 0, 9, 9, 9].map(at)));
    assert_ne!(eras[0], self::clock(60).era());
}

#[test]
fn nothing_else_starts_one() {
    let mut clock = clock(60);
    clock.restore(Tick::new(7));
    let era = clock.era();
    frame(&mut clock, ms(5000), &mut Stepping);
    clock.rewind(Tick::new(3));
    _ = clock.set_rate(hz(20));
    assert!(clock.load(&self::clock(60).save()).is_err());

    let at = clock.render_time();
    let dilated = GameTime::new(clock.time()).dilated_at(at);
    let derived = [at, at.delayed(Ticks::ONE), at.at_rate(hz(5)), at.at_rate(hz(99)), dilated];
    assert_eq!(derived.map(PresentationInstant::era), [era; 5]);
}

#[test]
fn instants_of_two_eras_compare_by_their_time() {
    let mut clock = clock(60);
    let before = clock.render_time();
    clock.reset();
    assert_eq!(clock.render_time(), before);
    clock.restore(Tick::new(1));
    assert!(clock.render_time() > before);
}

#[test]
fn a_playout_goes_back_only_with_a_new_era() {
    let mut playout = Playout::new(hz(60));
    let ticks = (600..700).chain(5000..5100).chain(0..100);
    let shown: Vec<_> = (ticks.zip(0..))
        .map(|(tick, frame)| {
            playout.observe(Tick::new(tick), ms(17 * frame));
            playout.render_time(ms(17 * frame)).unwrap()
        })
        .collect();
    let cuts = shown.windows(2).filter(|pair| pair[0].era() != pair[1].era());
    assert_eq!(cuts.count(), 1);
    assert!(shown.is_sorted_by(|a, b| a <= b || a.era() != b.era()));
}

#[rstest]
fn an_input_keeps_its_time_through_a_change_of_rate(
    #[values(30, 7, 240)] rate: u32,
    #[values(1500, 1999)] pressed: u64,
) {
    struct Log(Vec<f64>);

    impl FixedStepper for Log {
        fn step(&mut self, _: &mut Step) {}
    }

    impl InputHandler<()> for Log {
        fn handle(&mut self, input: Input<()>, step: &mut Step) {
            self.0.push(step.now().as_secs_f64() + input.fraction() * step.delta_secs_f64());
        }
    }

    let mut clock =
        ClockBuilder::new(hz(60)).catch_up(ms(9000)).build(ManualSource::new()).unwrap();
    let (mut queue, mut log) = (InputQueue::new(), Log(Vec::new()));
    queue.push_at(ms(pressed), ()).unwrap();
    clock.source().advance(ms(2000));
    clock.advance(&mut queue.feed(&clock, &mut log));
    _ = clock.set_rate(hz(rate));
    for _ in 0..50 {
        clock.source().advance(ms(10));
        clock.advance(&mut queue.feed(&clock, &mut log));
    }
    assert!(log.0.len() == 1 && (log.0[0] - pressed as f64 / 1e3).abs() < 1e-6, "{:?}", log.0);
}
