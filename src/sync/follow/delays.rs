//! A record of recent delays, and the margin that costs least on it. All times are in seconds.
//!
//! Two clocks have unrelated origins, so a delay is only known up to a constant. It is split into a
//! *floor*, which follows the route and the drift within a second, and an *excess* over that floor,
//! whose tail is remembered for much longer.

use core::time::Duration;

use crate::sync::slewing::{LEFT_BY_A_JUMP, MOST_SLEW, duration};

/// How long a floor is measured for: several packets even at 10 Hz.
const SPELL: f64 = 0.25;
/// The floor is the third lowest of this many spells, so neither one absurd value nor a burst of a
/// second moves it.
const SPELLS: usize = 7;
/// With this many spells, their median serves. Before that, the least does.
const FEWEST_SPELLS: usize = 3;
/// A floor that moves by more has a new route or a paused server behind it, and not jitter.
const LEVEL_CHANGE: f64 = 0.03;
/// The memory of the tail.
const HALF_LIFE: f64 = 20.0;
/// The excess is counted in bins whose edges grow as squares, up to about half a second.
const BINS: usize = 128;
const FIRST_EDGE: f64 = 30e-6;

fn edge(bin: usize) -> f64 {
    FIRST_EDGE * (bin * bin) as f64
}

fn bin_of(excess: f64) -> usize {
    (libm::sqrt(excess / FIRST_EDGE) as usize).min(BINS - 1)
}

/// What a follower makes of its link, for an overlay.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct LinkStatus {
    /// For a [`Playout`](super::Playout), how long ago the picture's time arrived, or would have
    /// as a prompt snapshot. For an [`InputLead`](super::InputLead), the latest round trip.
    pub delay: Duration,
    /// How much later than the earliest ones packets have lately been, on average.
    pub jitter: Duration,
    /// How much later than the earliest ones a packet can be, and still be in time.
    pub margin: Duration,
}

/// What a delay beyond the margin costs.
#[derive(Clone, Copy, Debug)]
pub(super) enum Harm {
    /// The picture holds for as long as the delay is beyond it. It is then late, and catches up
    /// slowly, so the rest of a burst does harm only where it goes higher still.
    Hold,
    /// The packet is lost to its tick, however late it is. Before it leaves, it waits anything up
    /// to one `frame`.
    Miss { frame: f64 },
}

#[derive(Clone, Debug)]
pub(super) struct Delays {
    pub harm: Harm,
    /// The seconds of margin that it is worth paying to avoid harm all of the time.
    caution: f64,
    /// The least delay of each of the last spells, newest first.
    least: [f64; SPELLS],
    spells_known: usize,
    current: Spell,
    /// The spell before. It is not remembered until this one shows that the floor has held.
    previous: Spell,
    remembered: Tally,
    margin: f64,
    /// When the last delay was noted, and how late a picture with no margin would have been then.
    wake: (f64, f64),
}

#[derive(Clone, Copy, Debug)]
struct Spell {
    began: f64,
    least: f64,
    /// What its excesses are measured from.
    floor: f64,
    tally: Tally,
}

#[derive(Clone, Copy, Debug)]
struct Tally {
    /// The sum of the bins from one upwards is how many delays would do harm at that margin.
    bins: [f32; BINS],
    count: f64,
    excess: f64,
    secs: f64,
}

impl Tally {
    const EMPTY: Self = Self { bins: [0.0; BINS], count: 0.0, excess: 0.0, secs: 0.0 };

    /// Counts a delay that does harm at the margins from `covered` up to `excess`.
    fn add(&mut self, covered: f64, excess: f64) {
        self.bins[bin_of(excess)] += 1.0;
        self.bins[bin_of(covered.min(excess))] -= 1.0;
        self.count += 1.0;
        self.excess += excess.clamp(0.0, edge(BINS));
    }

    /// Fades by the time that `newer` covers, and takes it in.
    fn absorb(&mut self, newer: &Self) {
        let kept = libm::exp2(-newer.secs / HALF_LIFE);
        for (bin, new) in self.bins.iter_mut().zip(newer.bins) {
            // Counts that only ever shrink would end as subnormal floats, which are slow.
            *bin = if bin.abs() < 1e-6 { new } else { *bin * kept as f32 + new };
        }
        self.count = self.count * kept + newer.count;
        self.excess = self.excess * kept + newer.excess;
        self.secs = self.secs * kept + newer.secs;
    }
}

impl Spell {
    const EMPTY: Self =
        Self { began: 0.0, least: f64::INFINITY, floor: f64::NAN, tally: Tally::EMPTY };

    fn is_level_with(&self, least: f64) -> bool {
        (least - self.floor).abs() < LEVEL_CHANGE
    }
}

