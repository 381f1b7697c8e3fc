use tickwarp::*;

pub fn frame(clock: &mut SimulationClock<ManualSource>, world: &mut dyn FixedStepper) {
    clock.run_ticks(Tick::new(3), world);
}

fn main() {}
