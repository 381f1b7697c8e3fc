//! Where a world is on a tape, and the one way to move it along.

use super::log::Cursor;
use super::tape::{Digest, Position, Tape};
use crate::sim::{FixedStepper, Input, InputHandler, Step, offer_coast};
use crate::time::{SimTime, Tick, Ticks};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Head {
    /// The time at which the next step must come.
    pub now: SimTime,
    next: Cursor,
    digest: Option<Digest>,
    pub came_by: Arrival,
    /// Whether the tick has taken input, so that it must be stepped.
    pub is_open: bool,
    /// The tick that the world is on its way to. It stays set after a panic.
    pub torn: Option<Tick>,
}

/// How a world came to its tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Arrival {
    Load,
    /// It may have left work to the next step, so its state is not to be compared.
    Coast,
    /// It can be drawn on its way from the tick before.
    Step,
}

impl Head {
    /// For a world that has just been given its state at `now`, after so many `inputs`.
    pub fn new<E>(tape: &Tape<E>, now: SimTime, inputs: u64, is_open: bool) -> Self {
        let (next, came_by) = (tape.log.cursor(inputs), Arrival::Load);
        let digest = tape.digest_after(Position { tick: now.tick(), inputs });
        Self { now, next, digest, came_by, is_open, torn: None }
    }

    #[inline]
    pub fn position(&self) -> Position {
        Position { tick: self.now.tick(), inputs: self.next.number }
    }

    /// For when what lies ahead on the tape has changed.
    pub fn look_ahead<E>(&mut self, tape: &Tape<E>) {
        (self.next, self.digest) =
            (tape.log.cursor(self.next.number), tape.digest_after(self.position()));
    }

    /// The ticks to the next step that takes an input or leads to a digest.
    #[inline]
    pub fn ticks_to_next(&self) -> Ticks {
        let digest = self.digest.map_or(Tick::MAX, |digest| digest.at.tick - Ticks::ONE);
        let due = digest.min(self.next.due.unwrap_or(Tick::MAX));
        if self.is_open { Ticks::ZERO } else { self.now.tick().until(due) }
    }

    #[inline]
    pub fn has_an_input_due(&self) -> bool {
        self.next.due.is_some_and(|due| due <= self.now.tick())
    }

    /// Hands the world the inputs that the tape has for this tick.
    #[inline]
    pub fn play_inputs<E: Clone, W>(&mut self, tape: &Tape<E>, world: &mut W, step: &mut Step)
    where
        W: InputHandler<E> + ?Sized,
    {
        while self.has_an_input_due() {
            let input = tape.log.next(&mut self.next).expect("it is due").cloned();
            self.hand_over(input, world, step);
        }
    }

    /// For a tape that is played once: hands over one input that is due, and forgets it. Says whether
    /// there was one.
    pub fn use_up_an_input<E, W>(
        &mut self,
        tape: &mut Tape<E>,
        world: &mut W,
        step: &mut Step,
    ) -> bool
    where
        W: InputHandler<E> + ?Sized,
    {
        let is_due = self.has_an_input_due();
        if is_due {
            tape.log.next(&mut self.next);
            self.hand_over(tape.log.pop_front().expect("it is due"), world, step);
        }
        is_due
    }

    /// At the end of the tape: keeps an input and hands it over, in the tick that takes it whatever
    /// tick it was meant for.
    pub fn record<E: Clone, W>(
        &mut self,
        tape: &mut Tape<E>,
        input: Input<E>,
        world: &mut W,
        step: &mut Step,
    ) where
        W: InputHandler<E> + ?Sized,
    {
        let input = input.moved_to(self.now.tick());
        tape.log.push(input.clone());
        self.next = Cursor { number: tape.log.end(), due: None };
        self.hand_over(input, world, step);
    }

    fn hand_over<E, W: InputHandler<E> + ?Sized>(
        &mut self,
        input: Input<E>,
        world: &mut W,
        step: &mut Step,
    ) {
        (self.is_open, self.torn) = (true, Some(self.now.tick() + Ticks::ONE));
        world.handle(input, step);
        self.torn = None;
    }

    #[inline]
    pub fn step<W: FixedStepper + ?Sized>(&mut self, world: &mut W, step: &mut Step) {
        let next = self.now + Ticks::ONE;
        self.torn = Some(next.tick());
        world.step(step);
        (self.now, self.came_by, self.is_open, self.torn) = (next, Arrival::Step, false, None);
    }

    #[inline]
    pub fn coast<W: FixedStepper + ?Sized>(&mut self, world: &mut W, limit: Ticks) -> Ticks {
        let limit = limit.min(self.ticks_to_next());
        self.torn = Some(self.now.tick() + limit + Ticks::ONE);
        let coasted = offer_coast(world, self.now, limit);
        self.torn = None;
        if coasted > Ticks::ZERO {
            (self.now, self.came_by) = (self.now + coasted, Arrival::Coast);
        }
        coasted
    }

    /// The digest that the state must have here, if the tape has one that was not yet passed.
    #[inline]
    pub fn expected<E>(&mut self, tape: &Tape<E>) -> Option<u64> {
        let here = self.position();
        while let Some(due) = self.digest.filter(|digest| digest.at <= here) {
            self.digest = tape.digest_after(due.at);
            if due.at == here {
                return Some(due.value);
            }
        }
        None
    }
}
