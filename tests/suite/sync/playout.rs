use std::time::Duration;

use proptest::prelude::*;
use rstest::rstest;
use tickwarp::present::History;
use tickwarp::sync::Playout;
use tickwarp::testing::MockLink;
use tickwarp::*;

use crate::common::*;

const FRAME: Duration = Duration::from_nanos(6_944_444);

/// A server, a link and a client that draws at 144 fps. Tests change the fields as it runs.
pub struct Session {
    server: Clock,
    every: u64,
    link: MockLink,
    copies: u64,
    /// How fast the client's clock runs.
    drift: f64,
    is_hidden: bool,
    travelling: Vec<(Duration, Tick)>,
    playout: Playout,
    shown: f64,
}

/// How a stretch of frames looked.
#[derive(Debug)]
pub struct Looks {
    /// The least and the most that a frame moved, over what it should have.
    speeds: (f64, f64),
    /// The share of frames that were over 10% off.
    rough: f64,
    /// How far the last frame was behind the server, in ms of wall time.
    age: f64,
}

impl Session {
    pub fn new(link: MockLink) -> Self {
        let mut session = Self {
            server: clock(60),
            every: 3,
            link,
            copies: 1,
            drift: 1.0,
            is_hidden: false,
            travelling: Vec::with_capacity(4096),
            playout: Playout::new(TickRate::HZ_60),
            shown: 0.0,
        };
        session.play(5);
        session
    }

    fn steady() -> Self {
        Self::new(MockLink::steady(ms(150), 1).jittery(ms(1)))
    }

    fn local(&self) -> Duration {
        ms(1_000_000) + self.server.source().now().mul_f64(self.drift)
    }

    pub fn play(&mut self, secs: u32) -> Looks {
        let mut looks = Looks { speeds: (f64::INFINITY, 0.0), rough: 0.0, age: 0.0 };
        let scale = self.server.time_scale().as_f64();
        for _ in 0..144 * secs {
            self.serve();
            let Some(shown) = self.draw() else { continue };
            let speed = (shown - self.shown) / FRAME.as_secs_f64() / scale;
            looks.speeds = (looks.speeds.0.min(speed), looks.speeds.1.max(speed));
            looks.rough += f64::from((speed - 1.0).abs() > 0.115) / f64::from(144 * secs);
            self.shown = shown;
        }
        let server = self.server.render_time().as_secs_f64() + 1.0 / 60.0;
        Looks { age: 1e3 * (server - self.shown) / scale, ..looks }
    }

    fn serve(&mut self) {
        let now = self.server.source().now() + FRAME;
        let world = &mut step_fn(|step| {
            let tick = step.tick() + Ticks::ONE;
            for copy in (0..self.copies).filter(|_| tick.get() % self.every == 0) {
                self.travelling
                    .extend(self.link.delay(now).map(|delay| (now + delay + ms(70 * copy), tick)));
            }
        });
        frame(&mut self.server, FRAME, world);
    }

    fn draw(&mut self) -> Option<f64> {
        if self.is_hidden {
            return None;
        }
        let (now, local) = (self.server.source().now(), self.local());
        for (_, tick) in self.travelling.extract_if(.., |(due, _)| *due <= now) {
            self.playout.observe(tick, local);
        }
        self.playout.render_time(local).map(|at| at.as_secs_f64())
    }

    /// After `within` seconds the picture is smooth, and about `age` ms old.
    #[track_caller]
    fn assert_level(&mut self, within: u32, age: f64) {
        self.play(within);
        let looks = self.play(2);
        assert!(looks.rough < 0.02 && (looks.age - age).abs() < 25.0, "{looks:?}");
    }
}

#[rstest]
fn snapshots_move_in_every_frame(#[values(1, 3, 6)] every: u64) {
    let mut session = Session { every, ..Session::new(MockLink::steady(ms(30), 1)) };
    session.play(10);
    let looks = session.play(10);
    assert!(looks.speeds.0 > 0.9 && looks.speeds.1 < 1.1, "{looks:?}");
    assert!(looks.age < 30.0 + 16.7 * every as f64 + 15.0, "{looks:?}");
}

