use core::cmp::Ordering;
use core::fmt;
use core::str::FromStr;
use core::time::Duration;

use super::{BILLION, Ticks, saturating_duration, saturating_u64};
use crate::Error;

/// Ticks per second, as an exact ratio of at most 1 MHz.
///
/// With `serde`, a settings file holds `60` or `"60000/1001"`.
///
/// ```
/// use tickwarp::TickRate;
///
/// let ntsc = TickRate::from_ratio(60_000, 1_001)?;
/// assert_eq!("60000/1001".parse(), Ok(ntsc));
/// assert_eq!(TickRate::from_ratio(120, 2)?, TickRate::HZ_60);
/// # Ok::<(), tickwarp::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TickRate {
    // In lowest terms, so that equal rates have equal fields.
    ticks: u32,
    seconds: u32,
}

impl TickRate {
    /// 60 ticks a second, the rate of most displays.
    pub const HZ_60: Self = Self { ticks: 60, seconds: 1 };
    /// 64 ticks a second, whose tick is exact as a float.
    pub const HZ_64: Self = Self { ticks: 64, seconds: 1 };

    const MAX_HZ: u64 = 1_000_000;

    /// `hz` ticks a second.
    ///
    /// # Errors
    /// If `hz` is 0 or above 1,000,000.
    pub const fn from_hz(hz: u32) -> Result<Self, Error> {
        Self::from_ratio(hz, 1)
    }

    /// [`from_hz`](Self::from_hz) for a constant.
    ///
    /// ```
    /// const RATE: tickwarp::TickRate = tickwarp::TickRate::hz(50);
    /// assert_eq!(RATE.tick_secs_f64(), 0.02);
    /// ```
    ///
    /// # Panics
    /// If `hz` is 0 or above 1,000,000. In a constant, that is an error at compile time.
    #[track_caller]
    pub const fn hz(hz: u32) -> Self {
        Self::ratio(hz, 1)
    }

    /// [`from_ratio`](Self::from_ratio) for a constant.
    ///
    /// # Panics
    /// If either is 0, or the rate is above 1 MHz. In a constant, that is an error at compile time.
    #[track_caller]
    pub const fn ratio(ticks: u32, seconds: u32) -> Self {
        match Self::from_ratio(ticks, seconds) {
            Ok(rate) => rate,
            Err(_) => panic!("a tick rate must be above 0 Hz, and at most 1 MHz"),
        }
    }

    /// `ticks` ticks in every `seconds` seconds.
    ///
    /// # Errors
    /// If either is 0, or the rate is above 1 MHz.
    pub const fn from_ratio(ticks: u32, seconds: u32) -> Result<Self, Error> {
        if ticks == 0 {
            return Err(Error::RateZeroTicks);
        }
        if seconds == 0 {
            return Err(Error::RateZeroSeconds);
        }
        if ticks as u64 > seconds as u64 * Self::MAX_HZ {
            return Err(Error::RateTooHigh);
        }
        let (mut common, mut rest) = (ticks, seconds);
        while rest != 0 {
            (common, rest) = (rest, common % rest);
        }
        Ok(Self { ticks: ticks / common, seconds: seconds / common })
    }

    /// The rate as `(ticks, seconds)`, in lowest terms.
    pub const fn as_ratio(self) -> (u32, u32) {
        (self.ticks, self.seconds)
    }

    /// The whole number of ticks nearest to `duration`, and at least 1 unless that is zero.
    ///
    /// A half rounds up, and a count past [`Ticks::MAX`] saturates.
    ///
    /// ```
    /// use std::time::Duration;
    /// use tickwarp::{TickRate, Ticks};
    ///
    /// const RELOAD: Ticks = TickRate::HZ_60.ticks_in(Duration::from_millis(100));
    /// assert_eq!(RELOAD, Ticks::new(6));
    /// ```
    pub const fn ticks_in(self, duration: Duration) -> Ticks {
        let period = self.seconds as u128 * BILLION as u128;
        match (duration.as_nanos() * self.ticks as u128 + period / 2) / period {
            0 if !duration.is_zero() => Ticks::ONE,
            nearest if nearest > u64::MAX as u128 => Ticks::MAX,
            nearest => Ticks::new(nearest as u64),
        }
    }

