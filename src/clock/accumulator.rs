//! The exact sum of `delta × scale × rate`.
//!
//! That product can need 186 bits. So the fraction of a tick is kept as two digits, `phase` and
//! `dust`, and what one nanosecond adds is split the same way whenever the scale changes.

use crate::time::{BILLION, JUST_UNDER_ONE, TickRate, Ticks, TimeScale, saturating_u64};

#[derive(Clone, Debug)]
pub(super) struct Accumulator {
    rate: TickRate,
    /// The `phase` in one tick: 10⁹ × the rate's seconds, so below 2⁶².
    period: u64,
    period_f64: f64,
    /// Below `period`. A nanosecond at 1× adds the rate's ticks to it.
    phase: u64,
    /// Billionths of a unit of `phase`, which only a fractional scale makes.
    dust: u64,
    gain: Gain,
}

/// What one nanosecond adds, digit by digit.
#[derive(Clone, Debug, Default)]
struct Gain {
    ticks: u64,
    phase: u64,
    dust: u64,
}

impl Accumulator {
    pub fn new(rate: TickRate) -> Self {
        let period = BILLION * u64::from(rate.as_ratio().1);
        let mut accumulator = Self {
            rate,
            period,
            period_f64: period as f64,
            phase: 0,
            dust: 0,
            gain: Gain::default(),
        };
        accumulator.set_scale(TimeScale::REAL_TIME);
        accumulator
    }

    pub fn set_scale(&mut self, scale: TimeScale) {
        let (phase, dust) =
            div_rem(scale.billionths() * u128::from(self.rate.as_ratio().0), BILLION);
        let (ticks, phase) = div_rem(phase, self.period);
        self.gain = Gain { ticks: ticks as u64, phase, dust };
    }

    pub fn empty(&mut self) {
        (self.phase, self.dust) = (0, 0);
    }

    /// [`Self::add`] at 1×, with no division, unless that would make more than one tick.
    #[inline]
    pub fn add_short_at_real_time(&mut self, nanos: u32) -> Option<Ticks> {
        let phase = self.phase + u64::from(nanos) * self.gain.phase;
        if phase < self.period {
            self.phase = phase;
            Some(Ticks::ZERO)
        } else if phase - self.period < self.period {
            self.phase = phase - self.period;
            Some(Ticks::ONE)
        } else {
            None
        }
    }

    /// Adds wall time, and takes out the whole ticks. The count saturates; the fraction is exact.
    #[inline]
    pub fn add(&mut self, nanos: u128) -> Ticks {
        self.add_narrow(nanos).unwrap_or_else(|| self.add_wide(nanos))
    }

    /// In 64 bits, if they are enough.
    #[inline]
    fn add_narrow(&mut self, nanos: u128) -> Option<Ticks> {
        let nanos = u64::from(u32::try_from(nanos).ok()?);
        let dust = self.dust + nanos * self.gain.dust;
        let phase = nanos.checked_mul(self.gain.phase)?.checked_add(self.phase + dust / BILLION)?;
        // Nearly every rate is whole, and a constant divisor compiles to a multiplication.
        let ticks = if self.period == BILLION { phase / BILLION } else { phase / self.period };
        (self.phase, self.dust) = (phase - ticks * self.period, dust % BILLION);
        Some(Ticks::new(nanos * self.gain.ticks + ticks))
    }

    #[cold]
    fn add_wide(&mut self, nanos: u128) -> Ticks {
        let Gain { ticks, phase, dust } = self.gain;
        let (carry, dust) = div_rem(u128::from(self.dust) + nanos * u128::from(dust), BILLION);
        // Whole periods of nanoseconds give whole ticks. Taking them out keeps the rest in range.
        let (periods, rest) = div_rem(nanos, self.period);
        let sum = u128::from(self.phase) + carry + u128::from(rest) * u128::from(phase);
        let (carry, left) = div_rem(sum, self.period);
        (self.phase, self.dust) = (left, dust);
        Ticks::new(saturating_u64(nanos * u128::from(ticks) + periods * u128::from(phase) + carry))
    }

    /// The fraction of a tick that is held.
    #[inline]
    pub fn alpha(&self) -> f64 {
        // Through `i64`, which converts in one instruction.
        let phase = self.phase as i64 as f64 + self.dust as i64 as f64 * 1e-9;
        let alpha = phase / self.period_f64;
        if alpha < JUST_UNDER_ONE { alpha } else { JUST_UNDER_ONE }
    }

    /// The least wall time that makes `ticks` whole ticks, or `None` at scale 0.
    pub fn nanos_until(&self, ticks: u8) -> Option<u128> {
        let missing = (u128::from(ticks) * self.dust_per_tick()).saturating_sub(self.held_dust());
        self.dust_per_nano().map(|gain| missing.div_ceil(gain))
    }

    /// The wall time that one tick takes, or `None` at scale 0.
    pub fn nanos_per_tick(&self) -> Option<u128> {
        self.dust_per_nano().map(|gain| self.dust_per_tick() / gain)
    }

    /// The whole ticks and billionths of a tick that would be held after `nanos` more.
    pub fn after(&self, nanos: u128) -> (Ticks, u32) {
        let mut later = self.clone();
        (later.add(nanos), self.billionths(later.held_dust()))
    }

    /// The billionths of this tick that were held `nanos` ago, or 0 if it had not begun.
    pub fn before(&self, nanos: u128) -> u32 {
        let since = nanos.saturating_mul(self.dust_per_nano().unwrap_or(0));
        self.billionths(self.held_dust().saturating_sub(since))
    }

    fn billionths(&self, dust: u128) -> u32 {
        (dust / u128::from(self.period)) as u32
    }

    fn held_dust(&self) -> u128 {
        u128::from(self.phase) * u128::from(BILLION) + u128::from(self.dust)
    }

    fn dust_per_tick(&self) -> u128 {
        u128::from(self.period) * u128::from(BILLION)
    }

    fn dust_per_nano(&self) -> Option<u128> {
        let Gain { ticks, phase, dust } = self.gain;
        let below_a_tick = u128::from(phase) * u128::from(BILLION) + u128::from(dust);
        Some(u128::from(ticks) * self.dust_per_tick() + below_a_tick).filter(|gain| *gain > 0)
    }

    /// The fewest ticks that cover `nanos` of wall time.
    pub fn ticks_covering(&self, nanos: u128) -> Ticks {
        let mut fresh = Self { phase: 0, dust: 0, ..self.clone() };
        let whole = fresh.add(nanos);
        whole + Ticks::new(u64::from(fresh.held_dust() > 0))
    }
}

pub(super) fn div_rem(dividend: u128, divisor: u64) -> (u128, u64) {
    (dividend / u128::from(divisor), (dividend % u128::from(divisor)) as u64)
}