impl Delays {
    pub const fn new(harm: Harm) -> Self {
        Self {
            harm,
            caution: 2.5,
            least: [f64::INFINITY; SPELLS],
            spells_known: 0,
            current: Spell::EMPTY,
            previous: Spell::EMPTY,
            remembered: Tally::EMPTY,
            margin: 0.0,
            wake: (0.0, f64::NEG_INFINITY),
        }
    }

    /// The delay to allow for, once one has been seen.
    pub fn allowance(&self) -> Option<f64> {
        self.floor().map(|floor| floor + self.margin())
    }

    pub fn margin(&self) -> f64 {
        match self.harm {
            Harm::Hold => self.margin,
            Harm::Miss { frame } => self.margin.max(frame),
        }
    }

    /// Whether the floor still rests on the first few delays.
    pub fn is_new(&self) -> bool {
        self.spells_known <= FEWEST_SPELLS
    }

    pub fn status(&self, delay: f64) -> LinkStatus {
        let jitter = self.remembered.excess / self.remembered.count;
        LinkStatus {
            delay: duration(delay),
            jitter: duration(jitter),
            margin: duration(self.margin()),
        }
    }

    pub fn set_caution(&mut self, for_one_percent: Duration) {
        self.caution = 100.0 * for_one_percent.as_secs_f64();
    }

    /// For a new link. The caution stays.
    pub fn forget(&mut self) {
        *self = Self { caution: self.caution, ..Self::new(self.harm) };
    }

    /// For when delays are measured from a new origin. The tail still holds.
    pub fn forget_floor(&mut self) {
        let tail = (self.remembered, self.margin);
        self.forget();
        (self.remembered, self.margin) = tail;
    }

    pub fn note(&mut self, now: f64, delay: f64) {
        let (spell, (then, lateness)) = (&mut self.current, self.wake);
        let covered = match self.harm {
            Harm::Hold => {
                (lateness - MOST_SLEW * (now - then).abs()).min(spell.floor + LEFT_BY_A_JUMP)
            }
            Harm::Miss { .. } => f64::NEG_INFINITY,
        };
        self.wake = (now, covered.max(delay));
        spell.least = spell.least.min(delay);
        spell.tally.add(covered - spell.floor, delay - spell.floor);
        // At first each delay is a spell of its own, so that there is a floor at once.
        let length = (now - spell.began).abs();
        if length >= SPELL || self.spells_known < FEWEST_SPELLS {
            spell.tally.secs = length.min(4.0 * SPELL);
            self.end_spell(now);
        }
    }

    fn floor(&self) -> Option<f64> {
        let mut sorted = self.least;
        sorted.sort_unstable_by(f64::total_cmp);
        (self.spells_known > 0).then_some(sorted[self.spells_known / 3])
    }

    fn end_spell(&mut self, now: f64) {
        let (previous, least) = (&self.previous, self.current.least);
        if previous.is_level_with(previous.least) && previous.is_level_with(least) {
            self.remembered.absorb(&previous.tally);
            self.margin = self.cheapest_margin();
        }
        self.least.rotate_right(1);
        self.least[0] = least;
        self.spells_known = SPELLS.min(self.spells_known + 1);
        self.previous = self.current;
        self.current =
            Spell { began: now, floor: self.floor().unwrap_or(f64::NAN), ..Spell::EMPTY };
    }

    /// The margin for which the margin itself, plus the harm that it would have let through, is least.
    fn cheapest_margin(&self) -> f64 {
        let Tally { bins, count, secs, .. } = &self.remembered;
        // For each edge, the sum of how far the delays went beyond it.
        let (mut overrun, mut beyond) = ([0.0; BINS + 1], 0.0);
        for bin in (0..BINS).rev() {
            let within = f64::from(bins[bin]);
            overrun[bin] = overrun[bin + 1] + (beyond + within / 2.0) * (edge(bin + 1) - edge(bin));
            beyond += within;
        }
        let overrun_at = |margin: f64| {
            let bin = bin_of(margin);
            let along = ((margin - edge(bin)) / (edge(bin + 1) - edge(bin))).min(1.0);
            overrun[bin] + (overrun[bin + 1] - overrun[bin]) * along
        };
        let margin_and_share_harmed = |bin: usize| match self.harm {
            Harm::Hold => (edge(bin), overrun[bin] / secs),
            Harm::Miss { frame } => {
                (edge(bin) + frame, (overrun[bin] - overrun_at(edge(bin) + frame)) / frame / count)
            }
        };
        let cost = |(margin, share): &(f64, f64)| margin + self.caution * share;
        (1..=BINS)
            .map(margin_and_share_harmed)
            .min_by(|a, b| cost(a).total_cmp(&cost(b)))
            .map_or(0.0, |best| best.0)
    }
}
