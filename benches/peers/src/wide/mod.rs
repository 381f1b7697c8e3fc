//! Each feature through the calls that users make, at its usual size and at 10 and 100 times that.

mod parts;
mod past;

use std::collections::BTreeMap;
use std::hint::black_box;
use std::time::{Duration, Instant};

use crate::table::table;

/// Its name, what its size counts, the usual size, and a use of it at some size.
type Feature = (&'static str, &'static str, usize, fn(usize, &mut Meter));

/// The time of each call, by its name.
#[derive(Default)]
struct Meter(BTreeMap<&'static str, Vec<Duration>>);

impl Meter {
    fn time<T>(&mut self, call: &'static str, work: impl FnOnce() -> T) -> T {
        let start = Instant::now();
        let result = black_box(work());
        let took = start.elapsed();
        allocation_counter::opt_out(|| self.0.entry(call).or_default().push(took));
        result
    }
}

/// Each call counts with the lesser of two runs' times, which leaves out the machine's own stalls.
fn measure(run: fn(usize, &mut Meter), size: usize) -> (Meter, u64) {
    let (mut first, mut second) = Default::default();
    let peak = allocation_counter::measure(|| run(size, &mut first)).bytes_max;
    run(size, &mut second);
    for (times, others) in first.0.values_mut().zip(second.0.into_values()) {
        times.iter_mut().zip(others).for_each(|(time, other)| *time = other.min(*time));
    }
    (first, peak)
}

pub fn all() {
    let mut rows = Vec::new();
    for (name, unit, usual, run) in parts::FEATURES.iter().chain(past::FEATURES) {
        let runs = [1, 10, 100].map(|times| measure(*run, usual * times));
        let [a, b, c] = runs.each_ref().map(|(_, peak)| format!("{:.2} MB", *peak as f64 / 1e6));
        rows.push([format!("**{name}**, {usual} {unit}"), a, b, c]);
        for call in runs[0].0.0.keys() {
            let [a, b, c] = runs.each_ref().map(|(meter, _)| {
                let times = &meter.0[call];
                let (sum, worst) =
                    (times.iter().sum::<Duration>(), times.iter().max().expect("it was called"));
                format!("{:.1?}, {worst:.1?}", sum / times.len() as u32)
            });
            rows.push([call.to_string(), a, b, c]);
        }
    }
    println!(
        "Peak memory, and each call's mean and worst\n\n{}\n",
        table(["", "Usual", "10×", "100×"], rows)
    );
}
