use core::hash::{Hash, Hasher};

use crate::Error;
use crate::time::{ChangeRate, RateChange, SimTime, Tick, Ticks, div_rem, saturating_u64};

/// Something that is due every so many ticks. It never drifts, and loses no firing.
///
/// ```
/// use tickwarp::{GameClock, Interval, TickRate, Ticks};
///
/// let start = GameClock::new(TickRate::HZ_60).now();
/// let mut wages = Interval::new(start, Ticks::new(300))?;
/// assert_eq!(wages.take_due(start + Ticks::new(720)), 2);
/// assert_eq!(wages.next_due().get(), 900);
/// # Ok::<(), tickwarp::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Interval {
    /// The start of the current period. Unlike its end, that cannot overflow.
    since: Tick,
    period: Ticks,
    /// How much of the first period lies before tick 0, where `since` cannot.
    before_zero: Ticks,
}

impl Interval {
    /// An interval that is first due one `period` after `start`.
    ///
    /// # Errors
    /// If `period` is zero.
    pub fn new(start: SimTime, period: Ticks) -> Result<Self, Error> {
        Ok(Self { since: start.tick(), period: period.checked_period()?, before_zero: Ticks::ZERO })
    }

    /// An interval that is due at `first`, and every `period` after. Give things different firsts,
    /// and their work is spread over the ticks.
    ///
    /// ```
    /// use tickwarp::{Interval, Tick, Ticks};
    ///
    /// let thinking = Interval::first_due_at(Tick::new(2), Ticks::new(6))?;
    /// assert_eq!(thinking.next_due(), Tick::new(2));
    /// # Ok::<(), tickwarp::Error>(())
    /// ```
    ///
    /// # Errors
    /// If `period` is zero.
    pub fn first_due_at(first: Tick, period: Ticks) -> Result<Self, Error> {
        Ok(Self::ending_at(first, period.checked_period()?))
    }

    fn ending_at(due: Tick, period: Ticks) -> Self {
        Self { since: due - period, period, before_zero: period - Tick::ZERO.until(due) }
    }

    /// The ticks between firings.
    pub const fn period(&self) -> Ticks {
        self.period
    }

    /// How often it has come due since it was last asked, up to and including `now`.
    pub fn take_due(&mut self, now: SimTime) -> u64 {
        let passed =
            u128::from(self.since.until(now.tick()).get()) + u128::from(self.before_zero.get());
        let (firings, rest) = div_rem(passed, self.period.get());
        if firings > 0 {
            *self =
                Self { since: now.tick() - Ticks::new(rest), before_zero: Ticks::ZERO, ..*self };
        }
        saturating_u64(firings)
    }

    /// The first firing that has not been taken, and at most [`Tick::MAX`].
    pub fn next_due(&self) -> Tick {
        self.since + (self.period - self.before_zero)
    }

    /// The ticks until that firing.
    pub fn remaining(&self, now: SimTime) -> Ticks {
        super::remaining(self.since, self.period - self.before_zero, now)
    }

    /// From 0 at the last firing taken to 1 when the next is due. To draw it, use
    /// [`progress_at`](Self::progress_at).
    pub fn progress(&self, now: SimTime) -> f64 {
        self.progress_by(|start| start.until(now.tick()).get() as f64)
    }

    pub(crate) fn progress_by(&self, ticks_since: impl FnOnce(Tick) -> f64) -> f64 {
        super::progress(ticks_since(self.since) + self.before_zero.get() as f64, self.period)
    }
}

impl ChangeRate for Interval {
    fn change_rate(&mut self, change: RateChange) {
        *self = Self::ending_at(change.applied(self.next_due()), change.applied(self.period));
    }
}

/// Users' digests hash intervals, so one that needs no `before_zero` hashes without it.
impl Hash for Interval {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (self.since, self.period).hash(hasher);
        if self.before_zero > Ticks::ZERO {
            self.before_zero.hash(hasher);
        }
    }
}

/// The form is `since` and `period`. Binary formats have no optional fields, so a first period that
/// begins before tick 0 is marked by a `period` of zero, which is otherwise invalid. `since` is then
/// the first due tick, and the real period follows as `then_every`.
#[cfg(feature = "serde")]
mod saved {
    use core::fmt;

    use serde::de::value::MapAccessDeserializer;
    use serde::de::{self, MapAccess, SeqAccess, Visitor};
    use serde::ser::SerializeStruct;
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    use super::{Interval, Tick, Ticks};

    const FIELDS: &[&str] = &["since", "period", "then_every"];

    impl Serialize for Interval {
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            let values: &[u64] = match self.before_zero {
                Ticks::ZERO => &[self.since.get(), self.period.get()],
                _ => &[self.next_due().get(), 0, self.period.get()],
            };
            let mut saved = serializer.serialize_struct("Interval", values.len())?;
            FIELDS
                .iter()
                .zip(values)
                .try_for_each(|(name, value)| saved.serialize_field(name, value))?;
            saved.end()
        }
    }

    impl<'de> Deserialize<'de> for Interval {
        fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
            let Saved { since, period, then_every } =
                deserializer.deserialize_struct("Interval", FIELDS, Fields)?;
            match period {
                Ticks::ZERO => Self::first_due_at(since, then_every).map_err(de::Error::custom),
                _ => Ok(Self { since, period, before_zero: Ticks::ZERO }),
            }
        }
    }

    #[derive(Deserialize)]
    struct Saved {
        since: Tick,
        period: Ticks,
        #[serde(default)]
        then_every: Ticks,
    }

    struct Fields;

    impl<'de> Visitor<'de> for Fields {
        type Value = Saved;

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("an interval")
        }

        fn visit_map<A: MapAccess<'de>>(self, fields: A) -> Result<Saved, A::Error> {
            Saved::deserialize(MapAccessDeserializer::new(fields))
        }

        fn visit_seq<A: SeqAccess<'de>>(self, mut fields: A) -> Result<Saved, A::Error> {
            let since = fields.next_element()?.ok_or_else(|| de::Error::missing_field("since"))?;
            let period =
                fields.next_element()?.ok_or_else(|| de::Error::missing_field("period"))?;
            let then_every = if period == Ticks::ZERO { fields.next_element()? } else { None };
            Ok(Saved { since, period, then_every: then_every.unwrap_or_default() })
        }
    }
}
