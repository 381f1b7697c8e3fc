//! Timers that fire and are set again. In each tick, about one in a thousand does.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::hint::black_box;
use std::time::Duration;

use bevy_time::{Timer, TimerMode};
use tickwarp::{Scheduler, Tick, Ticks};

use crate::race::{Contender, Race};

const LONGEST: u64 = 2000;
const TICK: Duration = Duration::from_micros(15_625);

/// From 1 to `LONGEST` ticks, scattered, and the same for every contender.
fn delay(id: u32, now: u64) -> u64 {
    let mixed = (u64::from(id) << 32 | now).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    let scattered = (mixed ^ mixed >> 32).wrapping_mul(0xD6E8_FEB8_6659_FD93) >> 32;
    1 + ((scattered * LONGEST) >> 32)
}

/// The ticks in a round: one, or enough for a hundred firings, which can be timed.
fn ticks_a_round(pending: u32) -> u32 {
    100_000_u32.div_ceil(pending)
}

/// `tick` fires what is due, sets it again, and returns the sum of the ids that fired.
fn contender<S: 'static>(
    name: &'static str,
    pending: u32,
    build: impl FnOnce() -> S,
    tick: impl Fn(&mut S, u64) -> u64 + 'static,
) -> Contender<'static> {
    Contender::weighed(|| {
        let (mut timers, mut now, mut checksum) = (build(), 0, 0_u64);
        let mut run = move |ticks: u64| {
            for _ in 0..ticks {
                now += 1;
                // As in a game, other code runs between ticks.
                checksum = checksum.wrapping_add(tick(black_box(&mut timers), now) * now);
            }
            checksum
        };
        // Until every first timer has fired, the load is not steady.
        run(LONGEST);
        let ticks = ticks_a_round(pending);
        Contender::new(name, (ticks * pending / 1000) as usize, move || run(ticks.into()))
    })
}

fn ours(pending: u32) -> Contender<'static> {
    let build = || {
        let mut timers = Scheduler::new();
        (0..pending).for_each(|id| _ = timers.schedule_at(Tick::new(delay(id, 0)), id));
        timers
    };
    contender("tickwarp", pending, build, |timers, now| {
        let mut fired = 0;
        while let Some((due, id)) = timers.pop_due(Tick::new(now)) {
            fired += u64::from(id);
            timers.schedule_at(due + Ticks::new(delay(id, now)), id);
        }
        fired
    })
}

/// `period` gives the wait after a firing, from the timer's id and the tick.
fn heap(pending: u32, period: impl Fn(u32, u64) -> u64 + 'static) -> Contender<'static> {
    // The serial gives it the same stable order.
    let build = || {
        (
            (0..pending)
                .map(|id| Reverse((delay(id, 0), u64::from(id), id)))
                .collect::<BinaryHeap<_>>(),
            u64::from(pending),
        )
    };
    contender("BinaryHeap", pending, build, move |(heap, serial), now| {
        let mut fired = 0;
        while let Some(&Reverse((_, _, id))) = heap.peek().filter(|next| next.0.0 <= now) {
            heap.pop();
            fired += u64::from(id);
            *serial += 1;
            heap.push(Reverse((now + period(id, now), *serial, id)));
        }
        fired
    })
}

fn wheel(pending: u32) -> Contender<'static> {
    const SLOTS: u64 = 2048;
    let build = || {
        let mut slots = vec![Vec::new(); SLOTS as usize];
        (0..pending).for_each(|id| slots[delay(id, 0) as usize].push(id));
        slots
    };
    contender("a wheel with no cancel", pending, build, |slots, now| {
        let due = std::mem::take(&mut slots[(now % SLOTS) as usize]);
        due.iter().for_each(|id| slots[((now + delay(*id, now)) % SLOTS) as usize].push(*id));
        due.into_iter().map(u64::from).sum()
    })
}

fn bevy(pending: u32) -> Contender<'static> {
    let timer = |id, now| Timer::new(TICK * delay(id, now) as u32, TimerMode::Once);
    let build = || (0..pending).map(|id| timer(id, 0)).collect::<Vec<_>>();
    contender("bevy Timers", pending, build, move |timers, now| {
        let mut fired = 0;
        for (id, slot) in (0..).zip(timers) {
            if slot.tick(TICK).just_finished() {
                fired += u64::from(id);
                *slot = timer(id, now);
            }
        }
        fired
    })
}

fn race(title: &str, pending: u32, contenders: Vec<Contender>) {
    let title = format!("{title} firing, with {pending} pending");
    Race { title: &title, turns: 5, rounds_per_turn: 1000, tolerance: Some(0) }.run(contenders);
}

pub fn one_shots(pending: u32) {
    let contenders = vec![ours(pending), heap(pending, delay), wheel(pending), bevy(pending)];
    race("A timer", pending, contenders);
}

/// The same load from timers that repeat, each with its own period.
pub fn repeating(pending: u32) {
    let period = |id, _| LONGEST / 4 + delay(id, 1) / 2;
    let build = || {
        let mut timers = Scheduler::new();
        for id in 0..pending {
            timers
                .schedule_every(Tick::new(delay(id, 0)), Ticks::new(period(id, 0)), id)
                .expect("the period is not zero");
        }
        timers
    };
    let ours = contender("tickwarp", pending, build, |timers, now| {
        std::iter::from_fn(|| timers.pop_due(Tick::new(now))).map(|(_, id)| u64::from(id)).sum()
    });
    race("A repeating timer", pending, vec![ours, heap(pending, period)]);
}
