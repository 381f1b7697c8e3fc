//! Accumulate: the exact sum of `delta × scale × rate`.

use crate::time::{BILLION, TickRate, Ticks, TimeScale, saturating_u64};

/// It counts in *grains*, which are so small that a nanosecond at any scale is a whole number of
/// them, and so is a tick.
#[derive(Clone, Copy, Debug)]
pub(super) struct Accumulator {
    rate: TickRate,
    /// Less than a tick.
    held: u128,
}

impl Accumulator {
    pub fn new(rate: TickRate) -> Self {
        Self { rate, held: 0 }
    }

    /// One that holds `fraction` of a tick, or as near as it can.
    pub fn holding(rate: TickRate, fraction: f64) -> Self {
        let empty = Self::new(rate);
        Self {
            held: ((fraction * empty.per_tick_f64()) as u128).min(empty.per_tick() - 1),
            ..empty
        }
    }

    /// Adds time, and takes out the whole ticks. The count saturates; the fraction is exact.
    #[inline]
    pub fn add(&mut self, nanos: u128, scale: TimeScale) -> Ticks {
        match u32::try_from(nanos) {
            Ok(nanos) => self.take_ticks(self.held + u128::from(nanos) * self.per_nano(scale)),
            Err(_) => self.add_in_halves(nanos, scale),
        }
    }

    /// For a frame of seconds or more, whose grains can need 186 bits.
    #[cold]
    fn add_in_halves(&mut self, nanos: u128, scale: TimeScale) -> Ticks {
        let mut half = Self::new(self.rate);
        let twice = half.add(nanos / 2, scale) * 2;
        twice + self.take_ticks(self.held + 2 * half.held + nanos % 2 * self.per_nano(scale))
    }

    #[inline]
    fn take_ticks(&mut self, grains: u128) -> Ticks {
        // Most frames make no tick or one, and a wide division is slow.
        let tick = self.per_tick();
        let ticks;
        (ticks, self.held) = match grains.checked_sub(tick) {
            None => (0, grains),
            Some(rest) if rest < tick => (1, rest),
            Some(_) => (saturating_u64(grains / tick), grains % tick),
        };
        Ticks::new(ticks)
    }

    /// The fraction of a tick that is held. As a float it can round up to 1.
    #[inline]
    pub fn fraction(&self) -> f64 {
        to_f64(self.held) / self.per_tick_f64()
    }

    /// The fraction of a tick that is held, in billionths.
    pub fn billionths(&self) -> u32 {
        (self.held * u128::from(BILLION) / self.per_tick()) as u32
    }

    /// The fewest ticks that cover `nanos` at `scale`.
    pub fn ticks_covering(rate: TickRate, nanos: u128, scale: TimeScale) -> Ticks {
        let mut span = Self::new(rate);
        span.add(nanos, scale) + Ticks::new(u64::from(span.held > 0))
    }

    /// Undoes [`Self::add`], and returns the whole ticks that had to be put back.
    pub fn take_back(&mut self, nanos: u128, scale: TimeScale) -> Ticks {
        let mut span = Self::new(self.rate);
        let whole = span.add(nanos, scale);
        let borrows = span.held > self.held;
        self.held = self.held + u128::from(borrows) * self.per_tick() - span.held;
        whole + Ticks::new(u64::from(borrows))
    }

    /// The least time that completes the tick, for a scale above zero.
    pub fn nanos_to_next_tick(&self, scale: TimeScale) -> u128 {
        (self.per_tick() - self.held).div_ceil(self.per_nano(scale))
    }

    /// Whether `nanos` are under three quarters of a tick.
    #[inline]
    pub fn is_well_under_a_tick(&self, nanos: u32, scale: TimeScale) -> bool {
        u128::from(nanos) * self.per_nano(scale) < self.per_tick() - self.per_tick() / 4
    }

    /// Whether adding `nanos` would make exactly one tick, and `period` is nearer to one than to two.
    #[inline]
    pub fn makes_the_usual_one_tick(&self, nanos: u32, period: u32, scale: TimeScale) -> bool {
        let (per_nano, tick) = (self.per_nano(scale), self.per_tick());
        (self.held + u128::from(nanos) * per_nano).wrapping_sub(tick) < tick
            && u128::from(period) * per_nano < tick + tick / 2
    }

    pub fn ticks_per_nano(&self, scale: TimeScale) -> f64 {
        to_f64(self.per_nano(scale)) / self.per_tick_f64()
    }

    /// Below 2⁹², as `per_tick` is.
    fn per_nano(&self, scale: TimeScale) -> u128 {
        scale.billionths() * u128::from(self.rate.as_ratio().0)
    }

    fn per_tick(&self) -> u128 {
        u128::from(self.rate.as_ratio().1) * u128::from(BILLION * BILLION)
    }

    fn per_tick_f64(&self) -> f64 {
        f64::from(self.rate.as_ratio().1) * 1e18
    }
}

/// `grains as f64` would call a slow routine. These parts convert in one instruction each.
fn to_f64(grains: u128) -> f64 {
    (grains >> 32) as i64 as f64 * (1_u64 << 32) as f64 + f64::from(grains as u32)
}
