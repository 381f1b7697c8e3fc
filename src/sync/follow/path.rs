//! What a server's picture showed at each recent wall time, in seconds.

use crate::time::Moment;

/// With `CLOSEST`, this covers the half second that a picture can be behind.
const KNOTS: usize = 64;
const CLOSEST: f64 = 0.008;

#[derive(Clone, Copy, Debug)]
pub(super) struct Knot {
    pub wall: f64,
    pub picture: Moment,
    /// In ticks a second.
    pub pace: f64,
}

#[derive(Clone, Debug)]
pub(super) struct Path {
    knots: [Knot; KNOTS],
    len: usize,
}

impl Path {
    pub fn new(first: Knot) -> Self {
        Self { knots: [first; KNOTS], len: 1 }
    }

    pub fn last(&self) -> Knot {
        self.knots[self.len - 1]
    }

    pub fn push(&mut self, knot: Knot) {
        let is_crowded = self.len > 1 && self.last().wall - self.knots[self.len - 2].wall < CLOSEST;
        if is_crowded || knot.wall <= self.last().wall {
            self.len -= 1;
        } else if self.len == KNOTS {
            // The oldest may be in use.
            self.knots.copy_within(2.., 1);
            self.len -= 1;
        }
        self.knots[self.len] = knot;
        self.len += 1;
    }

    /// The picture at `wall`. What is older is forgotten.
    pub fn go_to(&mut self, wall: f64) -> Moment {
        let passed = self.knots[1..self.len].iter().take_while(|knot| knot.wall <= wall).count();
        self.knots.copy_within(passed..self.len, 0);
        self.len -= passed;
        match self.knots[..self.len] {
            [from, to, ..] if wall > from.wall => between(from, to, wall),
            _ => self.knots[0].continued_to(wall),
        }
    }
}

impl Knot {
    pub fn continued_to(self, wall: f64) -> Moment {
        self.picture.plus(self.pace * (wall - self.wall))
    }
}

/// If one change of speed would join the two knots, that is taken to have happened.
fn between(from: Knot, to: Knot, wall: f64) -> Moment {
    let span = to.wall - from.wall;
    let mean = to.picture.ticks_since(from.picture) / span;
    let share_before_the_change = (mean - to.pace) / (from.pace - to.pace);
    if !(0.0..=1.0).contains(&share_before_the_change) {
        Knot { pace: mean, ..from }.continued_to(wall)
    } else if wall < from.wall + share_before_the_change * span {
        from.continued_to(wall)
    } else {
        to.continued_to(wall)
    }
}
