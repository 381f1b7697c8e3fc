use std::cell::Cell;
use std::collections::BTreeMap;

use proptest::prelude::*;
use rstest::rstest;
use tickwarp::present::{CueReader, Cues};
use tickwarp::replay::{Keyframe, Timeline};
use tickwarp::*;

use crate::common::*;

/// A farm that halts at each harvest.
#[derive(Clone, Debug, PartialEq)]
struct Halting(Farm);

impl FixedStepper for Halting {
    fn step(&mut self, step: &mut Step) {
        if self.0.harvests.next_due().is_some_and(|due| due <= step.tick()) {
            step.halt();
        }
        self.0.step(step);
    }

    fn coast(&mut self, from: SimTime, limit: Ticks) -> Ticks {
        self.0.coast(from, limit)
    }
}

impl InputHandler<u64> for Halting {
    fn handle(&mut self, input: Input<u64>, step: &mut Step) {
        self.0.handle(input, step);
    }
}

fn digest(world: &Halting, now: SimTime) -> u64 {
    world.0.digest(now)
}

fn timeline(clock: &Clock, budget: usize) -> Result<Timeline<Halting, u64>, Error> {
    Timeline::new(Halting(Farm::new()), clock, budget, |world| Keyframe::cloned(world, 1000))
}

/// The model: a new farm, stepped tick by tick with `inputs`.
fn plain_play(inputs: &BTreeMap<u64, Vec<u64>>, end: Tick) -> Farm {
    let (mut clock, mut farm) = (GameClock::new(hz(60)), Farm::new());
    for tick in 0..end.get() {
        clock.step(&mut step_fn(|step| {
            for event in inputs.get(&tick).into_iter().flatten() {
                farm.handle(Input::new(step.tick(), *event), step);
            }
            farm.step(step);
        }));
    }
    farm
}

fn send(clock: &mut Clock, timeline: &mut Timeline<Halting, u64>, events: &[u64]) {
    let mut queue = InputQueue::new();
    events.iter().for_each(|event| queue.push(*event).unwrap());
    clock.run_ticks(Ticks::ONE, &mut queue.feed(clock, timeline));
}

/// 1,000 ticks with an input in every hundred.
fn played() -> (Clock, Timeline<Halting, u64>) {
    let mut clock = clock(60);
    let mut timeline = timeline(&clock, 1 << 20).unwrap();
    for tick in 0..1000 {
        send(&mut clock, &mut timeline, &[tick][..usize::from(tick % 100 == 7)]);
    }
    (clock, timeline)
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn any_seeks_and_branches_give_the_state_of_plain_play(
        budget in 4000..40_000_usize,
        spacing in 0..12_u64,
        moves in prop::collection::vec((0..12_u8, 0..1000_u64), 1..40),
    ) {
        let mut clock = clock(60);
        let mut timeline = timeline(&clock, budget).unwrap().with_keyframe_spacing(Ticks::new(spacing));
        let (mut inputs, mut end) = (BTreeMap::new(), 0);
        for (kind, amount) in moves {
            let (now, target) = (clock.tick().get(), Tick::new(end * amount / 999).max(timeline.start().tick()));
            match kind {
                0 => _ = clock.run_ticks(Ticks::new(amount), &mut timeline),
                1 => (0..amount / 10).for_each(|_| _ = frame(&mut clock, ms(20), &mut timeline)),
                2 => clock.set_time_scale(scale(amount as f64 / 50.0)),
                3 | 4 => {
                    let events = &[amount, 3][..usize::from(kind - 2)];
                    if now == end {
                        inputs.insert(now, events.to_vec());
                    }
                    send(&mut clock, &mut timeline, events);
                }
                5 => {
                    inputs.split_off(&now);
                    end = now;
                    timeline.branch();
                }
                6 => _ = timeline.seek_within(&mut clock, target, Ticks::new(amount % 4)).unwrap(),
                7 => {
                    let span = target.min(clock.tick())..target.max(clock.tick());
                    let mut spare = Halting(Farm::new());
                    let recording = timeline.to_recording(span.clone(), &mut spare, digest).unwrap();
                    let mut other = self::clock(60);
                    other.restore(span.start);
                    let mut replay = Replay::new(spare, other.time(), recording, digest).unwrap();
                    while replay.outcome().is_none() {
                        other.run_ticks(Ticks::MAX, &mut replay);
                    }
                    prop_assert_eq!(replay.outcome(), Some(Ok(())));
                    prop_assert_eq!(&replay.world().0, &plain_play(&inputs, span.end));
                }
                8 if amount % 3 == 0 => {
                    let (start, now) = (timeline.start().tick(), clock.tick());
                    timeline.forget_before(target);
                    prop_assert!((start..=target.min(now)).contains(&timeline.start().tick()));
                }
                9 | 10 => {
                    let tick = (clock.tick() - Ticks::new(amount % 7 + 1)).max(timeline.start().tick());
                    if tick.get() < end {
                        timeline.seek_to_moment(&mut clock, sync::Moment::new(tick, 0.5)).unwrap();
                        prop_assert_eq!(clock.tick(), tick + Ticks::ONE);
                    }
                }
                _ => {
                    timeline.seek(&mut clock, target).unwrap();
                    prop_assert_eq!(clock.tick(), target);
                }
            }
            end = end.max(clock.tick().get());
            prop_assert_eq!((timeline.end(), timeline.fault()), (at(end), None));
            prop_assert_eq!(&timeline.world().0, &plain_play(&inputs, clock.tick()));
            prop_assert!(timeline.used_bytes() <= budget);
        }
    }
}

