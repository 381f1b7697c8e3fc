use tickwarp::*;

pub fn start() {
    SimulationClock::new(ManualSource::new(), TickRate::HZ_60);
}

fn main() {}
