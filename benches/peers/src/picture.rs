//! What a frame reads besides interpolated values: histories and cues.

use std::collections::VecDeque;
use std::hint::black_box;

use glam::Vec3;
use tickwarp::prelude::*;

use crate::race::{Contender, Race};

const STATES: u64 = 32;

type States = VecDeque<(u64, Vec3)>;

fn at(tick: u64) -> SimTime {
    SimTime::new(Tick::new(tick), TickRate::HZ_60)
}

/// Halfway from `tick` to the next.
fn instant(tick: u64) -> PresentationInstant {
    let mut clock = SimulationClock::new(ManualSource::new(), TickRate::HZ_60);
    clock.commit_ticks(Ticks::new(tick + 1));
    clock.render_time_at(0.5).expect("that is an alpha")
}

fn sampling<H: 'static>(
    name: &'static str,
    histories: Vec<H>,
    sample: impl Fn(&H) -> Vec3 + 'static,
) -> Contender<'static> {
    Contender::new(name, histories.len(), move || {
        let mut sum = 0;
        let heap = allocation_counter::measure(|| {
            sum = black_box(&histories)
                .iter()
                .map(|history| u64::from(sample(history).x.to_bits()))
                .sum();
        });
        assert_eq!(heap.count_total, 0, "{name} allocated");
        sum
    })
}

/// `reached` of the states are at or before `tick`.
fn lerp(states: &States, reached: usize, tick: u64) -> Vec3 {
    let (from, a) = states[reached.saturating_sub(1)];
    match states.get(reached) {
        Some(&(to, b)) if reached > 0 => {
            a + (b - a) * (((tick - from) as f64 + 0.5) / (to - from) as f64) as f32
        }
        _ => a,
    }
}

/// Each history has a state for every third tick, as from a server that sends at 20 Hz.
pub fn histories(count: usize) {
    let states = |id: usize| {
        (0..STATES).map(move |state| (3 * state, Vec3::splat((id as u64 + state) as f32)))
    };
    for states_back in [2, 20] {
        let tick = black_box(3 * (STATES - 1 - states_back));
        let ours = (0..count).map(|id| {
            let mut history = History::new(STATES as usize);
            states(id).for_each(|(tick, place)| history.insert(at(tick), place));
            history
        });
        let by_hand = || (0..count).map(|id| states(id).collect::<States>()).collect();
        let now = black_box(instant(tick));
        let title = format!(
            "Sample one of {count} histories of {STATES} states, {states_back} states back"
        );
        Race { title: &title, turns: 10, rounds_per_turn: 10, tolerance: Some(0) }.run(vec![
            sampling("tickwarp", ours.collect(), move |history| {
                history.sample(now).unwrap_or_default()
            }),
            sampling("a binary search", by_hand(), move |states| {
                lerp(states, states.partition_point(|state| state.0 <= tick), tick)
            }),
            sampling("a scan from the newest", by_hand(), move |states| {
                lerp(
                    states,
                    states.iter().rposition(|state| state.0 <= tick).map_or(0, |index| index + 1),
                    tick,
                )
            }),
        ]);
    }
}

/// A tick raises four cues, and a frame reads them.
pub fn cues() {
    const TICKS: u64 = 1000;
    let contender = |name, kept: u32| {
        let (mut cues, mut reader) =
            (Cues::with_limits(std::time::Duration::MAX, kept), CueReader::new());
        let mut clock = SimulationClock::new(ManualSource::new(), TickRate::HZ_60);
        let mut play = move |ticks| {
            let mut sum = 0;
            for _ in 0..ticks {
                (0..4_u64).for_each(|cue| cues.raise(clock.time(), cue));
                clock.commit_tick();
                sum += reader.read(&cues, clock.render_time()).sum::<u64>();
            }
            sum
        };
        play(25_000);
        Contender::new(name, 4 * TICKS as usize, move || play(TICKS))
    };
    Race { title: "Raise and read a cue", turns: 50, rounds_per_turn: 5, tolerance: Some(0) }.run(
        vec![
            contender("16 kept", 16),
            contender("4,096 kept", 4096),
            contender("100,000 kept", 100_000),
        ],
    );
}
