use super::Tick;

/// A point between two ticks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Moment {
    tick: Tick,
    billionths: u32,
}

impl Moment {
    pub(crate) const fn within(tick: Tick, billionths: u32) -> Self {
        Self { tick, billionths }
    }

    pub(crate) const fn tick(self) -> Tick {
        self.tick
    }

    pub(crate) const fn billionths(self) -> u32 {
        self.billionths
    }
}
