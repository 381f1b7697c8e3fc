//! The cost of an input lead, on one link.

use std::cell::Cell;
use std::time::Duration;

use tickwarp::prelude::*;
use tickwarp::source_fn;
use tickwarp::sync::{InputLead, Moment};

use crate::{FRAME, Link, SETTLED, TICK, local, reading_at};

const ANSWER_TAKES: f64 = 0.03;

/// Each delivered input's lead and delay, in seconds.
pub struct Inputs(Vec<(f64, f64)>);

impl Inputs {
    #[expect(clippy::incompatible_msrv, reason = "only the library supports Rust 1.85")]
    pub fn steered(link: &Link, has_readings: bool) -> Self {
        let now = Cell::new(0.0);
        let reading = |now| Duration::from_secs_f64(local(now));
        let mut clock = SimulationClock::new(source_fn(|| reading(now.get())), TickRate::HZ_60);
        let (mut lead, mut travelling, mut inputs) = (InputLead::new(), Vec::new(), Vec::new());
        for frame in 0..(link.secs / FRAME) as u64 {
            let sent = frame as f64 * FRAME;
            now.set(sent);
            for (left, arrived) in travelling
                .extract_if(.., |(_, arrived): &mut (f64, f64)| *arrived + ANSWER_TAKES <= sent)
            {
                let ticks = arrived / TICK;
                if has_readings {
                    lead.observe_reading(reading(left), reading_at(arrived));
                } else {
                    lead.observe(
                        reading(left),
                        Moment::new(Tick::new(ticks as u64), ticks.fract()),
                    );
                }
            }
            lead.steer(&mut clock);
            let report = clock.advance(&mut step_fn(|step| {
                let Some(delay) = link.delay(sent) else { return };
                travelling.push((sent, sent + delay));
                if sent >= SETTLED {
                    inputs.push(((step.now() + Ticks::ONE).as_secs_f64() - sent, delay));
                }
            }));
            if has_readings && report.ran() == Ticks::ZERO && frame % 14 == 0 {
                // A client that waits must go on asking.
                let is_waiting = clock.achieved_time_scale() == 0.0;
                let delay = link.delay(sent).filter(|_| is_waiting);
                travelling.extend(delay.map(|delay| (sent, sent + delay)));
            }
        }
        Self(inputs)
    }

    pub fn late_percent(&self) -> f64 {
        100.0 * self.0.iter().filter(|(lead, delay)| delay > lead).count() as f64
            / self.0.len() as f64
    }

    pub fn lead_ms(&self) -> f64 {
        1e3 * (self.0.iter().map(|input| input.0).sum::<f64>() / self.0.len() as f64
            - self.delays()[0])
    }

    pub fn cost(&self) -> f64 {
        self.lead_ms() + 25.0 * self.late_percent()
    }

    /// The cost of the one lead that would have been best, given exactly to each of these inputs.
    pub fn best_constant_cost(&self) -> f64 {
        let delays = self.delays();
        let late_percent =
            |index: usize| 100.0 * (delays.len() - 1 - index) as f64 / delays.len() as f64;
        let costs = (0..delays.len())
            .map(|index| 1e3 * (delays[index] - delays[0]) + 25.0 * late_percent(index));
        costs.fold(f64::INFINITY, f64::min)
    }

    fn delays(&self) -> Vec<f64> {
        let mut delays: Vec<_> = self.0.iter().map(|input| input.1).collect();
        delays.sort_by(f64::total_cmp);
        delays
    }
}
