use alloc::collections::VecDeque;
use core::iter;
use core::ops::Range;
use core::time::Duration;

use fastrand::Rng;

/// One direction of a network link, for tests. It says how long each packet takes, and can
/// [carry](Self::carrying) the packets too.
///
/// Start with a steady one, and add faults. The delay depends only on the seed and on when the
/// packet is sent, so packets can be asked about in any order.
///
/// ```
/// use std::time::Duration;
/// use tickwarp::testing::MockLink;
///
/// let ms = Duration::from_millis;
/// let wifi = MockLink::steady(ms(20), 7).jittery(ms(5)).bursty(ms(200)).outage(ms(5000)..ms(9000));
/// assert!(wifi.delay(ms(1000)).is_some_and(|delay| delay >= ms(20)));
/// assert_eq!(wifi.delay(ms(6000)), None);
/// ```
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct MockLink<P = ()> {
    faults: Faults,
    /// With when each arrives, in that order.
    travelling: VecDeque<(Duration, P)>,
}

#[derive(Clone, Debug, PartialEq)]
struct Faults {
    least: Duration,
    seed: u64,
    jitter: Duration,
    longest_burst: Duration,
    loss: f64,
    repeats: f64,
    outage: Range<Duration>,
}

/// One burst begins in each span of this length.
const BURST_EVERY: Duration = Duration::from_secs(4);

/// A repeat comes up to this long after its packet.
const LATEST_REPEAT: Duration = Duration::from_millis(100);

impl MockLink {
    /// A link on which every packet takes `delay`. The seed is for the faults that you add.
    pub const fn steady(delay: Duration, seed: u64) -> Self {
        let none = Duration::ZERO;
        let faults = Faults {
            least: delay,
            seed,
            jitter: none,
            longest_burst: none,
            loss: 0.0,
            repeats: 0.0,
            outage: none..none,
        };
        Self { faults, travelling: VecDeque::new() }
    }

    /// The same link, for packets of type `P`.
    ///
    /// ```
    /// use std::time::Duration;
    /// use tickwarp::testing::MockLink;
    ///
    /// let ms = Duration::from_millis;
    /// let mut link = MockLink::steady(ms(40), 7).carrying();
    /// link.send(ms(0), "hello");
    /// assert_eq!(link.receive(ms(39)).next(), None);
    /// assert_eq!(link.receive(ms(40)).next(), Some("hello"));
    /// ```
    pub fn carrying<P>(self) -> MockLink<P> {
        MockLink { faults: self.faults, travelling: VecDeque::new() }
    }
}

impl<P> MockLink<P> {
    /// Delays each packet by `mean` more on average, with a long tail. That can reorder packets.
    pub fn jittery(mut self, mean: Duration) -> Self {
        self.faults.jitter = mean;
        self
    }

    /// About every 4 s, stalls for up to `longest` and then delivers all that it held up. A stall
    /// lasts at most 4 s.
    pub fn bursty(mut self, longest: Duration) -> Self {
        self.faults.longest_burst = longest.min(BURST_EVERY);
        self
    }

    /// Loses this share of the packets, from 0 to 1. Half of the losses come in runs of 50 ms.
    pub fn lossy(mut self, share: f64) -> Self {
        self.faults.loss = share;
        self
    }

    /// Delivers this share of the packets that it [carries](Self::send) a second time, up to 100 ms
    /// after the first.
    pub fn repeating(mut self, share: f64) -> Self {
        self.faults.repeats = share;
        self
    }

    /// Loses every packet that is sent in `span`.
    pub fn outage(mut self, span: Range<Duration>) -> Self {
        self.faults.outage = span;
        self
    }

    /// How long a packet that is sent at `sent` takes, or `None` if it is lost.
    pub fn delay(&self, sent: Duration) -> Option<Duration> {
        self.faults.delay(sent)
    }

    /// Sends `packet` at `now`. Packets that are sent at the same time share one fate.
    pub fn send(&mut self, now: Duration, packet: P)
    where
        P: Clone,
    {
        let Some(due) = self.delay(now).map(|delay| now.saturating_add(delay)) else { return };
        let mut dice = self.faults.dice(4, now.as_nanos());
        let repeat = (dice.f64() < self.faults.repeats)
            .then(|| (due.saturating_add(LATEST_REPEAT.mul_f64(dice.f64())), packet.clone()));
        for (due, packet) in iter::once((due, packet)).chain(repeat) {
            let index = self.travelling.partition_point(|other| other.0 <= due);
            self.travelling.insert(index, (due, packet));
        }
    }

    /// Takes the packets that have arrived by `now`, in the order of their arrival. Those that you
    /// do not read stay.
    pub fn receive(&mut self, now: Duration) -> impl Iterator<Item = P> {
        iter::from_fn(move || {
            self.travelling.front().filter(|first| first.0 <= now)?;
            self.travelling.pop_front().map(|first| first.1)
        })
    }
}

impl Faults {
    fn delay(&self, sent: Duration) -> Option<Duration> {
        let mut own = self.dice(1, sent.as_nanos());
        let in_a_lost_run = self.dice(2, sent.as_millis() / 50).f64() < self.loss / 2.0;
        if self.outage.contains(&sent)
            || in_a_lost_run
            || own.f64() * (1.0 - self.loss / 2.0) < self.loss / 2.0
        {
            return None;
        }
        let jitter = -libm::log(1.0 - own.f64()) * self.jitter.as_secs_f64();

        let mut burst = self.dice(3, sent.as_nanos() / BURST_EVERY.as_nanos());
        let length = self.longest_burst.mul_f64(burst.f64());
        let start = (BURST_EVERY - length).mul_f64(burst.f64());
        let into_span = Duration::from_nanos((sent.as_nanos() % BURST_EVERY.as_nanos()) as u64);
        let held = into_span
            .checked_sub(start)
            .map_or(Duration::ZERO, |passed| length.saturating_sub(passed));

        let extra =
            Duration::try_from_secs_f64(jitter).unwrap_or(Duration::MAX).saturating_add(held);
        Some(self.least.saturating_add(extra))
    }

    fn dice(&self, purpose: u64, index: u128) -> Rng {
        let mixed = |seed| Rng::with_seed(seed).u64(..);
        Rng::with_seed(mixed(mixed(mixed(self.seed) ^ purpose) ^ index as u64))
    }
}
