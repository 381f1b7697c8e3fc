//! How a client fares when its server's clock changes. `benches/README.md` defines the figures.

#[path = "../../tests/suite/sync/game.rs"]
#[expect(dead_code, reason = "the tests use the rest")]
mod game;
#[path = "../../tests/suite/sync/scenes.rs"]
mod scenes;
#[path = "../../examples/common/table.rs"]
mod table;

use game::Calls;
use scenes::{Scene, Seen};
use tickwarp::TickRate;
use tickwarp::testing::MockLink;

const SCENES: [(&str, Scene); 9] = [
    ("is joined", Scene::Join),
    ("pauses for 0.3 s", Scene::Pause { secs: 0.3 }),
    ("pauses for 5 s", Scene::Pause { secs: 5.0 }),
    ("pauses for 10 minutes", Scene::Pause { secs: 600.0 }),
    ("slows to 0.03×", Scene::SlowMotion),
    ("warps, and brakes", Scene::Warp { brakes: true }),
    ("warps, and cuts", Scene::Warp { brakes: false }),
    ("changes its rate", Scene::NewRate),
    ("starts a new era", Scene::NewEra),
];

/// The worst of eight runs, in which the change falls at other points between packets.
fn row(
    name: &str,
    scene: Scene,
    rates: &[u32],
    calls: Calls,
    link: fn(u64) -> MockLink,
) -> [String; 6] {
    let runs = rates.iter().flat_map(|hz| (0..8).map(move |run| (*hz, f64::from(run) / 72.0)));
    let runs: Vec<_> =
        runs.map(|(hz, delay)| scene.play(TickRate::hz(hz), calls, link, delay)).collect();
    let worst = |figure: fn(&Seen) -> u128| runs.iter().map(figure).max().unwrap_or(0).to_string();
    [
        name.into(),
        worst(|seen| seen.tally.still.into()),
        worst(|seen| seen.tally.own_still.into()),
        worst(|seen| seen.tally.oldest.as_micros().div_ceil(1000)),
        worst(|seen| seen.tally.late.into()),
        worst(|seen| seen.late_for.as_millis()),
    ]
}

fn main() {
    let links = [("steady", scenes::steady as fn(u64) -> MockLink), ("rough", scenes::rough)];
    let kinds = [
        (Calls::Readings, &[60][..]),
        (Calls::Readings, &[1, 5, 20, 128]),
        (Calls::BareTicks, &[60]),
    ];
    for (link_name, link) in links {
        for (calls, rates) in kinds {
            println!("{calls:?} at {rates:?} Hz, on a {link_name} link\n");
            let header =
                ["The server", "Still", "Own still", "Age, ms", "Late inputs", "Late for, ms"];
            let rows = SCENES.map(|(name, scene)| row(name, scene, rates, calls, link));
            println!("{}\n", table::table(header, rows));
        }
    }
}
