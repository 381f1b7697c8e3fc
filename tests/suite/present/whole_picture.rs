//! Motion, births, deaths and cues agree on one instant, however time is delivered.

use std::collections::{BTreeMap, BTreeSet};

use proptest::prelude::*;
use tickwarp::prelude::*;

use crate::common::*;

const FLIGHT: f64 = 3.0;

/// Fires at the ticks that it is told. A shot flies one unit a tick, and ends after `FLIGHT`.
#[derive(Clone, Default)]
struct Range {
    /// By the tick that fired them.
    shots: BTreeMap<u64, (Interpolated<f64>, Lifetime)>,
    /// The tick that fired the shot, and whether this is its impact.
    cues: Cues<(u64, bool)>,
}

struct Playing<'a> {
    range: &'a mut Range,
    triggers: &'a BTreeSet<u64>,
    halts: bool,
}

impl FixedStepper for Playing<'_> {
    fn step(&mut self, step: &mut Step) {
        let (Range { shots, cues }, now) = (&mut *self.range, step.now());
        shots.retain(|_, (_, life)| !life.is_removable(now));
        for (fired, (x, life)) in shots.iter_mut().filter(|shot| shot.1.1.is_alive()) {
            x.set(now, x.get(now) + 1.0);
            if *x.get(now) == FLIGHT {
                life.end(now);
                cues.raise(now, (*fired, true));
                if self.halts {
                    step.halt();
                }
            }
        }
        if self.triggers.contains(&now.tick().get()) {
            shots.insert(now.tick().get(), (Interpolated::new(0.0), Lifetime::new(now)));
            cues.raise(now, (now.tick().get(), false));
        }
    }

    fn coast(&mut self, from: SimTime, limit: Ticks) -> Ticks {
        let next = self
            .triggers
            .range(from.tick().get()..)
            .next()
            .map_or(Tick::MAX, |tick| Tick::new(*tick));
        if self.range.shots.is_empty() { limit.min(from.tick().until(next)) } else { Ticks::ZERO }
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn things_are_seen_and_heard_exactly_when_the_picture_is_there(
        mut triggers in prop::collection::btree_set(0..400_u64, 0..60),
        halts: bool,
        frames in prop::collection::vec((prop_oneof![1..8_u64, 10..100_u64], 0..14_u8, 0..8_u64), 1..150),
    ) {
        let (mut clock, mut range, mut reader) = (clock(60), Range::default(), CueReader::new());
        let (mut saves, mut given) = (vec![(Tick::ZERO, range.clone())], BTreeSet::new());
        for (millis, action, number) in frames {
            match action {
                0 => clock.set_paused(number < 2),
                1 => clock.set_time_scale(scale([0.0, 0.3, 1.0, 1.0, 1.0, 1.0, 6.0, 50.0][number as usize])),
                2 => clock.show_latest(),
                3 => clock.owe(Ticks::new(number)),
                4 | 5 => {
                    // A correction adds or takes away a shot, and the ticks since run again.
                    saves.truncate(saves.len().saturating_sub(number as usize).max(1));
                    let (now, (then, saved)) = (clock.tick(), saves.last().unwrap());
                    if !triggers.remove(&(then.get() + number)) {
                        triggers.insert(then.get() + number);
                    }
                    range = saved.clone();
                    clock.rewind(*then);
                    while clock.tick() < now {
                        clock.commit_step(&mut Playing { range: &mut range, triggers: &triggers, halts });
                    }
                }
                _ => {}
            }
            clock.advance_by(ms(millis), &mut Playing { range: &mut range, triggers: &triggers, halts });
            saves.push((clock.tick(), range.clone()));

            let at = clock.render_time();
            let flown = |fired: u64| at.secs_since(crate::common::at(fired + 1)) * 60.0;
            let in_flight = triggers.iter().copied().filter(|fired| (0.0..FLIGHT - 1e-12).contains(&flown(*fired)));
            let visible = range.shots.iter().filter(|shot| shot.1.1.is_visible(at));
            prop_assert!(visible.clone().map(|shot| *shot.0).eq(in_flight));
            prop_assert!(visible.clone().all(|(fired, (x, _))| (x.sample(at) - flown(*fired)).abs() < 1e-9));

            let due = triggers.iter().flat_map(|fired| [(*fired, false), (*fired, true)]);
            let due = due.filter(|(fired, impact)| flown(*fired) >= if *impact { FLIGHT - 1e-12 } else { 0.0 });
            let mut new: Vec<_> = due.filter(|cue| given.insert(*cue)).collect();
            new.sort_by_key(|(fired, impact)| (fired + u64::from(*impact) * FLIGHT as u64, *fired));
            // A correction can add cues that are already past the age limit.
            new.retain(|(fired, impact)| flown(*fired) - f64::from(*impact) * FLIGHT <= 600.0);
            prop_assert_eq!(reader.read(&range.cues, at).collect::<Vec<_>>(), new);
        }
    }
}
