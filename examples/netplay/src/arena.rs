//! The server's world. It judges shots, and now and then knocks a player aside.

use tickwarp::prelude::*;
use tickwarp::sync::Seat;

use crate::game::*;

/// How many ticks back a shot can be judged.
const REACH: usize = 60;
/// Each player is knocked aside once in so many ticks, by so many metres.
const KNOCK: (u64, f64) = (150, 1.0);

#[derive(Clone, Copy, Debug, Default)]
pub struct Score {
    pub inputs: u32,
    pub late: u64,
    pub shots: u32,
    pub hits: u32,
}

pub struct Arena {
    pub seats: [Seat<Stick, Shot>; PLAYERS],
    pub runners: [Runner; PLAYERS],
    pub scores: [Score; PLAYERS],
    past: History<Places>,
    knocks: Vec<SimTime>,
}

impl Arena {
    /// A new match.
    pub fn new(seats: [Seat<Stick, Shot>; PLAYERS]) -> Self {
        let (runners, scores, knocks) = Default::default();
        Self { seats, runners, scores, past: History::new(REACH), knocks }
    }

    pub fn view(&self, now: SimTime) -> View {
        let headings = self.runners.each_ref().map(|runner| runner.heading);
        View { places: self.places(now), headings, knocks: self.knocks.clone() }
    }

    fn places(&self, now: SimTime) -> Places {
        self.runners.each_ref().map(|runner| *runner.place.get(now))
    }
}

impl FixedStepper for Arena {
    fn step(&mut self, step: &mut Step) {
        let (now, places) = (step.now(), self.places(step.now()));
        for (player, (seat, runner)) in self.seats.iter_mut().zip(&mut self.runners).enumerate() {
            let (score, late_before) = (&mut self.scores[player], seat.late());
            while let Some(input) = seat.pop_due(step.tick()) {
                if let Control::Event(shot) = input.event() {
                    let seen = shot.seen.and_then(|moment| self.past.value_at(moment));
                    let target = seen.unwrap_or(places)[target_of(player)];
                    score.shots += 1;
                    score.hits += u32::from((shot.aim - target).abs() < RADIUS);
                }
                score.inputs += 1;
                runner.handle(input, step);
            }
            score.late += seat.late() - late_before;

            if (step.tick().get() + 50 * player as u64).is_multiple_of(KNOCK.0) {
                runner.place.set(now, places[player] + KNOCK.1);
                self.knocks.push(now + Ticks::ONE);
            }
            runner.step(step);
        }
        self.knocks.retain(|time| now.secs_since(*time) < 0.5);
        self.past.record(now, self.places(now + Ticks::ONE));
    }
}
