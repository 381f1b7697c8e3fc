//! Timing two kinds of app in turns.

use std::time::{Duration, Instant};

use super::App;

fn median<T: Copy + PartialOrd>(mut values: Vec<T>) -> T {
    values.sort_by(|a, b| a.partial_cmp(b).expect("no time is NaN"));
    values[values.len() / 2]
}

/// The time of an update in each, and what the second adds. It takes several pairs of apps, since
/// equal ones differ a little with where they lie in memory.
pub fn race(name: &str, updates: u32, new_apps: impl Fn() -> [App; 2]) -> [String; 4] {
    let mut rounds: Vec<[Duration; 2]> = Vec::new();
    for _ in 0..15 {
        let mut apps = new_apps();
        for _ in 0..11 {
            rounds.push(apps.each_mut().map(|app| {
                let start = Instant::now();
                (0..updates).for_each(|_| app.update());
                start.elapsed()
            }));
        }
    }
    let [first, second] = [0, 1].map(|side| {
        format!("{:.2?}", median(rounds.iter().map(|round| round[side]).collect()) / updates)
    });
    let ratio =
        median(rounds.iter().map(|[first, second]| second.div_duration_f64(*first)).collect());
    [name.into(), first, second, format!("{:+.1}%", 100.0 * (ratio - 1.0))]
}
