//! Things that do a little work, and go back to sleep.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use tickwarp::Tick;
use tickwarp::gameplay::Sleepers;

use crate::race::{Contender, Race};

/// Its due tick, its work so far, and whatever else it has.
type Thing<const WORDS: usize> = [u64; WORDS];

#[derive(Clone, Copy, Debug)]
enum Sleeps {
    /// Any length, up to twice the mean.
    Even,
    /// Three in four are of 1 to 4 ticks, and the others are long.
    ShortAndLong,
}

#[derive(Clone, Copy)]
struct Load {
    count: u32,
    /// One thing in so many is awake.
    mean_sleep: u64,
    sleeps: Sleeps,
}

impl Load {
    /// Far enough on for the load to be steady.
    fn start(self) -> u64 {
        20 * self.mean_sleep
    }

    #[inline]
    fn sleep(self, id: u32, now: u64) -> u64 {
        let mixed = (u64::from(id) << 32 | now).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        let dice = (mixed ^ mixed >> 32).wrapping_mul(0xD6E8_FEB8_6659_FD93) >> 32;
        let longest = match self.sleeps {
            Sleeps::Even => 2 * self.mean_sleep - 1,
            Sleeps::ShortAndLong if !dice.is_multiple_of(4) => 4,
            Sleeps::ShortAndLong => 8 * self.mean_sleep - 16,
        };
        1 + ((dice * longest) >> 32)
    }

    fn things<const WORDS: usize>(self) -> Vec<Thing<WORDS>> {
        let thing = |id| {
            let mut thing = [0; WORDS];
            while thing[0] < self.start() {
                thing[0] += self.sleep(id, thing[0]);
            }
            thing
        };
        (0..self.count).map(thing).collect()
    }

    /// Works if the thing is due, and returns what that adds to the checksum.
    #[inline]
    fn visit<const WORDS: usize>(self, id: u32, thing: &mut Thing<WORDS>, now: u64) -> u64 {
        if thing[0] > now {
            return 0;
        }
        (thing[0], thing[1]) = (now + self.sleep(id, now), thing[1] + 1);
        thing[1] * u64::from(id)
    }

    fn contender(
        self,
        name: &'static str,
        mut tick: impl FnMut(u64) -> u64 + 'static,
    ) -> Contender<'static> {
        // The first tick looks at everything, and is not timed.
        let (mut now, mut checksum) = (self.start(), tick(self.start()));
        let awake = u64::from(self.count) / self.mean_sleep;
        let ticks = 200_u64.div_ceil(awake);
        Contender::new(name, (awake * ticks) as usize, move || {
            for _ in 0..ticks {
                now += 1;
                checksum = checksum.wrapping_add(tick(now));
            }
            checksum
        })
    }

    fn race<const WORDS: usize>(self) {
        let mut things = self.things::<WORDS>();
        let (mut sleepers, mut own) = (Sleepers::new(), things.clone());
        let ours = self.contender("tickwarp", move |now| {
            let mut sum = 0;
            while let Some(id) = sleepers.next_awake(Tick::new(now), self.count) {
                let thing = &mut own[id as usize];
                sum += self.visit(id, thing, now);
                sleepers.wake_at(id, Tick::new(thing[0]));
            }
            sum
        });

        let mut own = things.clone();
        let mut heap: BinaryHeap<_> =
            own.iter().zip(0..).map(|(thing, id)| Reverse((thing[0], id))).collect();
        let heap = self.contender("BinaryHeap", move |now| {
            let mut sum = 0;
            while let Some(&Reverse((due, id))) = heap.peek().filter(|next| next.0.0 <= now) {
                heap.pop();
                let thing = &mut own[id as usize];
                // Lazy deletion: an entry that a wake has replaced is skipped.
                if thing[0] == due {
                    sum += self.visit(id, thing, now);
                    heap.push(Reverse((thing[0], id)));
                }
            }
            sum
        });

        let scan = self.contender("a scan", move |now| {
            things.iter_mut().zip(0..).map(|(thing, id)| self.visit(id, thing, now)).sum()
        });
        let Self { count, mean_sleep, sleeps } = self;
        let (bytes, share) = (8 * WORDS, 100.0 / mean_sleep as f64);
        let title = format!(
            "A thing awake, of {count} of {bytes} bytes, {share:.1}% awake, {sleeps:?} sleeps"
        );
        let is_slow = count as usize * bytes > 20_000_000 || count as u64 / mean_sleep > 2000;
        let rounds_per_turn = if is_slow { 10 } else { 200 };
        Race { title: &title, turns: 5, rounds_per_turn, tolerance: Some(0) }
            .run(vec![ours, heap, scan]);
    }
}

pub fn all() {
    let both_sizes = |load: Load| (load.race::<2>(), load.race::<32>());
    for (count, mean_sleep) in [(1000, 100), (100_000, 100), (1_000_000, 1000)] {
        for sleeps in [Sleeps::Even, Sleeps::ShortAndLong] {
            both_sizes(Load { count, mean_sleep, sleeps });
        }
    }
    for count in [1000, 100_000] {
        both_sizes(Load { count, mean_sleep: 1, sleeps: Sleeps::Even });
    }
    // Where a scan becomes the faster.
    for mean_sleep in [200, 50, 20, 10] {
        both_sizes(Load { count: 100_000, mean_sleep, sleeps: Sleeps::Even });
    }
}
