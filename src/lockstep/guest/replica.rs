//! A world's place on the host's tape, and its picture.

use core::time::Duration;

use serde::de::DeserializeOwned;

use crate::present::{Era, Frame, PresentationInstant, Serial};
use crate::replay::head::{Arrival, Head};
use crate::replay::tape::{Digest, Position, Tape};
use crate::session::Save;
use crate::session::actor::Actor;
use crate::session::packed::Packed;
use crate::sim::{FixedStepper, GameClock, Input, InputHandler, Step};
use crate::time::{Moment, SimTime, Tick, Ticks};

/// It takes no more records while its tape holds this much.
const MOST_BYTES: usize = 16_000_000;
/// It passes over more digests than this in a frame, since each may be costly.
const MOST_DIGESTS: usize = 8;
/// For a source that stands still, on which no work budget ends.
const MOST_STEPS: Ticks = Ticks::new(1 << 21);

#[derive(Debug)]
pub(super) struct Replica {
    pub differs: bool,
    /// The tape has all the inputs before this tick.
    complete_until: Tick,
    tape: Tape<Packed>,
    digests_left: usize,
    head: Head,
    clock: GameClock,
    shown: Moment,
    /// The earliest tick that there is a state to draw for.
    origin: Tick,
    era: Era,
    frame: Frame,
    has_halted: bool,
    has_been_drawn: bool,
}

impl Replica {
    /// For a world that has just been loaded. `is_open` if its tick has taken input.
    pub fn new(clock: GameClock, is_open: bool) -> Self {
        let (now, tape) = (clock.now(), Tape::new(Packed::heap_bytes));
        let hush = if is_open { Serial::next() } else { Serial::NONE };
        Self {
            differs: false,
            complete_until: now.tick(),
            head: Head::new(&tape, now, 0, is_open),
            tape,
            digests_left: 0,
            clock,
            shown: now.tick().into(),
            origin: now.tick() + Ticks::new(is_open.into()),
            era: Era::new(now),
            frame: Frame { hush, ..Frame::cut(now.tick(), Duration::ZERO) },
            has_halted: false,
            has_been_drawn: false,
        }
    }

    pub fn now(&self) -> SimTime {
        self.clock.now()
    }

    pub fn is_full(&self) -> bool {
        self.tape.bytes() > MOST_BYTES
    }

    pub fn complete(&mut self, until: Tick) {
        self.complete_until = self.complete_until.max(until);
    }

    /// One for a tick that was said to be complete shows that the host's game is another.
    pub fn add_an_input(&mut self, input: Input<Packed>) {
        if input.tick() < self.complete_until {
            self.differs = true;
        } else {
            self.complete_until = input.tick();
            self.tape.log.push(input);
        }
    }

    pub fn add_a_digest(&mut self, tick: Tick, value: u64, world: &impl Save) {
        let at = Position { tick, inputs: self.tape.log.end() };
        if tick < self.complete_until || self.digests_left == 0 {
            return;
        } else if at != self.head.position() {
            self.tape.digests.push_back(Digest { at, value });
        } else if self.head.came_by != Arrival::Coast {
            self.differs = self.differs || world.digest() != value;
        }
        (self.complete_until, self.digests_left) = (tick, self.digests_left - 1);
    }

    pub fn begin_a_frame(&mut self, delta: Duration) {
        self.digests_left = MOST_DIGESTS.saturating_sub(self.tape.digests.len());
        self.frame.is_cut = !self.has_been_drawn;
        (self.frame.first_tick, self.frame.delta) = (self.shown.tick(), delta);
    }

    /// Runs as far as it takes to show `target`, while it `may_step`. Gives the steps, and the ticks
    /// that it fell short.
    pub fn run_to<W, C>(
        &mut self,
        target: Moment,
        world: &mut W,
        mut may_step: impl FnMut() -> bool,
    ) -> (Ticks, Ticks)
    where
        W: FixedStepper + InputHandler<C> + Save,
        C: DeserializeOwned,
    {
        let target = target.min(self.complete_until.into());
        let goal = target.tick() + Ticks::new((target != target.tick().into()).into());
        let Self { tape, head, differs, clock, .. } = self;
        head.look_ahead(tape);
        let mut playing = Playing { tape, head, differs, actor: Actor::<_, C>::new(world, None) };
        let mut steps = Ticks::ZERO;
        loop {
            let ticks = clock.now().tick().until(goal);
            let run = clock.run(&mut playing, ticks, MOST_STEPS - steps, &mut may_step);
            steps += run.stepped;
            self.has_halted = if run.ticks() > Ticks::ZERO { run.halted } else { self.has_halted };
            if !run.halted {
                break;
            }
        }

        let now = clock.now().tick();
        let is_drawn_whole = now < goal || playing.head.came_by == Arrival::Coast;
        self.shown = self.shown.max(if is_drawn_whole { now.into() } else { target });
        // The host stands here, and has handed these over early.
        let stands = self.shown == self.complete_until.into();
        if stands && playing.head.has_an_input_due() {
            clock.within_the_tick(|step| playing.play_inputs(step));
            self.origin = now + Ticks::ONE;
        }
        self.tape.forget_before(self.head.position());
        (steps, now.until(goal))
    }

    pub fn draw(&mut self) -> PresentationInstant {
        let now = self.now();
        let is_whole = self.shown.tick() == now.tick();
        if !core::mem::replace(&mut self.has_been_drawn, true) {
            // What it ran to catch up is no frame of warp, whose sounds would all be new.
            self.frame.first_tick = self.shown.tick();
        }
        let frame = Frame { has_halted: self.has_halted && is_whole, ..self.frame };
        let alpha = if is_whole { 1.0 } else { self.shown.fraction() };
        PresentationInstant::behind(now, alpha, self.origin, self.era, frame)
    }
}

/// A world on its tape, for the length of a call.
struct Playing<'a, W, C> {
    tape: &'a mut Tape<Packed>,
    head: &'a mut Head,
    differs: &'a mut bool,
    actor: Actor<'a, W, C>,
}

impl<W: InputHandler<C> + Save, C: DeserializeOwned> Playing<'_, W, C> {
    #[inline]
    fn check(&mut self) {
        if let Some(digest) = self.head.expected(self.tape) {
            *self.differs = *self.differs || self.actor.world.digest() != digest;
        }
    }

    #[inline]
    fn play_inputs(&mut self, step: &mut Step) {
        while self.head.use_up_an_input(self.tape, &mut self.actor, step) {
            self.check();
        }
    }
}

impl<W, C> FixedStepper for Playing<'_, W, C>
where
    W: FixedStepper + InputHandler<C> + Save,
    C: DeserializeOwned,
{
    #[inline]
    fn step(&mut self, step: &mut Step) {
        self.play_inputs(step);
        self.head.step(&mut self.actor, step);
        self.check();
    }

    #[inline]
    fn coast(&mut self, _: SimTime, limit: Ticks) -> Ticks {
        self.head.coast(&mut self.actor, limit)
    }

    #[inline]
    fn is_ready(&self, tick: Tick) -> bool {
        self.actor.is_ready(tick)
    }
}