#[test]
fn a_refused_seek_changes_nothing() {
    let (mut clock, mut timeline) = played();
    frame(&mut clock, ms(5), &mut timeline);
    let before = (timeline.world().clone(), clock.render_time());
    let error = timeline.seek(&mut clock, Tick::new(1001)).unwrap_err();
    assert_eq!(
        error.to_string(),
        "the timeline does not hold tick 1001; it runs from tick 0 to tick 1000"
    );
    assert!(matches!(
        timeline.seek(&mut self::clock(30), Tick::ZERO),
        Err(Error::RateMismatch { .. })
    ));
    let reversed = timeline.to_recording(Tick::new(9)..Tick::new(8), &mut before.0.clone(), digest);
    assert!(matches!(reversed, Err(Error::SpanReversed { .. })));
    assert_eq!((timeline.world().clone(), clock.render_time()), before);
}

#[test]
fn a_budget_too_small_for_one_keyframe_is_refused() {
    let message = timeline(&clock(60), 1000).unwrap_err().to_string();
    assert!(
        message.starts_with("the budget of 1000 bytes is too small for one keyframe"),
        "{message}"
    );
}

#[test]
fn a_timeline_that_starts_late_keeps_its_stamps_and_holds_nothing_earlier() {
    let mut clock = clock(60);
    clock.restore(Tick::new(3));
    take_a_stamp(&mut clock);
    let mut timeline = timeline(&clock, 1 << 20).unwrap();
    clock.run_ticks(Ticks::ONE, &mut timeline);
    let first = timeline.world().clone();
    assert!(timeline.seek(&mut clock, Tick::new(2)).is_err());
    timeline.seek(&mut clock, Tick::new(3)).unwrap();
    clock.run_ticks(Ticks::ONE, &mut timeline);
    assert_eq!((timeline.world(), first.0.last_sale.unwrap().to_string()), (&first, "3#2".into()));
}

#[rstest]
fn a_clock_that_is_moved_behind_its_back_is_a_panic_that_a_seek_mends(
    #[values(false, true)] by_rate: bool,
) {
    let (mut clock, mut timeline) = played();
    let before = timeline.world().clone();
    if by_rate {
        _ = clock.set_rate(hz(30))
    } else {
        clock.reset()
    }
    let message = panic_of(|| clock.run_ticks(Ticks::new(10), &mut timeline));
    assert!(
        message.contains("at tick 1000 of 60 Hz") && message.contains("new timeline"),
        "{message}"
    );
    _ = clock.set_rate(hz(60));
    timeline.seek(&mut clock, Tick::new(1000)).unwrap();
    assert_eq!((timeline.world(), timeline.fault()), (&before, None));
}

fn opened(
    recording: Recording<u64>,
    digest: fn(&Halting, SimTime) -> u64,
) -> (Clock, Timeline<Halting, u64>) {
    let clock = clock(60);
    let mut timeline = timeline(&clock, 1 << 20).unwrap().with_keyframe_spacing(Ticks::new(5));
    timeline.open(recording, digest).unwrap();
    (clock, timeline)
}

fn whole(timeline: &Timeline<Halting, u64>) -> Recording<u64> {
    timeline
        .to_recording(Tick::ZERO..timeline.end().tick(), &mut Halting(Farm::new()), digest)
        .unwrap()
}

