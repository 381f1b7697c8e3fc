use std::time::Duration;

use rstest::rstest;
use tickwarp::sync::{InputLead, Moment};
use tickwarp::testing::MockLink;
use tickwarp::*;

use crate::common::*;

const FRAME: Duration = Duration::from_nanos(6_944_444);

/// A client at 144 fps that sends an input for each tick. Tests change the fields as it runs.
pub struct Session {
    server: Clock,
    client: Clock,
    lead: InputLead,
    link: MockLink,
    /// How fast the client's clock runs.
    drift: f64,
    is_stalled: bool,
    /// When each arrives, when it left, and its tick.
    inputs: Vec<(Duration, Duration, Tick)>,
    answers: Vec<(Duration, Duration, Moment)>,
    next_tick: Tick,
}

#[derive(Debug, Default)]
pub struct Tally {
    arrived: u32,
    late: u32,
    /// How far the client was ahead at the end, in ms of wall time.
    lead: f64,
}

impl Session {
    pub fn new(link: MockLink) -> Self {
        let mut session = Self {
            server: clock(60),
            client: clock(60),
            lead: InputLead::new(),
            link,
            drift: 1.0,
            is_stalled: false,
            inputs: Vec::with_capacity(4096),
            answers: Vec::with_capacity(4096),
            next_tick: Tick::ZERO,
        };
        session.play(5);
        session
    }

    fn steady() -> Self {
        Self::new(MockLink::steady(ms(150), 1).jittery(ms(1)))
    }

    pub fn play(&mut self, secs: u32) -> Tally {
        let mut tally = Tally::default();
        for _ in 0..144 * secs {
            self.serve(&mut tally);
            self.client.source().advance(FRAME.mul_f64(self.drift));
            if !self.is_stalled {
                self.run_client();
            }
        }
        let ticks = |clock: &Clock| clock.moment().tick().get() as f64 + clock.moment().fraction();
        let lead = (ticks(&self.client) - ticks(&self.server)) / 0.06;
        Tally { lead: lead / self.server.time_scale().as_f64(), ..tally }
    }

    fn serve(&mut self, tally: &mut Tally) {
        let end = self.server.source().now() + FRAME;
        self.inputs.sort_unstable();
        for (due, sent, tick) in self.inputs.extract_if(.., |input| input.0 <= end) {
            let wait = due.saturating_sub(self.server.source().now());
            frame(&mut self.server, wait, &mut Coasting);
            tally.arrived += 1;
            tally.late += u32::from(tick < self.server.tick());
            self.answers.push((due + ms(30), sent, self.server.moment()));
        }
        let rest = end - self.server.source().now();
        frame(&mut self.server, rest, &mut Coasting);
    }

    fn run_client(&mut self) {
        let (now, local) = (self.server.source().now(), self.client.source().now());
        for (_, sent, arrived) in self.answers.extract_if(.., |answer| answer.0 <= now) {
            self.lead.observe(sent, arrived);
        }
        self.lead.steer(&mut self.client);
        self.client.advance(&mut step_fn(|step| {
            assert_eq!(step.tick(), self.next_tick, "no tick is skipped or run twice");
            self.next_tick += Ticks::ONE;
            self.inputs.extend(self.link.delay(now).map(|delay| (now + delay, local, step.tick())));
        }));
    }

    /// After `within` seconds inputs are in time, over a link of `delay` ms, with little to spare.
    #[track_caller]
    fn assert_level(&mut self, within: u32, delay: f64) {
        self.play(within);
        let tally = self.play(2);
        assert!(tally.arrived > 50 && tally.late <= tally.arrived / 40, "{tally:?}");
        assert!((delay..delay + 35.0).contains(&tally.lead), "{tally:?}");
    }
}

#[rstest]
fn a_steady_link_has_no_late_input(#[values(1, 40, 400)] delay: u64) {
    let tally = Session::new(MockLink::steady(ms(delay), 1)).play(20);
    assert!(tally.late == 0 && tally.lead < delay as f64 + 10.0, "{tally:?}");
}

#[test]
fn a_rough_link_has_few() {
    let tally = Session::new(MockLink::steady(ms(30), 1).jittery(ms(10)).lossy(0.03)).play(60);
    assert!(tally.late < tally.arrived / 100 && tally.lead < 110.0, "{tally:?}");
}

#[rstest]
fn a_stalled_client_is_level_within_a_second(#[values(1, 10, 60)] secs: u32) {
    let mut session = Session { is_stalled: true, ..Session::steady() };
    session.play(secs);
    session.is_stalled = false;
    // A minute of ticks takes four seconds within the usual limits of a frame.
    session.assert_level(1 + secs / 15, 150.0);
}

