use tickwarp::testing::*;
use tickwarp::*;

use crate::common::*;

#[test]
fn one_clock_drives_a_mock_of_each_trait() {
    let mut source = MockTimeSource::new();
    let mut readings = [1000, 1250].map(ms).into_iter();
    source.expect_now().times(2).returning(move || readings.next().unwrap());
    let mut world = MockFixedStepper::new();
    world.expect_step().withf(|step| step.delta_secs_f64() == 0.1).times(2).return_const(());
    let mut camera = MockPresentation::<str>::new();
    camera
        .expect_present()
        .withf(|world, at| world == "Mars" && at.as_secs_f64() == 0.15)
        .once()
        .return_const(());

    let mut clock = SimulationClock::new(source, hz(10));
    assert_eq!(counts(clock.advance(&mut world)), [2, 0, 0]);
    clock.present("Mars", &mut camera);
}

#[test]
fn the_coasting_mock_is_ready_until_told_otherwise() {
    let (mut clock, mut world) = (clock(60), MockCoastingStepper::new());
    world.expect_coast().once().returning(|_, limit| limit);
    world.expect_step().withf(|step| step.tick().get() == 99).once().return_const(());
    assert_eq!(counts(clock.run_ticks(Ticks::new(100), &mut world)), [1, 99, 0]);
    world.checkpoint();
    world.expect_is_ready().return_const(false);
    assert_eq!(counts(clock.run_ticks(Ticks::new(100), &mut world)), [0, 0, 100]);
}
