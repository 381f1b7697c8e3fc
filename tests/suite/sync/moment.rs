use tickwarp::sync::Moment;
use tickwarp::*;

use crate::common::*;

#[test]
fn a_clocks_moment_counts_the_time_since_its_frame_and_what_it_owes() {
    let mut clock = warped(50, 2.0);
    frame(&mut clock, ms(30), &mut Stepping);
    clock.source().advance(ms(15));
    assert_eq!(clock.moment(), Moment::new(Tick::new(4), 0.5));
    clock.owe(Ticks::new(10));
    assert_eq!(clock.moment(), Moment::new(Tick::new(14), 0.5));
}

#[test]
fn a_paused_clocks_moment_stands_still() {
    let mut clock = clock(50);
    frame(&mut clock, ms(30), &mut Stepping);
    clock.set_paused(true);
    clock.source().advance(ms(500));
    assert_eq!(clock.moment(), Moment::new(Tick::new(1), 0.5));
}