    /// [`ticks_in`](Self::ticks_in) for seconds given as an `f32` or `f64`.
    ///
    /// ```
    /// use tickwarp::{TickRate, Ticks};
    ///
    /// assert_eq!(TickRate::HZ_60.ticks_in_secs(7.0_f32 / 60.0), Ok(Ticks::new(7)));
    /// ```
    ///
    /// # Errors
    /// If `secs` is NaN, negative, or more than a `Duration` holds.
    pub fn ticks_in_secs(self, secs: impl Into<f64>) -> Result<Ticks, Error> {
        let secs = secs.into();
        let duration = Duration::try_from_secs_f64(secs).map_err(|_| Error::SecondsOutOfRange)?;
        // A positive time under a nanosecond is still not zero.
        Ok(self.ticks_in(duration).max(Ticks::new(u64::from(secs > 0.0))))
    }

    /// How long `ticks` last, rounded down to a nanosecond and saturating.
    pub fn duration_of(self, ticks: Ticks) -> Duration {
        self.duration_of_billionths(u128::from(ticks.get()) * u128::from(BILLION))
    }

    /// The length of one tick, in seconds.
    pub fn tick_secs_f64(self) -> f64 {
        self.secs_in(1.0)
    }

    /// Multiplies before it divides, so that 60 ticks at 60 Hz are exactly 1 s.
    pub(crate) fn secs_in(self, ticks: f64) -> f64 {
        ticks * f64::from(self.seconds) / f64::from(self.ticks)
    }

    /// For at most `u64::MAX` whole ticks.
    pub(crate) fn duration_of_billionths(self, billionths: u128) -> Duration {
        saturating_duration(billionths * u128::from(self.seconds) / u128::from(self.ticks))
    }

    /// The most ticks whose [`duration_of`](Self::duration_of) is within `duration`.
    pub(crate) fn ticks_within(self, duration: Duration) -> Ticks {
        let period = u128::from(self.seconds) * u128::from(BILLION);
        Ticks::new(saturating_u64(
            ((duration.as_nanos() + 1) * u128::from(self.ticks) - 1) / period,
        ))
    }

    /// The fewest ticks that cover `duration`.
    pub(crate) fn ticks_covering(self, duration: Duration) -> Ticks {
        let period = u128::from(self.seconds) * u128::from(BILLION);
        Ticks::new(saturating_u64((duration.as_nanos() * u128::from(self.ticks)).div_ceil(period)))
    }
}

impl Ord for TickRate {
    fn cmp(&self, other: &Self) -> Ordering {
        let cross = |a: &Self, b: &Self| u64::from(a.ticks) * u64::from(b.seconds);
        cross(self, other).cmp(&cross(other, self))
    }
}

impl PartialOrd for TickRate {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for TickRate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.seconds {
            1 => super::pad(f, format_args!("{} Hz", self.ticks)),
            seconds => super::pad(f, format_args!("{}/{seconds} Hz", self.ticks)),
        }
    }
}

/// Reads `60`, `60.0` or `60000/1001`, with or without `Hz` behind it, in either case.
impl FromStr for TickRate {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let text = text.trim();
        let text = text
            .strip_suffix(['z', 'Z'])
            .and_then(|rest| rest.strip_suffix(['h', 'H']))
            .unwrap_or(text);
        let (ticks, seconds) = text.split_once('/').unwrap_or((text, "1"));
        Self::from_ratio(whole_number(ticks)?, whole_number(seconds)?)
    }
}

fn whole_number(text: &str) -> Result<u32, Error> {
    let number: f64 = text.trim().parse().map_err(|_| Error::RateSyntax)?;
    Some(number as u32).filter(|whole| f64::from(*whole) == number).ok_or(Error::RateSyntax)
}
