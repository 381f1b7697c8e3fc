use core::time::Duration;

/// A source's time in nanoseconds. It wraps after 584 years, so its origin does not matter, and
/// only differences mean anything.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(transparent))]
pub(super) struct WallTime(u64);

impl WallTime {
    pub fn secs_since(self, earlier: Self) -> f64 {
        self.0.wrapping_sub(earlier.0) as i64 as f64 / 1e9
    }

    /// It moves by at most a century.
    pub fn plus(self, secs: f64) -> Self {
        Self(self.0.wrapping_add_signed(libm::round(secs.clamp(-3e9, 3e9) * 1e9) as i64))
    }

    pub fn before(self, time: Duration) -> Self {
        Self(self.0.wrapping_sub(Self::from(time).0))
    }
}

impl From<Duration> for WallTime {
    fn from(time: Duration) -> Self {
        Self(time.as_nanos() as u64)
    }
}