#[test]
fn an_opened_recording_can_be_scrubbed_and_given_back() {
    let (mut old_clock, mut old) = played();
    let (mut clock, mut timeline) = opened(whole(&old), digest);
    assert_eq!(whole(&timeline), whole(&old));
    for tick in [500, 499, 1000, 0, 708].map(Tick::new) {
        timeline.seek(&mut clock, tick).unwrap();
        old.seek(&mut old_clock, tick).unwrap();
        assert_eq!(timeline.world(), old.world());
    }
    assert!(matches!(timeline.open(whole(&old), digest), Err(Error::TickMismatch { .. })));
}

#[test]
fn a_recording_that_differs_stops_each_seek_that_passes_it() {
    let wrong_from_300 =
        |world: &_, now: SimTime| digest(world, now) ^ u64::from(now.tick().get() >= 300);
    let (mut clock, mut timeline) = opened(whole(&played().1), wrong_from_300);
    for _ in 0..2 {
        let error = timeline.seek(&mut clock, Tick::new(900)).unwrap_err();
        assert_eq!(error.to_string(), "the replay differs from the recording at tick 300");
        assert_eq!(clock.run_ticks(Ticks::ONE, &mut timeline).ran(), Ticks::ZERO);
    }
    assert_eq!(timeline.seek(&mut clock, Tick::new(299)), Ok(()));
}

#[rstest]
fn a_long_seek_is_spread_over_frames(#[values(1, 5, 7)] steps: u64) {
    let old = played().1;
    let (mut clock, mut timeline) = opened(whole(&old), digest);
    let mut fractions = vec![0.0];
    while fractions.last() != Some(&1.0) {
        let progress =
            timeline.seek_within(&mut clock, Tick::new(1000), Ticks::new(steps)).unwrap();
        assert_eq!(
            (progress.done + progress.left, Tick::ZERO + progress.done),
            (Ticks::new(1000), clock.tick())
        );
        fractions.push(progress.fraction());
    }
    assert!(fractions.len() > 5 && fractions.is_sorted_by(|a, b| a < b));
    assert_eq!(timeline.world(), old.world());
}

thread_local! {
    static STEPS: Cell<u64> = const { Cell::new(0) };
    static IS_LOADED: Cell<bool> = const { Cell::new(true) };
}

/// Walks a metre a tick, with a footstep, and never coasts.
#[derive(Clone, Default)]
struct Walker {
    x: Interpolated<f64>,
    footsteps: Cues<u64>,
}

impl FixedStepper for Walker {
    fn step(&mut self, step: &mut Step) {
        STEPS.set(STEPS.get() + 1);
        self.x.set(step.now(), self.x.get(step.now()) + 1.0);
        self.footsteps.raise(step.now(), step.tick().get());
    }

    fn is_ready(&self, tick: Tick) -> bool {
        IS_LOADED.get() || tick.get() < 150
    }
}

impl InputHandler<()> for Walker {
    fn handle(&mut self, _: Input<()>, _: &mut Step) {}
}

/// A keyframe of 1 KB that has no cues, as a save has none.
fn save(walker: &Walker) -> Keyframe<Walker> {
    Keyframe::saved(walker.x.get(at(0)).to_le_bytes().repeat(125), |walker, bytes| {
        let x = f64::from_le_bytes(bytes[..8].try_into().unwrap());
        *walker = Walker { x: Interpolated::new(x), footsteps: Cues::new() };
    })
}

#[rstest]
fn the_picture_shows_the_tick_and_no_skipped_cue(
    #[values(save, |walker: &_| Keyframe::cloned(walker, 0))] keyframe: fn(
        &Walker,
    ) -> Keyframe<Walker>,
) {
    let (mut clock, mut ear) = (clock(100), CueReader::new());
    let mut timeline = Timeline::new(Walker::default(), &clock, 1 << 20, keyframe)
        .unwrap()
        .with_keyframe_spacing(Ticks::new(120));
    clock.run_ticks(Ticks::new(600), &mut timeline);
    for tick in [130, 400, 240, 0, 600] {
        timeline.seek(&mut clock, Tick::new(tick)).unwrap();
        assert_eq!(timeline.world().x.sample(clock.render_time()), tick as f64);

        frame(&mut clock, ms(35), &mut timeline);
        let (walker, at) = (timeline.world(), clock.render_time());
        assert_eq!(walker.x.sample(at), tick as f64 + 2.5);
        assert_eq!(ear.read(&walker.footsteps, at).collect::<Vec<_>>(), [tick, tick + 1]);
    }
}

