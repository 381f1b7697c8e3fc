use core::fmt;

use super::{BILLION, JUST_UNDER_ONE, SimTime, Tick, TickRate, Ticks};

/// A point between two ticks, as plain data that can be sent or saved.
///
/// It is exact to a billionth of a tick, and carries no rate. Unlike a
/// [`PresentationInstant`](crate::PresentationInstant), game state may depend on it: a server
/// judges a shot at the moment that the shooter saw.
///
/// ```
/// use tickwarp::Tick;
/// use tickwarp::sync::Moment;
///
/// let seen = Moment::new(Tick::new(90), 0.25);
/// assert!(seen < Moment::from(Tick::new(91)));
/// assert_eq!(seen.to_string(), "90.25");
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Moment {
    tick: Tick,
    #[cfg_attr(feature = "serde", serde(deserialize_with = "super::saved::billionths"))]
    billionths: u32,
}

impl Moment {
    /// The point `fraction` of the way from `tick` to the next.
    ///
    /// The fraction is kept from 0 to just under 1, and NaN counts as 0.
    pub fn new(tick: Tick, fraction: f64) -> Self {
        Self::within(tick, ((fraction * BILLION as f64 + 0.5) as u32).min(BILLION as u32 - 1))
    }

    pub(crate) const fn within(tick: Tick, billionths: u32) -> Self {
        Self { tick, billionths }
    }

    /// The tick at or before it.
    pub const fn tick(self) -> Tick {
        self.tick
    }

    /// How far it is past that tick: from 0 to below 1, as an `f32` too.
    pub fn fraction(self) -> f64 {
        (f64::from(self.billionths) / BILLION as f64).min(JUST_UNDER_ONE)
    }

    pub(crate) const fn billionths(self) -> u32 {
        self.billionths
    }

    /// Negative if `earlier` is later. It is fine for nearby moments, however large their ticks.
    pub(crate) fn ticks_since(self, earlier: Self) -> f64 {
        let (on, back) = (earlier.tick.until(self.tick), self.tick.until(earlier.tick));
        let billionths = f64::from(self.billionths) - f64::from(earlier.billionths);
        on.get() as f64 - back.get() as f64 + billionths / BILLION as f64
    }

    /// Moved either way, and no further back than tick 0.
    pub(crate) fn plus(self, ticks: f64) -> Self {
        let billion = BILLION as f64;
        let whole = libm::floor(ticks);
        let billionths = self.billionths + ((ticks - whole) * billion + 0.5) as u32;
        let whole = whole + f64::from(billionths / BILLION as u32);
        if -whole > self.tick.get() as f64 {
            return Self::default();
        }
        let tick = self.tick + Ticks::new(whole as u64) - Ticks::new(-whole as u64);
        Self::within(tick, billionths % BILLION as u32)
    }

    /// The same point in seconds, in ticks of `new`.
    pub(crate) fn at_rate(self, old: TickRate, new: TickRate) -> Self {
        if old == new {
            return self;
        }
        let (tick, fraction) = SimTime::new(self.tick, old).position_at(self.fraction(), new);
        Self::new(tick, fraction)
    }
}

impl From<Tick> for Moment {
    fn from(tick: Tick) -> Self {
        Self::within(tick, 0)
    }
}

impl fmt::Display for Moment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        super::with_unit(f, self.tick.get() as f64 + self.fraction(), "")
    }
}
