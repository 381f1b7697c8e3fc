use core::hash::{Hash, Hasher};

use super::span::{KnownRate, Unsaved, progress, remaining};
use crate::Error;
use crate::time::{
    ChangeRate, RateChange, SimTime, Tick, TickRate, Ticks, div_rem, saturating_u64,
};

const NAME: &str = "Interval";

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
///
/// # Panics
/// It counts in the ticks of the first time that it is given. Each method that takes a [`SimTime`]
/// panics at one of another rate, until [`change_rate`](ChangeRate::change_rate).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Interval {
    /// The start of the current period. Unlike its end, that cannot overflow.
    since: Tick,
    period: Ticks,
    /// How much of the first period lies before tick 0, where `since` cannot.
    before_zero: Ticks,
    rate: KnownRate,
    /// Whether there was a period before this one, to draw until the picture shows its end.
    has_fired: Unsaved<bool>,
}

impl Interval {
    /// An interval that is first due one `period` after `start`.
    ///
    /// # Errors
    /// If `period` is zero.
    pub fn new(start: SimTime, period: Ticks) -> Result<Self, Error> {
        let interval = Self::starting_at(start.tick(), period.checked_period()?);
        Ok(Self { rate: Unsaved(Some(start.rate())), ..interval })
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

    fn starting_at(since: Tick, period: Ticks) -> Self {
        let (rate, has_fired) = Default::default();
        Self { since, period, before_zero: Ticks::ZERO, rate, has_fired }
    }

    fn ending_at(due: Tick, period: Ticks) -> Self {
        let before_zero = period - Tick::ZERO.until(due);
        Self { before_zero, ..Self::starting_at(due - period, period) }
    }

    /// The ticks between firings.
    pub const fn period(&self) -> Ticks {
        self.period
    }

    /// How often it has come due since it was last asked, up to and including `now`.
    #[track_caller]
    pub fn take_due(&mut self, now: SimTime) -> u64 {
        self.rate.learn(NAME, now.rate());
        let passed =
            u128::from(self.since.until(now.tick()).get()) + u128::from(self.before_zero.get());
        let (firings, rest) = div_rem(passed, self.period.get());
        if firings > 0 {
            (self.since, self.before_zero) = (now.tick() - Ticks::new(rest), Ticks::ZERO);
            self.has_fired.0 = true;
        }
        saturating_u64(firings)
    }

    /// The first firing that has not been taken, and at most [`Tick::MAX`].
    pub fn next_due(&self) -> Tick {
        self.since + (self.period - self.before_zero)
    }

    /// The ticks until that firing.
    #[track_caller]
    pub fn remaining(&self, now: SimTime) -> Ticks {
        self.rate.check(NAME, now.rate());
        remaining(self.since, self.period - self.before_zero, now)
    }

    /// From 0 at the last firing taken to 1 when the next is due. To draw it, use
    /// [`progress_at`](Self::progress_at).
    #[track_caller]
    pub fn progress(&self, now: SimTime) -> f64 {
        self.rate.check(NAME, now.rate());
        progress((self.since.until(now.tick()) + self.before_zero).get() as f64, self.period)
    }

    /// `shown_for` gives the ticks for which a picture has shown a step, and is negative until then.
    pub(crate) fn shown_progress(&self, shown_for: impl Fn(Tick, Option<TickRate>) -> f64) -> f64 {
        let passed = shown_for(self.since, self.rate.0) + self.before_zero.get() as f64;
        let shows_the_last = passed < 0.0 && self.has_fired.0;
        progress(
            if shows_the_last { passed + self.period.get() as f64 } else { passed },
            self.period,
        )
    }
}

impl ChangeRate for Interval {
    #[track_caller]
    fn change_rate(&mut self, change: RateChange) {
        self.rate.change(NAME, change);
        let changed = Self::ending_at(change.applied(self.next_due()), change.applied(self.period));
        *self = Self { rate: self.rate, has_fired: self.has_fired, ..changed };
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
                _ => Ok(Self::starting_at(since, period)),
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
