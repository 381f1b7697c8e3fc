//! The manual's recipe for lockstep.

use rstest::rstest;
use tickwarp::prelude::*;
use tickwarp::sync::{Inbox, Inputs, Receipt};
use tickwarp::testing::MockLink;

use crate::common::*;

const PEERS: usize = 3;
const DELAY: u64 = 16;
const LOW: f64 = 4.0;
const CATCH_UP: f64 = 1.25;

#[derive(Default)]
struct World {
    inboxes: [Inbox<u64>; PEERS],
    /// One for each tick.
    digests: Vec<u64>,
}

impl FixedStepper for World {
    fn step(&mut self, step: &mut Step) {
        let mut digest = self.digests.last().copied().unwrap_or(0);
        for inbox in &mut self.inboxes {
            while let Some(input) = inbox.pop_due(step.tick()) {
                digest = digest.wrapping_mul(31).wrapping_add(input.event() ^ step.tick().get());
            }
        }
        self.digests.push(digest);
    }

    fn is_ready(&self, tick: Tick) -> bool {
        self.inboxes.iter().all(|inbox| inbox.has_all_for(tick))
    }
}

fn speed(world: &World, clock: &Clock) -> TimeScale {
    let is_ready = |ahead: &u64| world.is_ready(clock.tick() + Ticks::new(*ahead));
    let ready = (0..DELAY).take_while(is_ready).count();
    let others_are_ahead =
        world.inboxes.iter().any(|inbox| inbox.has_all_for(clock.tick() + Ticks::new(DELAY)));
    let most = if others_are_ahead { CATCH_UP } else { 1.0 };
    let speed = ((ready as f64 + 1.0 - clock.alpha()) / LOW).min(most);
    TimeScale::from_f64(speed).unwrap_or(TimeScale::ZERO)
}

#[rstest]
fn three_peers_stay_in_sync_and_smooth_through_a_stall(#[values(0, 100, 400)] stall: u64) {
    let mut peers =
        [(); PEERS].map(|()| (clock(60), World::default(), <[Inputs<u64>; PEERS]>::default()));
    let mut links = [1, 2, 3].map(|seed| {
        MockLink::steady(ms(110), seed)
            .jittery(ms(5))
            .lossy(0.02)
            .carrying::<(usize, Inputs<u64>, Receipt)>()
    });
    let (mut dice, mut speeds) = (fastrand::Rng::with_seed(1), Vec::new());
    for now in (1..3000).map(|frame| ms(7 * frame)) {
        for (me, (clock, world, outboxes)) in peers.iter_mut().enumerate() {
            clock.source().advance(ms(7));
            if me == 2 && (ms(5000)..ms(5000 + stall)).contains(&now) {
                continue;
            }
            for (from, inputs, receipt) in links[me].receive(now) {
                world.inboxes[from].receive(inputs);
                outboxes[from].confirm(receipt);
            }
            let before = clock.render_time();
            clock.set_time_scale(speed(world, clock));
            clock.advance(world);
            assert_ne!(clock.time_until_next_tick(), Some(ms(0)), "a sleeping loop would spin");
            if me == 0 && now > ms(2000) {
                speeds.push(clock.render_time().secs_after(before) / 0.007);
            }

            let (tick, event) =
                (clock.tick() + Ticks::new(DELAY), (dice.u8(..) < 30).then(|| dice.u64(..)));
            for (to, outbox) in outboxes.iter_mut().enumerate() {
                event.into_iter().for_each(|event| outbox.push(Input::new(tick, event)).unwrap());
                outbox.close(tick);
                let receipt = world.inboxes[to].receipt(clock.tick());
                if to == me {
                    outbox.confirm(receipt);
                    world.inboxes[me].receive(outbox.clone());
                } else {
                    links[to].send(now, (me, outbox.clone(), receipt));
                }
            }
        }
    }
    let digests = peers.each_ref().map(|peer| &peer.1.digests[..1150]);
    assert!(digests[0] == digests[1] && digests[0] == digests[2] && digests[0][1149] != 0);
    assert!(speeds.iter().all(|speed| *speed > 0.0 && *speed < CATCH_UP + 0.01));
    let uneven = speeds.iter().filter(|speed| (**speed - 1.0).abs() > 0.01).count() as u64;
    assert!(7 * uneven <= 5 * stall, "{uneven} frames");
}
