//! The speed that was achieved over about the last half second.

use core::mem;
use core::time::Duration;

use crate::time::TimeScale;

const SPELL_NANOS: u64 = 125_000_000;

/// Wall nanoseconds, and the simulated ones that they gave.
#[derive(Clone, Copy, Debug, Default)]
struct Spell {
    wall: f64,
    simulated: f64,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Speedometer {
    /// The spell that is open, and then the latest four.
    spells: [Spell; 5],
    /// Frames that kept up and are in no spell yet. Only summing them keeps a usual frame cheap.
    steady_nanos: u64,
    steady_scale: TimeScale,
}

impl Speedometer {
    #[inline]
    pub fn kept_up(&mut self, delta: Duration, scale: TimeScale) {
        if scale != self.steady_scale || self.steady_nanos >= SPELL_NANOS || delta.as_secs() > 0 {
            self.steady_scale_becomes(scale, delta.as_secs());
        }
        self.steady_nanos += u64::from(delta.subsec_nanos());
    }

    #[cold]
    fn steady_scale_becomes(&mut self, scale: TimeScale, after_secs: u64) {
        self.enter_frame(Duration::from_secs(after_secs), scale.as_f64());
        self.steady_scale = scale;
    }

    pub fn enter_frame(&mut self, delta: Duration, achieved: f64) {
        self.enter_the_steady();
        self.enter(delta.as_secs_f64() * 1e9, achieved);
    }

    /// `None` before any time has passed.
    pub fn average(&self, asked: TimeScale) -> Option<f64> {
        let mut all = self.clone();
        all.enter_the_steady();
        let sum = |part: fn(&Spell) -> f64| all.spells.iter().map(part).sum::<f64>();
        let wall = sum(|spell| spell.wall);
        // A clock that keeps up reads exactly its scale, whatever the sums have rounded away.
        let exact = asked.as_f64();
        let average = sum(|spell| spell.simulated) / wall;
        (wall > 0.0).then_some(if (average - exact).abs() <= exact * 1e-9 {
            exact
        } else {
            average
        })
    }

    fn enter_the_steady(&mut self) {
        let nanos = mem::take(&mut self.steady_nanos);
        self.enter(nanos as f64, self.steady_scale.as_f64());
    }

    fn enter(&mut self, mut wall: f64, speed: f64) {
        const FULL: f64 = SPELL_NANOS as f64;
        wall = wall.min(FULL * self.spells.len() as f64);
        while wall > 0.0 {
            if self.spells[0].wall >= FULL {
                self.spells.rotate_right(1);
                self.spells[0] = Spell::default();
            }
            let open = &mut self.spells[0];
            let part = wall.min(FULL - open.wall);
            *open = Spell { wall: open.wall + part, simulated: open.simulated + part * speed };
            wall -= part;
        }
    }
}