#[rstest]
fn a_simulation_thread_is_drawn_evenly(#[values(0, 8)] longest_step: u64) {
    let (rate, mut rng) = (hz(20), fastrand::Rng::with_seed(1));
    let (mut playout, mut x, mut drawn) = (Playout::new(rate), History::new(8), Vec::new());
    let (mut next, mut done) = (0, ms(0));
    for now in (0..1000).map(|frame| ms(10 * frame + 3)) {
        if done <= now {
            playout.observe(Tick::new(next), now);
            x.insert(SimTime::new(Tick::new(next), rate), 50.0 * next as f64);
            next += 1;
            done = ms(50 * next + rng.u64(0..=longest_step));
        }
        drawn.push(x.sample(playout.render_time(now).unwrap()).unwrap());
    }
    let moves = || drawn[200..].windows(2).map(|pair| pair[1] - pair[0]);
    assert!(
        moves().all(|moved| (moved - 10.0_f64).abs() < 0.5),
        "{:?}",
        moves().collect::<Vec<_>>()
    );
}

#[test]
fn duplicates_and_reordering_do_no_harm() {
    let link = MockLink::steady(ms(30), 1).jittery(ms(20));
    let [once, thrice] =
        [1, 3].map(|copies| Session { every: 1, copies, ..Session::new(link.clone()) }.play(30));
    assert!(once.rough < 0.02 && once.age < 130.0, "{once:?}");
    assert_eq!((once.rough, once.age), (thrice.rough, thrice.age));
}

#[rstest]
fn an_outage_is_forgotten(
    #[values(1, 10, 60)] secs: u32,
    #[values(false, true)] is_buffered: bool,
) {
    let mut session = Session::steady();
    let (start, link) = (session.server.source().now(), session.link.clone());
    let end = start + Duration::from_secs(secs.into());
    session.link = if is_buffered {
        MockLink::steady(ms(600_000), 1)
    } else {
        link.clone().outage(start..end)
    };
    session.play(secs);
    session.travelling.iter_mut().for_each(|packet| packet.0 = end);
    session.link = link;
    session.assert_level(5, 205.0);
}

#[rstest]
fn a_new_route_is_followed(#[values(50, 250)] delay: u64) {
    let mut session = Session::steady();
    session.link = MockLink::steady(ms(delay), 1).jittery(ms(1));
    session.assert_level(4, delay as f64 + 55.0);
}

#[rstest]
fn drift_is_followed(#[values(0.99, 1.01)] drift: f64) {
    let mut session = Session { drift, ..Session::steady() };
    session.assert_level(5, 205.0);
    session.assert_level(100, 205.0);
}

#[rstest]
fn a_paused_server_is_shown_at_its_last_snapshot(#[values(1, 30)] secs: u32) {
    let mut session = Session::steady();
    session.server.set_paused(true);
    session.play(secs);
    let last = Tick::new(session.server.tick().get() / 3 * 3);
    assert_eq!(session.playout.moment(), Some(last.into()));
    session.server.set_paused(false);
    session.assert_level(4, 205.0);
}

#[rstest]
fn a_warp_that_it_is_told_of_is_smooth(#[values(0.5, 4.0, 1000.0)] factor: f64) {
    let mut session = Session::steady();
    for factor in [factor, 1.0] {
        session.server.set_time_scale(scale(factor));
        session.playout.set_time_scale(scale(factor));
        session.every = (3.0 * factor) as u64;
        session.assert_level(4, 155.0 + 16.7 * session.every as f64 / factor);
    }
}

#[rstest]
fn a_warp_that_it_is_not_told_of_is_followed(#[values(0.25, 4.0, 1000.0)] factor: f64) {
    let mut session = Session::steady();
    session.server.set_time_scale(scale(factor));
    session.every = (3.0 * factor).ceil() as u64;
    let looks = session.play(5);
    assert!(looks.age < 1200.0, "{looks:?}");
    session.server.set_time_scale(TimeScale::REAL_TIME);
    session.every = 3;
    session.assert_level(5, 205.0);
}

#[rstest]
fn a_restarted_server_is_followed(#[values(0, 290, 1_000_000)] tick: u64) {
    let mut session = Session::steady();
    session.server.restore(Tick::new(tick));
    session.assert_level(4, 205.0);
}

