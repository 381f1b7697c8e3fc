use tickwarp::*;

pub fn start() {
    SimulationClock::new(std::time::Duration::ZERO, TickRate::HZ_60);
}

fn main() {}
