//! The library beside its peers, in one process, on equal work with equal results.
//!
//! Arguments pick rows by name.

mod driver;
mod entities;
mod frames;
mod picture;
mod race;
mod saves;
mod sleepers;
#[path = "../../../examples/common/table.rs"]
mod table;
mod timers;
mod wide;

const PENDING: [u32; 6] = [10, 100, 1000, 10_000, 100_000, 1_000_000];

fn main() {
    let rows: [(&str, fn()); _] = [
        ("frame", frames::at_real_time),
        ("coast", frames::coasting),
        ("driver", driver::per_tick),
        ("budget", driver::work_budget),
        ("repeating", || PENDING.into_iter().for_each(timers::repeating)),
        ("timers", || PENDING.into_iter().for_each(timers::one_shots)),
        ("sleepers", sleepers::all),
        ("entities", || [100_000, 1_000_000].into_iter().for_each(entities::write_and_sample)),
        ("histories", || [10_000, 100_000].into_iter().for_each(picture::histories)),
        ("cues", picture::cues),
        ("saves", saves::hecs_world),
        ("wide", wide::all),
    ];
    let picked: Vec<_> = std::env::args().skip(1).collect();
    if let Some(unknown) = picked.iter().find(|name| rows.iter().all(|row| row.0 != *name)) {
        eprintln!("error: no row is named {unknown:?}; the rows are {:?}", rows.map(|row| row.0));
        std::process::exit(2);
    }
    for (_, run) in
        rows.iter().filter(|row| picked.is_empty() || picked.iter().any(|name| name == row.0))
    {
        run();
    }
}
