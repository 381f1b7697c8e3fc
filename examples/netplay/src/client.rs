//! A client: it predicts its own player, draws the others at the playout instant, and sends its
//! inputs just in time.

use std::time::Duration;

use tickwarp::prelude::*;
use tickwarp::present::Correction;
use tickwarp::sync::{InputLead, Playout, Prediction, Reading};

use crate::game::*;
use crate::protocol::{MOST_INPUTS, Snapshot, ToServer};
use crate::session::{Drawn, Player};

/// Longer than a round trip on a bad link.
const WINDOW: Ticks = Ticks::new(120);
const HALF_LIFE: Duration = Duration::from_millis(60);

pub struct Client {
    player: usize,
    clock: SimulationClock<InstantSource>,
    playout: Playout,
    lead: InputLead,
    places: History<Places>,
    queue: InputQueue<Action>,
    me: Prediction<Runner, Action>,
    correction: Correction<f64>,
    skids: CueReader<u32>,
    corrections: u32,
}

impl Client {
    pub fn new(player: usize, source: InstantSource) -> Self {
        let clock = SimulationClock::new(source, RATE);
        Self {
            player,
            playout: Playout::new(RATE),
            lead: InputLead::new(),
            places: History::new(64),
            queue: InputQueue::new(),
            me: Prediction::new(Runner::default(), clock.time(), WINDOW),
            correction: Correction::new(HALF_LIFE),
            skids: CueReader::with_tolerance(WINDOW),
            corrections: 0,
            clock,
        }
    }
}

impl Player for Client {
    fn take_answer(&mut self, sent: Duration, reading: Reading) {
        self.lead.observe_reading(sent, reading);
    }

    fn take_snapshot(&mut self, Snapshot { reading, receipt, places, turns, .. }: Snapshot) {
        // This server keeps its era and its rate, so the client joins only once.
        let has_joined = !self.places.is_empty();
        if !has_joined {
            self.clock.restore(reading.tick());
            self.me.restart(Runner::default(), reading.time());
        }
        self.playout.observe_reading(reading, self.clock.source().now());
        self.places.insert(reading.time(), places);

        let before = self.me.correct(receipt, |me| {
            me.place.teleport(places[self.player]);
            me.turns = turns;
        });
        if let Some(before) = before.filter(|_| has_joined) {
            let at = self.clock.render_time();
            self.correction.absorb(before.place.sample(at), self.me.world().place.sample(at));
            self.corrections += 1;
        }
    }

    fn press(&mut self, action: Action) {
        // While the queue is full, a press is lost.
        _ = self.queue.push(action);
    }

    fn frame(&mut self) -> Option<Drawn> {
        let others_at = self.playout.render_time(self.clock.source().now())?;
        self.lead.steer(&mut self.clock);
        let report = self.clock.advance(&mut self.queue.feed(&self.clock, &mut self.me));

        let (me, at) = (self.me.world(), self.clock.render_time());
        Some(Drawn {
            own: self.correction.apply(me.place.sample(at), report.smoothed_delta),
            turns: me.turns,
            others: self.places.sample(others_at)?,
            others_at,
            seen: self.playout.moment(),
            skids: self.skids.read(&me.skids, at).collect(),
            corrections: self.corrections,
            has_ticked: report.ran() > Ticks::ZERO,
            is_at_real_time: self.clock.achieved_time_scale() == 1.0,
        })
    }

    fn packet(&self) -> ToServer {
        let inputs = self.me.unconfirmed().oldest(MOST_INPUTS);
        ToServer { player: self.player, sent: self.clock.source().now(), inputs }
    }
}
