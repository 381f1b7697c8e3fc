//! Times contenders in turns, so that the machine's noise falls on all alike.

use std::time::Instant;

use crate::table::table;

pub struct Contender<'a> {
    name: &'static str,
    /// How many units of work one round is.
    units: f64,
    /// Runs a round, and returns a checksum of all its work so far.
    round: Box<dyn FnMut() -> u64 + 'a>,
    nanos: Vec<f64>,
    checksum: u64,
    bytes: Option<i64>,
}

impl<'a> Contender<'a> {
    pub fn new(name: &'static str, units: usize, round: impl FnMut() -> u64 + 'a) -> Self {
        Self {
            name,
            units: units as f64,
            round: Box::new(round),
            nanos: Vec::new(),
            checksum: 0,
            bytes: None,
        }
    }

    /// A contender whose heap is reported, as it stands after `build`.
    pub fn weighed(build: impl FnOnce() -> Self) -> Self {
        let mut built = None;
        let heap = allocation_counter::measure(|| built = Some(build()));
        Self { bytes: Some(heap.bytes_current), ..built.expect("it was just built") }
    }

    fn mean(&self) -> f64 {
        self.nanos.iter().sum::<f64>() / self.nanos.len() as f64
    }

    fn percentile(&self, share: f64) -> f64 {
        self.nanos[((self.nanos.len() - 1) as f64 * share).round() as usize]
    }
}

pub struct Race<'a> {
    pub title: &'a str,
    pub turns: usize,
    pub rounds_per_turn: usize,
    /// How far checksums may differ, or `None` if the contenders do different work on purpose.
    pub tolerance: Option<u64>,
}

impl Race<'_> {
    /// Prints the time a unit of each contender, and its ratio to the first one's.
    pub fn run(self, mut contenders: Vec<Contender>) {
        for _ in 0..self.turns {
            for contender in &mut contenders {
                for _ in 0..self.rounds_per_turn {
                    let started = Instant::now();
                    contender.checksum = (contender.round)();
                    contender.nanos.push(started.elapsed().as_secs_f64() * 1e9 / contender.units);
                }
            }
        }
        contenders.iter_mut().for_each(|contender| contender.nanos.sort_by(f64::total_cmp));

        let first = &contenders[0];
        let rows = contenders.iter().map(|contender| {
            let difference = contender.checksum.abs_diff(first.checksum);
            assert!(
                self.tolerance.is_none_or(|most| difference <= most),
                "{} gave another result",
                contender.name
            );
            let median = contender.percentile(0.5);
            // A tail needs enough rounds to have one.
            let tail = |share| {
                if contender.nanos.len() < 1000 {
                    String::new()
                } else {
                    time(contender.percentile(share))
                }
            };
            let heap = contender
                .bytes
                .map_or(String::new(), |bytes| format!("{:.3} MB", bytes as f64 / 1e6));
            [
                contender.name.to_owned(),
                time(median),
                format!("{:.2}", median / first.percentile(0.5)),
                format!("{:.2}", contender.mean() / first.mean()),
                tail(0.999),
                tail(1.0),
                heap,
            ]
        });
        println!(
            "{}\n\n{}\n",
            self.title,
            table(["", "Median", "Ratio", "Of means", "99.9%", "Worst", "Heap"], rows)
        );
    }
}

fn time(nanos: f64) -> String {
    if nanos < 1e3 { format!("{nanos:.2} ns") } else { format!("{:.2} µs", nanos / 1e3) }
}
