//! Accumulate: the exact sum of `delta × scale × rate`.
//!
//! That product can need 186 bits, so the fraction of a tick is kept as two digits, `phase` and
//! `dust`.

use crate::time::{BILLION, TickRate, Ticks, TimeScale, div_rem, saturating_u64};

#[derive(Clone, Copy, Debug)]
pub(super) struct Accumulator {
    rate: TickRate,
    /// Below `period()`. A nanosecond at 1× adds the rate's ticks to it.
    phase: u64,
    /// Billionths of a unit of `phase`, which only a fractional scale makes.
    dust: u64,
}

impl Accumulator {
    pub fn new(rate: TickRate) -> Self {
        Self { rate, phase: 0, dust: 0 }
    }

    /// Adds time, and takes out the whole ticks. The count saturates; the fraction is exact.
    pub fn add(&mut self, nanos: u128, scale: TimeScale) -> Ticks {
        let ticks = u64::from(self.rate.as_ratio().0);
        let (times, billionths) = div_rem(scale.billionths(), BILLION);
        let (more_nanos, attos) = div_rem(nanos * u128::from(billionths), BILLION);
        // Whole periods of nanoseconds give whole ticks. Taking them out keeps the rest in range.
        let (periods, rest) = div_rem(nanos * times + more_nanos, self.period());

        let dust = self.dust + attos * ticks;
        let phase = u128::from(rest) * u128::from(ticks) + u128::from(self.phase + dust / BILLION);
        let (carry, phase) = div_rem(phase, self.period());
        (self.phase, self.dust) = (phase, dust % BILLION);
        Ticks::new(saturating_u64(periods * u128::from(ticks) + carry))
    }

    /// The fraction of a tick that is held. As a float it can round up to 1.
    pub fn fraction(&self) -> f64 {
        // Through `i64`, which converts in one instruction.
        (self.phase as i64 as f64 + self.dust as i64 as f64 * 1e-9) / self.period() as i64 as f64
    }

    /// The fraction of a tick that is held, in billionths.
    pub fn billionths(&self) -> u32 {
        (self.held_dust() / u128::from(self.period())) as u32
    }

    /// The fewest ticks that cover `nanos` at `scale`.
    pub fn ticks_covering(rate: TickRate, nanos: u128, scale: TimeScale) -> Ticks {
        let mut span = Self::new(rate);
        span.add(nanos, scale) + Ticks::new(u64::from(span.held_dust() > 0))
    }

    /// Undoes [`Self::add`], and returns the whole ticks that had to be put back.
    pub fn take_back(&mut self, nanos: u128, scale: TimeScale) -> Ticks {
        let mut span = Self::new(self.rate);
        let whole = span.add(nanos, scale);
        let borrows = span.held_dust() > self.held_dust();
        let left = self.held_dust() + u128::from(borrows) * self.dust_per_tick() - span.held_dust();
        let (phase, dust) = div_rem(left, BILLION);
        (self.phase, self.dust) = (phase as u64, dust);
        whole + Ticks::new(u64::from(borrows))
    }

    /// The least time that completes the tick, for a scale above zero.
    pub fn nanos_to_next_tick(&self, scale: TimeScale) -> u128 {
        let dust_per_nano = scale.billionths() * u128::from(self.rate.as_ratio().0);
        (self.dust_per_tick() - self.held_dust()).div_ceil(dust_per_nano)
    }

    /// How long a tick takes at `scale`. It is infinite at 0.
    pub fn nanos_per_tick(&self, scale: TimeScale) -> f64 {
        self.period() as i64 as f64 / (f64::from(self.rate.as_ratio().0) * scale.as_f64())
    }

    /// The `phase` in one tick, which is below 2⁶².
    fn period(&self) -> u64 {
        BILLION * u64::from(self.rate.as_ratio().1)
    }

    fn held_dust(&self) -> u128 {
        u128::from(self.phase) * u128::from(BILLION) + u128::from(self.dust)
    }

    fn dust_per_tick(&self) -> u128 {
        u128::from(self.period()) * u128::from(BILLION)
    }
}
