use tickwarp::*;

pub fn frame(clock: &mut SimulationClock<ManualSource>, gun: &mut Cooldown) -> bool {
    gun.try_trigger(clock.render_time())
}

fn main() {}
