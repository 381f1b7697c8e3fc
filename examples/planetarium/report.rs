//! The results, as tables or as JSON.

use serde_json::{Value, json};

use crate::shake::Shakes;
use crate::table::table;
use crate::warp::Warp;

/// Each body is framed so that its radius spans this many pixels.
const RADIUS_PIXELS: f64 = 300.0;
/// The ground is seen at this many metres a pixel.
const GROUND_METRES_PER_PIXEL: f64 = 50.0;

/// Each body's name and radius, and its shake by tick time and by the instant.
fn bodies(shakes: &Shakes) -> impl Iterator<Item = (&str, f64, [f64; 2])> {
    let pairs = shakes.by_tick.bodies.iter().zip(&shakes.by_instant.bodies);
    pairs.map(|((body, tick), (_, instant))| {
        (body.name, body.radius, [tick.shake(), instant.shake()])
    })
}

pub fn json(shakes: &Shakes, warps: &[Warp]) -> Value {
    let bodies = bodies(shakes).map(|(name, radius, [tick, instant])| {
        json!({ "name": name, "radius_m": radius, "tick_shake_m": tick, "presentation_shake_m": instant })
    });
    json!({
        "bodies": bodies.collect::<Value>(),
        "terrain": {
            "tick_shake_m": shakes.by_tick.terrain.shake(),
            "presentation_shake_m": shakes.by_instant.terrain.shake(),
            "tiles_loaded": shakes.by_instant.streamer.loaded,
            "tiles_evicted": shakes.by_instant.streamer.evicted,
        },
        "frames": shakes.frame_times.len(),
        "warp": warps,
    })
}

pub fn tables(shakes: &Shakes, warps: &[Warp]) -> String {
    let body_rows = bodies(shakes).map(|(name, radius, [tick, instant])| {
        let units =
            |metres: f64| [metres, metres / radius, metres / radius * RADIUS_PIXELS].map(figure);
        let ([a, b, c], [d, e, f]) = (units(tick), units(instant));
        [name.to_owned(), a, b, c, d, e, f]
    });
    let bodies =
        table(["Body", "Tick time: m", "radii", "px", "Instant: m", "radii", "px"], body_rows);

    let ground_rows = [("tick time", &shakes.by_tick), ("the instant", &shakes.by_instant)].map(
        |(name, take)| {
            let metres = take.terrain.shake();
            let [loaded, evicted] =
                [take.streamer.loaded, take.streamer.evicted].map(|tiles| tiles.to_string());
            [
                name.to_owned(),
                figure(metres),
                figure(metres / GROUND_METRES_PER_PIXEL),
                loaded,
                evicted,
            ]
        },
    );
    let ground = table(["Camera at", "m", "px", "Tiles loaded", "evicted"], ground_rows);

    let warp_rows = warps.iter().map(|warp| {
        let ship = if warp.coasting { "coasting" } else { "thrusting" };
        let [stepped, coasted, dropped] =
            [warp.stepped, warp.coasted, warp.dropped].map(|ticks| ticks.to_string());
        [
            ship.to_owned(),
            format!("{}×", warp.requested),
            format!("{:.1}×", warp.achieved),
            stepped,
            coasted,
            dropped,
        ]
    });
    let warp =
        table(["Ship", "Requested", "Achieved", "Ticks stepped", "coasted", "dropped"], warp_rows);

    let frames = shakes.frame_times.len();
    format!(
        "How far each body shakes over {frames} frames, with the camera at tick time and at the\n\
         presentation instant. Its radius spans {RADIUS_PIXELS} pixels.\n\n{bodies}\n\n\
         How far the terrain under the ship shakes, at {GROUND_METRES_PER_PIXEL} m a pixel.\n\n{ground}\n\n\
         Time warp at 64 Hz. Under thrust every tick is stepped, up to the step ceiling.\n\n{warp}"
    )
}

fn figure(value: f64) -> String {
    match value {
        0.0 => "0".to_owned(),
        10.0.. => format!("{value:.1}"),
        0.001.. => format!("{value:.3}"),
        _ => format!("{value:.1e}"),
    }
}