#[test]
fn an_outage_changes_nothing() {
    let mut session = Session::steady();
    session.link = session.link.clone().outage(ms(5000)..ms(15_000));
    session.assert_level(10, 150.0);
}

#[test]
fn inputs_that_sat_out_an_outage_are_forgotten() {
    let mut session = Session::steady();
    let link = std::mem::replace(&mut session.link, MockLink::steady(ms(600_000), 1));
    session.play(10);
    session.inputs.iter_mut().for_each(|input| input.0 = ms(15_000));
    session.link = link;
    session.assert_level(3, 150.0);
}

#[rstest]
fn a_new_route_is_followed(#[values(50, 250)] delay: u64) {
    let link = MockLink::steady(ms(delay), 1).jittery(ms(1));
    Session { link, ..Session::steady() }.assert_level(4, delay as f64);
}

#[rstest]
fn drift_is_followed(#[values(0.99, 1.01)] drift: f64) {
    let mut session = Session { drift, ..Session::steady() };
    session.assert_level(5, 150.0);
    session.assert_level(100, 150.0);
}

#[rstest]
fn a_paused_server_is_waited_for(#[values(1, 30)] secs: u32) {
    let mut session = Session::steady();
    session.server.set_paused(true);
    let tally = session.play(secs);
    assert!(tally.lead < 1600.0, "{tally:?}");
    session.server.set_paused(false);
    session.assert_level(3, 150.0);
}

#[rstest]
fn a_warp_is_followed_and_the_scale_left_alone(#[values(0.5, 10.0)] factor: f64) {
    let mut session = Session::steady();
    for factor in [factor, 1.0].map(scale) {
        session.server.set_time_scale(factor);
        session.client.set_time_scale(factor);
        session.lead.set_time_scale(factor);
        session.assert_level(3, 150.0);
        assert_eq!(session.client.time_scale(), factor);
    }
}

#[rstest]
fn a_restarted_server_is_joined_again(#[values(0, 1_000_000)] tick: u64) {
    let mut session = Session::steady();
    session.server.restore(Tick::new(tick));
    session.play(1);
    session.next_tick = session.server.tick();
    session.client.restore(session.next_tick);
    session.assert_level(3, 150.0);
}

#[rstest]
fn one_absurd_answer_changes_nothing(
    #[values(0, 1 << 40, u64::MAX)] tick: u64,
    #[values(0.5, f64::NAN)] fraction: f64,
    #[values(false, true)] is_the_first: bool,
) {
    let mut session = Session::steady();
    if is_the_first {
        session.lead.reset();
        session.lead.steer(&mut session.client);
    }
    let arrived = Moment::new(Tick::new(tick), fraction);
    session.lead.observe(session.client.source().now(), arrived);
    session.lead.observe(Duration::MAX, arrived);
    let tally = session.play(1);
    assert!((58..=62).contains(&tally.arrived), "{tally:?}");
    session.assert_level(1, 150.0);
}

#[test]
fn a_run_of_absurd_answers_does_not_fast_forward_for_long() {
    let mut session = Session::steady();
    session.lead.reset();
    session.lead.steer(&mut session.client);
    for _ in 0..3 {
        session.lead.observe(session.client.source().now(), Tick::new(1 << 40).into());
    }
    session.play(1);
    assert!(session.client.tick().get() < 3000);
    session.play(4);
    assert_eq!(session.client.status().owed_ticks, Ticks::ZERO);
}

#[test]
fn caution_buys_timely_inputs_with_lead() {
    let [bold, careful] = [2, 200].map(|caution| {
        let mut session = Session::new(MockLink::steady(ms(30), 1).jittery(ms(15)));
        session.lead.set_caution(ms(caution));
        session.play(60)
    });
    assert!(
        careful.late < bold.late / 3 && careful.lead > bold.lead + 10.0,
        "{bold:?} {careful:?}"
    );
}

#[test]
fn the_status_gives_the_round_trip() {
    let status = Session::steady().lead.status();
    assert!(status.delay.abs_diff(ms(180)) < ms(10) && status.jitter < ms(3), "{status:?}");
    assert!((ms(7)..ms(20)).contains(&status.margin), "{status:?}");
}

#[test]
fn a_client_that_is_held_still_says_so() {
    let (mut client, mut lead) = (clock(60), InputLead::new());
    client.restore(Tick::new(600));
    for _ in 0..20 {
        lead.steer(&mut client);
        lead.observe(
            client.source().now(),
            Tick::new(client.source().now().as_millis() as u64 / 17).into(),
        );
        frame(&mut client, ms(17), &mut Stepping);
    }
    assert_eq!((client.status().achieved_time_scale, client.is_paused()), (0.0, false));
    assert!(client.tick().get() < 606);
}
