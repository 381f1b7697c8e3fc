use tickwarp::Error;
use tickwarp::gameplay::ChangeRate;
use tickwarp::prelude::*;
use tickwarp::replay::{Keyframe, Timeline};
use tickwarp::sync::Moment;
use tickwarp::testing::frames;

use crate::common::*;

fn assert_gaps(places: &[f64], gap: f64) {
    assert!(places.len() > 10);
    for pair in places.windows(2) {
        assert!((pair[1] - pair[0] - gap).abs() < 1e-5, "{pair:?}");
    }
}

#[rstest::rstest]
fn a_trail_is_even(#[values(600, 45, 1001)] rate: u32, #[values(false, true)] is_held: bool) {
    let (mut clock, mut trail) = (clock(60), Vec::new());
    let mut smoke = Cadence::ready(clock.time(), hz(rate));
    for next_rate in [20, 144, 60] {
        let mut world = step_fn(|step| {
            let end = step.now() + Ticks::ONE;
            let count =
                if is_held { smoke.take_held_during(step.now()..end) } else { smoke.take_due(end) };
            let places =
                smoke.ages(count, end).map(|age| 120.0 * (end.as_secs_f64() - age.as_secs_f64()));
            trail.extend(places);
        });
        clock.run_for(ms(1000), &mut world);
        smoke.change_rate(clock.set_rate(hz(next_rate)));
    }
    assert_gaps(&trail, 120.0 / f64::from(rate));
}

#[test]
fn ages_are_only_of_firings_that_were_taken() {
    let mut smoke = Cadence::ready(at(60), hz(10));
    assert_eq!(smoke.ages(5, at(70)).count(), 0);
    let count = smoke.take_due(at(66));
    assert!(smoke.ages(count, SimTime::new(Tick::new(2), hz(1))).eq([ms(1000), ms(900)]));
    assert!(smoke.ages(u64::MAX, at(0)).eq([ms(0); 2]));
}

#[rstest::rstest]
fn beats_are_even(#[values(1.0, 0.5, 3.0)] speed: f64) {
    let (mut clock, mut drum, mut reader) = (warped(60, speed), Cues::new(), CueReader::new());
    let mut starts = Vec::new();
    for delta in frames::steady(50).take(200) {
        let beat = |step: &mut Step| {
            if step.tick().get() % 4 == 0 {
                drum.raise(step.now(), ());
            }
        };
        frame(&mut clock, delta, &mut step_fn(beat));
        let (at, wall) = (clock.render_time(), clock.source().now().as_secs_f64());
        starts.extend(
            reader.read_timed(&drum, at).map(|(time, ())| wall - at.secs_since(time) / speed),
        );
    }
    assert_gaps(&starts, 4.0 / 60.0 / speed);
}

/// It moves a metre in each tick, coasts, halts and raises a cue.
#[derive(Clone, Default)]
struct Runner {
    metres: Interpolated<f64>,
    steps: Cues<Tick>,
    ready_below: u64,
}

impl FixedStepper for Runner {
    fn step(&mut self, step: &mut Step) {
        self.metres.set(step.now(), self.metres.get(step.now()) + 1.0);
        self.steps.raise(step.now(), step.tick());
        if step.tick().get() == 90 {
            step.halt();
        }
    }

    fn coast(&mut self, from: SimTime, limit: Ticks) -> Ticks {
        self.metres.teleport(self.metres.get(from) + limit.get() as f64);
        limit
    }

    fn is_ready(&self, tick: Tick) -> bool {
        tick.get() < self.ready_below
    }
}

impl InputHandler<()> for Runner {
    fn handle(&mut self, _: Input<()>, _: &mut Step) {}
}

fn played() -> (Clock, Timeline<Runner, ()>) {
    let (mut clock, runner) = (clock(60), Runner { ready_below: 1000, ..Runner::default() });
    let timeline = Timeline::new(runner, &clock, 1 << 20, |runner| Keyframe::cloned(runner, 0));
    let mut timeline = timeline.unwrap().with_keyframe_spacing(Ticks::new(7));
    (0..100).for_each(|_| _ = clock.run_ticks(Ticks::ONE, &mut timeline));
    (clock, timeline)
}

#[rstest::rstest]
fn a_slow_rewind_moves_in_each_frame(
    #[values(false, true)] branches: bool,
    #[values(false, true)] paused: bool,
) {
    let ((mut clock, mut timeline), mut reader) = (played(), CueReader::new());
    clock.set_paused(paused);
    for frame in 0..=144 {
        let ticks = 100.0 - f64::from(frame) * 0.25 * 60.0 / 144.0;
        timeline
            .seek_to_moment(&mut clock, Moment::new(Tick::new(ticks as u64), ticks.fract()))
            .unwrap();
        if branches {
            timeline.branch();
        }
        let (at, runner) = (clock.render_time(), timeline.world());
        assert!((runner.metres.sample(at) - ticks).abs() < 1e-6, "{ticks}");
        assert_eq!(reader.read(&runner.steps, at).count(), 0);
    }
}

#[test]
fn play_goes_on_from_a_moment() {
    let ((mut clock, mut timeline), mut reader) = (played(), CueReader::new());
    timeline.seek_to_moment(&mut clock, Moment::new(Tick::new(40), 0.25)).unwrap();
    assert_eq!((clock.tick().get(), clock.era().start()), (41, at(40)));
    let mut heard = Vec::new();
    for metres in [40.55, 40.85, 41.15] {
        frame(&mut clock, ms(5), &mut timeline);
        let (at, runner) = (clock.render_time(), timeline.world());
        assert!((runner.metres.sample(at) - metres).abs() < 1e-6);
        heard.push(reader.read(&runner.steps, at).collect::<Vec<_>>());
    }
    assert_eq!(heard, [vec![], vec![], vec![Tick::new(40)]]);
}

#[test]
fn a_moment_that_cannot_be_shown_is_an_error() {
    let (mut clock, mut timeline) = played();
    let (era, half_past) = (clock.era(), |tick| Moment::new(Tick::new(tick), 0.5));
    let error = timeline.seek_to_moment(&mut clock, half_past(100)).unwrap_err();
    assert!(matches!(error, Error::TickNotHeld { .. }) && clock.era() == era, "{error}");

    timeline.seek(&mut clock, Tick::new(50)).unwrap();
    timeline.world_mut().ready_below = 50;
    let error = timeline.seek_to_moment(&mut clock, half_past(50));
    assert!(matches!(error, Err(Error::WorldNotReady { .. })) && clock.tick().get() == 50);
}
