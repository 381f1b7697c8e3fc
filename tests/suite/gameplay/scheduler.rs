use proptest::prelude::*;
use tickwarp::*;

use crate::common::*;

/// A list that is searched in full, oldest scheduling first.
#[derive(Default)]
struct Model(Vec<(TimerId, u64, Option<u64>, usize)>);

impl Model {
    fn next_due(&self) -> Option<Tick> {
        self.0.iter().map(|timer| Tick::new(timer.1)).min()
    }

    fn pop_due(&mut self, now: Tick) -> Option<(Tick, usize)> {
        let first = self.next_due().filter(|due| *due <= now)?;
        let (id, due, period, event) =
            self.0.remove(self.0.iter().position(|timer| timer.1 == first.get())?);
        self.0.extend(
            period.and_then(|period| due.checked_add(period)).map(|next| (id, next, period, event)),
        );
        Some((first, event))
    }

    fn cancel(&mut self, id: TimerId) -> Option<usize> {
        Some(self.0.remove(self.0.iter().position(|timer| timer.0 == id)?).3)
    }
}

fn tick() -> impl Strategy<Value = u64> {
    prop_oneof![6 => 0..6_u64, 3 => 0..100_u64, 1 => u64::MAX - 2..=u64::MAX]
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn it_agrees_with_a_simple_model(actions in prop::collection::vec((0..11_u8, tick(), 0..1000_usize), 1..300)) {
        let (mut timers, mut model, mut ids) = (Scheduler::new(), Model::default(), Vec::new());
        for (event, (action, tick, pick)) in actions.into_iter().enumerate() {
            let (due, period) = (Tick::new(tick), [1, 2, 3, 8, 64][pick % 5]);
            match action {
                0..=2 => {
                    ids.push(timers.schedule_at(due, event));
                    model.0.push((ids[ids.len() - 1], tick, None, event));
                }
                3 => {
                    ids.push(timers.schedule_every(due, Ticks::new(period), event).unwrap());
                    model.0.push((ids[ids.len() - 1], tick, Some(period), event));
                }
                4..=5 => prop_assert_eq!(timers.pop_due(due), model.pop_due(due)),
                6..=8 if !ids.is_empty() => {
                    let id = ids[pick % ids.len()];
                    prop_assert_eq!(timers.due_at(id), model.0.iter().find(|timer| timer.0 == id).map(|timer| Tick::new(timer.1)));
                    prop_assert_eq!(timers.cancel(id), model.cancel(id));
                }
                10 if pick < 30 => {
                    timers.clear();
                    model.0.clear();
                }
                10 => {
                    timers.retain(|_, event| *event % 7 != pick % 20);
                    model.0.retain(|timer| timer.3 % 7 != pick % 20);
                    let mut listed: Vec<_> = model.0.iter().map(|timer| (timer.0, Tick::new(timer.1), &timer.3)).collect();
                    listed.sort_by_key(|timer| timer.1);
                    prop_assert_eq!(timers.iter().collect::<Vec<_>>(), listed);
                }
                _ => {
                    #[cfg(feature = "serde")]
                    let copy = postcard::from_bytes(&postcard::to_stdvec(&timers).unwrap()).unwrap();
                    #[cfg(not(feature = "serde"))]
                    let copy = timers.clone();
                    prop_assert_eq!(&std::mem::replace(&mut timers, copy), &timers);
                }
            }
            prop_assert_eq!((timers.next_due(), timers.len(), timers.is_empty()), (model.next_due(), model.0.len(), model.0.is_empty()));
        }
    }
}

#[test]
fn one_shot_events_need_not_be_clone() {
    let mut timers = Scheduler::<Box<dyn FnOnce() -> u8>>::default();
    timers.schedule_at(Tick::new(1), Box::new(|| 7));
    assert_eq!(timers.pop_due(Tick::new(5)).map(|(due, event)| (due.get(), event())), Some((1, 7)));
}

#[test]
fn a_repeating_timer_ends_at_the_last_tick() {
    let mut timers = Scheduler::new();
    timers.schedule_every(Tick::MAX - Ticks::new(3), Ticks::new(2), ()).unwrap();
    assert_eq!(std::iter::from_fn(|| timers.pop_due(Tick::MAX)).take(9).count(), 2);
}

#[test]
fn equality_and_hashing_cover_the_events_and_the_ids_to_come() {
    use std::hash::BuildHasher;

    let with = |event: char, cancelled: usize| {
        let mut timers = Scheduler::new();
        timers.schedule_at(Tick::new(5), event);
        for _ in 0..cancelled {
            let id = timers.schedule_at(Tick::new(9), 'x');
            timers.cancel(id);
        }
        timers
    };
    let hasher = std::hash::RandomState::new();
    for (other, equal) in [(with('a', 0), true), (with('b', 0), false), (with('a', 1), false)] {
        assert_eq!(
            (with('a', 0) == other, hasher.hash_one(with('a', 0)) == hasher.hash_one(&other)),
            (equal, equal)
        );
    }
}

#[rstest::rstest]
fn any_timer_of_a_crowded_tick_can_be_found(#[values(1, 2, 3)] seed: u64) {
    let (mut timers, mut rng) = (Scheduler::new(), fastrand::Rng::with_seed(seed));
    let (mut live, mut ended) = (std::collections::VecDeque::new(), Vec::new());
    for event in 0..6000 {
        // It grows for half of the run, and then shrinks.
        match rng.u32(0..10) + if event < 3000 { 0 } else { 4 } {
            0..7 => live.push_back((timers.schedule_at(Tick::ZERO, event), event)),
            7 | 10 => assert_eq!(
                timers.pop_due(Tick::ZERO).map(|fired| fired.1),
                live.pop_front().map(|first| first.1)
            ),
            _ => {
                let Some((id, event)) = live.remove(rng.usize(0..=live.len())) else { continue };
                assert_eq!(timers.cancel(id), Some(event));
                ended.push(id);
            }
        }
        assert_eq!(rng.choice(&ended).and_then(|id| timers.due_at(*id)), None);
        assert_eq!(timers.len(), live.len());
    }
}

/// It grows, goes round its wheel many times, and then drains.
#[rstest::rstest]
fn a_large_scheduler_agrees_with_a_map(
    #[values(500, 200_000)] span: u64,
    #[values(0, u64::MAX - 20_000)] start: u64,
) {
    let mut now = Tick::new(start);
    let (mut timers, mut rng) = (Scheduler::new(), fastrand::Rng::with_seed(1));
    let (mut model, mut ids) = (std::collections::BTreeMap::new(), Vec::new());
    for number in 0..400_000_u32 {
        let due = now + Ticks::new(rng.u64(..span)) - Ticks::new(3);
        if ids.is_empty() || rng.u8(..10) < if number < 150_000 { 7 } else { 1 } {
            ids.push((timers.schedule_at(due, number), due, number));
            model.insert((due, number), number);
        } else if rng.bool() {
            let (id, due, number) = ids[rng.usize(..ids.len())];
            assert_eq!(timers.cancel(id), model.remove(&(due, number)));
        } else {
            let first = model.pop_first().map(|((due, _), number)| (due, number));
            assert_eq!(timers.pop_due(Tick::MAX), first);
            now = first.map_or(now, |(due, _)| due);
        }
    }
    assert!(model.len() < 100, "{} are left", model.len());
    assert!(timers.iter().map(|timer| timer.2).eq(model.values()) && timers == timers.clone());
}
