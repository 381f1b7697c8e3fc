use core::ops::Range;
use core::time::Duration;

use fastrand::Rng;

/// A network link for tests, which says how long each packet takes.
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
pub struct MockLink {
    least: Duration,
    seed: u64,
    jitter: Duration,
    longest_burst: Duration,
    loss: f64,
    outage: Range<Duration>,
}

/// One burst begins in each span of this length.
const BURST_EVERY: Duration = Duration::from_secs(4);

impl MockLink {
    /// A link on which every packet takes `delay`. The seed is for the faults that you add.
    pub const fn steady(delay: Duration, seed: u64) -> Self {
        let none = Duration::ZERO;
        Self {
            least: delay,
            seed,
            jitter: none,
            longest_burst: none,
            loss: 0.0,
            outage: none..none,
        }
    }

    /// Delays each packet by `mean` more on average, with a long tail. That can reorder packets.
    pub fn jittery(self, mean: Duration) -> Self {
        Self { jitter: mean, ..self }
    }

    /// About every 4 s, stalls for up to `longest` and then delivers all that it held up. A stall
    /// lasts at most 4 s.
    pub fn bursty(self, longest: Duration) -> Self {
        Self { longest_burst: longest.min(BURST_EVERY), ..self }
    }

    /// Loses this share of the packets, from 0 to 1. Half of the losses come in runs of 50 ms.
    pub fn lossy(self, share: f64) -> Self {
        Self { loss: share, ..self }
    }

    /// Loses every packet that is sent in `span`.
    pub fn outage(self, span: Range<Duration>) -> Self {
        Self { outage: span, ..self }
    }

    /// How long a packet that is sent at `sent` takes, or `None` if it is lost.
    pub fn delay(&self, sent: Duration) -> Option<Duration> {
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