#[test]
fn a_seek_waits_for_a_world_that_is_not_ready() {
    let mut clock = clock(60);
    let mut timeline = Timeline::new(Walker::default(), &clock, 1 << 20, save).unwrap();
    clock.run_ticks(Ticks::new(600), &mut timeline);
    IS_LOADED.set(false);
    let error = timeline.seek(&mut clock, Tick::new(200)).unwrap_err();
    assert_eq!(
        error.to_string(),
        "the seek stopped at tick 150, because the world is not ready for it"
    );
    IS_LOADED.set(true);
    assert_eq!((timeline.seek(&mut clock, Tick::new(200)), clock.tick().get()), (Ok(()), 200));
}

#[test]
fn thinning_keeps_memory_in_the_budget_and_seeks_short() {
    let (mut clock, budget) = (clock(60), 250_000);
    let walker = Walker { footsteps: Cues::with_limits(ms(0), 0), ..Walker::default() };
    let mut timeline =
        Timeline::new(walker, &clock, budget, save).unwrap().with_keyframe_spacing(Ticks::new(10));
    let heap =
        allocation_counter::measure(|| _ = clock.run_ticks(Ticks::new(200_000), &mut timeline));
    assert!((budget as u64 / 2..budget as u64 + 2000).contains(&heap.bytes_max), "{heap:?}");

    let mut steps_to = |tick| {
        STEPS.set(0);
        timeline.seek(&mut clock, Tick::new(tick)).unwrap();
        STEPS.get()
    };
    assert!((199_800..200_000).rev().all(|tick| steps_to(tick) < 10));
    // About 200 keyframes fit, which would be one in 1,000 ticks.
    assert!((0..200).rev().all(|part| steps_to(part * 997) < 2600));
}

#[test]
fn rewinding_and_branching_keeps_seeks_short() {
    let mut clock = clock(60);
    let walker = Walker { footsteps: Cues::with_limits(ms(0), 0), ..Walker::default() };
    let mut timeline = Timeline::new(walker, &clock, 1 << 24, save).unwrap();
    for _ in 0..100 {
        clock.run_ticks(Ticks::new(1200), &mut timeline);
        STEPS.set(0);
        let target = clock.tick() - Ticks::new(600);
        timeline.seek(&mut clock, target).unwrap();
        timeline.branch();
        assert!(STEPS.get() < 900);
    }
}

/// A sum that panics half-way through the part of a tick that an input names.
#[derive(Clone, Debug, Default, PartialEq)]
struct Fragile {
    sum: u64,
    fails_in: Option<&'static str>,
}

impl Fragile {
    fn add(&mut self, part: &str, amount: u64) {
        self.sum += amount;
        assert!(self.fails_in != Some(part) || part == "coast" && amount < 2);
    }
}

impl FixedStepper for Fragile {
    fn step(&mut self, _: &mut Step) {
        self.add("step", 1);
    }

    fn coast(&mut self, _: SimTime, limit: Ticks) -> Ticks {
        self.add("coast", limit.get());
        limit
    }
}

impl InputHandler<&'static str> for Fragile {
    fn handle(&mut self, input: Input<&'static str>, _: &mut Step) {
        self.fails_in = Some(input.event());
        self.add("handle", 1000);
    }
}

#[rstest]
fn a_seek_mends_a_world_that_panicked(#[values("handle", "step", "coast")] part: &'static str) {
    let (mut clock, mut queue) = (clock(60), InputQueue::new());
    let keyframe = |world: &Fragile| Keyframe::cloned(world, 0);
    let mut timeline = Timeline::new(Fragile::default(), &clock, 1 << 20, keyframe).unwrap();
    clock.run_ticks(Ticks::new(50), &mut timeline);
    queue.push(part).unwrap();
    let fail = || clock.run_ticks(Ticks::new(9), &mut queue.feed(&clock, &mut timeline));
    assert!(std::panic::catch_unwind(std::panic::AssertUnwindSafe(fail)).is_err());

    let end = timeline.end().tick();
    timeline.seek(&mut clock, end).unwrap();
    if part == "coast" {
        return assert_eq!((end.get(), timeline.world().sum), (51, 1051));
    }
    clock.run_ticks(Ticks::ONE, &mut timeline);
    assert_eq!((end.get(), timeline.world()), (50, &Fragile { sum: 51, fails_in: None }));
}

