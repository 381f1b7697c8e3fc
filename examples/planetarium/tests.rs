use tickwarp::testing::{check_determinism, frames};
use tickwarp::{GameClock, SimTime, Tick, Ticks};

use crate::frames::Frames;
use crate::solar::orbit::Rails;
use crate::solar::{self, Engine, Position, Solar, component};
use crate::{report, shake, warp};

fn start() -> SimTime {
    GameClock::new(solar::RATE).now()
}

#[test]
fn only_tick_time_shakes_and_only_thrust_limits_warp() {
    let frames = Frames::Captured(frames::jittered(144, 1).take(300).collect());
    let json = report::json(&shake::measure(&frames), &warp::measure_all(&frames).unwrap());
    let number = |value: &serde_json::Value| value.as_f64().unwrap();

    let bodies = json["bodies"].as_array().unwrap();
    let phobos = bodies.iter().find(|body| body["name"] == "Phobos").unwrap();
    // One tick at the speed of Mars, 26 km/s, give or take the 3.4 km/s of an orbit around it.
    for shaken in [phobos, &json["terrain"]] {
        assert!((350.0..470.0).contains(&number(&shaken["tick_shake_m"])), "{shaken}");
    }
    for still in bodies.iter().chain([&json["terrain"]]) {
        assert!(number(&still["presentation_shake_m"]) < 1e-3, "{still}");
    }
    assert!(number(&json["terrain"]["tiles_evicted"]) > 0.0);

    for warp in json["warp"].as_array().unwrap() {
        let ceiling = if warp["coasting"] == true { f64::MAX } else { 1920.0 };
        let expected = number(&warp["requested"]).min(ceiling);
        assert!((number(&warp["achieved"]) / expected - 1.0).abs() < 0.002, "{warp}");
    }
}

#[test]
fn phobos_comes_round_in_its_known_period() {
    let world = solar::new_world(start());
    let orbit = component::<Rails>(world.view(), world.resources().bodies[2]).0[1];
    let turned = |hours: f64| orbit.after(hours * 3600.0).0.angle_between(orbit.position);
    assert!(turned(7.654) < 0.01);
    assert!(turned(7.654 / 2.0) > 3.0);
}

#[test]
fn the_world_is_deterministic_through_a_burn() {
    let new_world = || {
        let mut world = solar::new_world(start());
        world.resources_mut().flight_plan.schedule_at(Tick::new(700), Engine::Thrusting);
        world.resources_mut().flight_plan.schedule_at(Tick::new(1100), Engine::Off);
        world
    };
    let positions = |world: &Solar, now| {
        let mut all = Vec::new();
        world.view().for_each_sorted::<&Position>(|_, position| all.push(*position.0.get(now)));
        all
    };
    check_determinism(solar::RATE, Ticks::new(3000), new_world, positions).unwrap();
}