#[test]
fn a_hidden_tab_comes_back_level() {
    let mut session = Session { is_hidden: true, ..Session::steady() };
    session.play(60);
    session.is_hidden = false;
    session.assert_level(4, 205.0);
}

#[rstest]
fn a_new_send_rate_is_followed(#[values(1, 6, 12)] every: u64) {
    let mut session = Session { every, ..Session::steady() };
    session.assert_level(4, 155.0 + 16.7 * every as f64);
}

#[rstest]
fn one_absurd_tick_changes_nothing(#[values(0, 100_000, u64::MAX)] tick: u64) {
    let (mut session, mut twin) = (Session::steady(), Session::steady());
    session.playout.observe(Tick::new(tick), session.local());
    assert_eq!(session.play(2).speeds, twin.play(2).speeds);
}

#[rstest]
fn an_absurd_first_tick_is_given_up(#[values(100_000, u64::MAX)] tick: u64) {
    let mut session = Session::steady();
    session.playout.reset();
    assert_eq!(session.playout.render_time(session.local()), None);
    session.playout.observe(Tick::new(tick), session.local());
    session.assert_level(4, 205.0);
}

#[test]
fn caution_buys_smoothness_with_delay() {
    let [bold, careful] = [2, 200].map(|caution| {
        let mut session = Session::new(MockLink::steady(ms(30), 1).jittery(ms(15)));
        session.playout.set_caution(ms(caution));
        session.play(60)
    });
    assert!(
        careful.rough < bold.rough / 3.0 && careful.age > bold.age + 10.0,
        "{bold:?} {careful:?}"
    );
}

#[test]
fn extrapolation_is_bounded() {
    let mut session = Session::steady();
    session.playout.set_extrapolation(Ticks::new(6));
    session.server.set_paused(true);
    session.play(2);
    let last = Tick::new(session.server.tick().get() / 3 * 3);
    assert_eq!(session.playout.moment(), Some((last + Ticks::new(6)).into()));
}

#[test]
fn the_status_tells_links_apart() {
    let [calm, rough] = [0, 15].map(|jitter| {
        let mut session = Session::new(MockLink::steady(ms(30), 1).jittery(ms(jitter)));
        session.play(20);
        session.playout.status()
    });
    assert!(
        calm.jitter < ms(6) && calm.margin < ms(10) && (ms(45)..ms(70)).contains(&calm.delay),
        "{calm:?}"
    );
    assert!(rough.jitter > ms(8) && rough.margin > ms(30) && rough.delay > calm.delay, "{rough:?}");
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn the_instant_never_goes_back_nor_past_the_newest(
        seed: u64,
        events in prop::collection::vec((0..6_u8, 0..400_u64), 1..8),
    ) {
        let mut session = Session::new(MockLink::steady(ms(20), seed).jittery(ms(10)).bursty(ms(900)).lossy(0.05));
        for (kind, amount) in events {
            match kind {
                0 => session.server.set_paused(amount < 200),
                1 => session.is_hidden = amount < 200,
                2 => session.every = 1 + amount % 12,
                3 => session.link = MockLink::steady(ms(amount), seed).jittery(ms(amount / 10)),
                4 => session.playout.observe(Tick::new(u64::MAX >> (amount % 40)), session.local()),
                _ => session.playout.set_time_scale(scale(amount as f64 / 100.0)),
            }
            let looks = session.play(1);
            prop_assert!(looks.speeds.0 >= 0.0 && looks.age >= 0.0, "{:?}", looks);
        }
    }

    #[test]
    fn no_values_make_it_panic(calls in prop::collection::vec((any::<u64>(), any::<u64>(), 0..64_u32, 0..64_u32), 1..60)) {
        let mut playout = Playout::new(TickRate::HZ_60);
        for (tick, secs, tick_shift, shift) in calls {
            playout.observe(Tick::new(tick >> tick_shift), Duration::from_secs(secs >> shift));
            let at = playout.render_time(Duration::from_secs(secs >> tick_shift));
            prop_assert!(at.unwrap().as_secs_f64().is_finite());
            std::hint::black_box(playout.status());
        }
    }
}