#[rstest]
fn an_edit_of_the_state_is_named_also_after_a_seek_has_undone_it(
    #[values(0, 1)] gold: u64,
    #[values(0, 30, 2000)] ticks_after: u64,
    #[values(false, true)] seeks: bool,
) {
    let (mut clock, mut timeline) = played();
    timeline.world_mut().0.gold += gold;
    let end = Tick::new(1000 + ticks_after);
    GameClock::starting_at(clock.time()).run_until(end, &mut timeline);
    clock.restore(end);
    if seeks {
        timeline.seek(&mut clock, Tick::new(500)).unwrap();
        GameClock::starting_at(clock.time()).run_until(end, &mut timeline);
    }
    let made = timeline.to_recording(Tick::ZERO..end, &mut Halting(Farm::new()), digest);
    let expected = (gold > 0).then_some(Tick::new(1000));
    assert_eq!(
        made.err().map(
            |error| matches!(error, Error::WorldEdited { tick, .. } if Some(tick) == expected)
        ),
        expected.map(|_| true)
    );
}

/// A world of one number, which counts its steps and loads.
#[derive(Clone)]
struct Tally<'a>(u64, &'a Cell<u64>);

impl FixedStepper for Tally<'_> {
    fn step(&mut self, _: &mut Step) {
        self.1.set(self.1.get() + 1);
    }

    fn coast(&mut self, _: SimTime, limit: Ticks) -> Ticks {
        if self.0 > 0 { limit } else { Ticks::ZERO }
    }
}

impl InputHandler<[i32; 3]> for Tally<'_> {
    fn handle(&mut self, _: Input<[i32; 3]>, _: &mut Step) {}
}

#[rstest]
fn it_says_what_its_inputs_take_and_can_let_them_go(#[values(1, 1_000_000)] ticks_apart: u64) {
    const COUNT: usize = 100_000;
    let (mut clock, steps) = (clock(60), Cell::new(0));
    let mut timeline =
        Timeline::new(Tally(1, &steps), &clock, 1 << 26, |world| Keyframe::cloned(world, 0))
            .unwrap();
    let mut queue = InputQueue::new();
    let heap = allocation_counter::measure(|| {
        for _ in 0..COUNT {
            queue.push([1, 2, 3]).unwrap();
            clock.run_ticks(Ticks::new(ticks_apart), &mut queue.feed(&clock, &mut timeline));
        }
    });
    let (held, said) = (heap.bytes_current as usize, timeline.used_bytes());
    assert!(held <= COUNT * (12 + 8) && said.abs_diff(held) < held / 50, "{held} and {said}");

    let middle = Tick::new(clock.tick().get() / 2);
    timeline.forget_before(middle);
    assert!(timeline.start().tick() <= middle && timeline.used_bytes() < said * 52 / 100);
    timeline.seek(&mut clock, middle).unwrap();
}

#[test]
fn a_clone_that_may_hide_a_heap_is_kept_only_so_often() {
    #[derive(Clone)]
    struct Counted(std::rc::Rc<()>);

    impl FixedStepper for Counted {
        fn step(&mut self, _: &mut Step) {}
    }

    impl InputHandler<()> for Counted {
        fn handle(&mut self, _: Input<()>, _: &mut Step) {}
    }

    let mut clock = clock(60);
    let timeline = Timeline::<_, ()>::new(Counted(().into()), &clock, 1 << 26, |world| {
        Keyframe::cloned(world, 0)
    });
    let mut timeline = timeline.unwrap().with_keyframe_spacing(Ticks::ONE);
    clock.run_ticks(Ticks::new(5000), &mut timeline);
    assert_eq!(std::rc::Rc::strong_count(&timeline.world().0), 1025);
}

#[test]
fn a_slider_costs_steps_only_for_the_ticks_that_it_crosses() {
    let (mut clock, steps) = (clock(60), Cell::new(0));
    let timeline = Timeline::<_, [i32; 3]>::new(Tally(0, &steps), &clock, 100_000, |world| {
        Keyframe::cloned(world, 1000)
    });
    let mut timeline = timeline.unwrap().with_keyframe_spacing(Ticks::new(20_000));
    clock.run_ticks(Ticks::new(100_000), &mut timeline);
    let mut slide = |quarters: u64| {
        let target = sync::Moment::new(Tick::new(quarters / 4), (quarters % 4) as f64 / 4.0);
        timeline.seek_to_moment(&mut clock, target).unwrap();
        steps.take()
    };
    slide(4 * 59_000 + 1);
    assert_eq!([slide(4 * 59_000 + 1), slide(4 * 59_000 + 3)], [0, 0]);
    assert!((4 * 59_001..4 * 59_100).map(&mut slide).all(|steps| steps <= 1));
    slide(4 * 59_098 + 1);
    for (from, to) in [(59_098, 59_000), (59_000, 40_000)] {
        let steps: u64 = (4 * to..4 * from).rev().map(&mut slide).sum();
        assert!(steps <= 9 * (from - to), "{steps} steps back from {from}");
    }
}
