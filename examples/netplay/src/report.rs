//! The tables that a run prints.

use crate::arena::Score;
use crate::bot::Feel;
use crate::table::table;
use crate::viewing::Looks;

pub struct Row {
    pub name: String,
    pub looks: Looks,
    pub feel: Feel,
    pub score: Score,
    pub bytes_a_second: f64,
    /// Whether the server had it at the end, after the new match and any reconnecting.
    pub holds_its_stick: bool,
}

pub fn of_clients(rows: &[Row]) -> String {
    let others = rows.iter().map(|Row { name, looks, score, feel, holds_its_stick, .. }| {
        [
            name.clone(),
            format!("{:.0} ms", looks.age_ms),
            format!("{:.2}%", looks.rough_percent),
            format!("{} of {}", score.late, score.inputs),
            format!("{} of {}", score.hits, score.shots),
            feel.joins.to_string(),
            if *holds_its_stick { "held" } else { "lost" }.into(),
        ]
    });
    let own = rows.iter().map(|Row { name, feel, bytes_a_second, .. }| {
        let mean = feel.answers.iter().sum::<f64>() / feel.answers.len() as f64;
        let worst = feel.answers.iter().copied().fold(0.0, f64::max);
        [
            name.clone(),
            format!("{:.0} ms", 1e3 * mean),
            format!("{:.0} ms", 1e3 * worst),
            feel.corrections.to_string(),
            format!("{:.2} m", feel.largest_jump),
            format!("{} of {}", feel.heard_twice(), feel.sounds()),
            format!("{bytes_a_second:.0}"),
        ]
    });
    let own_header = [
        "Client",
        "Press to picture",
        "At worst",
        "Corrections",
        "Largest jump",
        "Heard twice",
        "Bytes/s",
    ];
    let others =
        table(["Client", "Others' age", "Rough", "Late inputs", "Hits", "Joins", "Stick"], others);
    format!("{others}\n\n{}", table(own_header, own))
}
