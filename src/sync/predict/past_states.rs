//! A prediction's copies of its world, and playing inputs again on them.

use alloc::boxed::Box;
use alloc::collections::VecDeque;
use alloc::vec::Vec;
use core::iter::Peekable;

use crate::sim::{FixedStepper, Input, InputHandler, Step, offer_coast};
use crate::time::{SimTime, Tick, Ticks};

/// Worlds are boxed, so that only cloning them costs by their size.
#[derive(Clone, Debug)]
pub(super) struct PastStates<W> {
    /// In order, the world at the start of each step and coast, before that tick's inputs.
    states: VecDeque<(Tick, Box<W>)>,
    /// Copies that are no longer needed, whose memory is used again.
    spare: Vec<Box<W>>,
    pub window: Ticks,
}

impl<W> PastStates<W> {
    pub fn new(window: Ticks) -> Self {
        Self { states: VecDeque::new(), spare: Vec::new(), window }
    }

    pub fn oldest_tick(&self) -> Option<Tick> {
        self.states.front().map(|state| state.0)
    }

    pub fn recycle(&mut self, world: Box<W>) {
        self.spare.push(world);
    }

    pub fn clear(&mut self) {
        self.spare.extend(self.states.drain(..).map(|state| state.1));
    }

    /// Takes out the latest state up to `from`, and forgets all the others up to `to`.
    pub fn take(&mut self, from: Tick, to: Tick) -> Option<(Tick, Box<W>)> {
        let mut taken = None;
        while self.oldest_tick().is_some_and(|tick| tick <= to) {
            let state = self.states.pop_front()?;
            let unused = if state.0 <= from { taken.replace(state) } else { Some(state) };
            self.spare.extend(unused.map(|state| state.1));
        }
        taken
    }

    pub fn put_first(&mut self, tick: Tick, world: Box<W>) {
        self.states.push_front((tick, world));
    }
}

impl<W: Clone> PastStates<W> {
    #[inline]
    pub fn copy_of(&mut self, world: &W) -> Box<W> {
        let Some(mut copy) = self.spare.pop() else { return Box::new(world.clone()) };
        W::clone_from(&mut copy, world);
        copy
    }

    /// Keeps `world` as the state at `now`, unless there is one. Of those before the window, only
    /// the latest stays, and the latest up to `needed`.
    #[inline]
    pub fn save(&mut self, now: Tick, world: &W, needed: Tick) {
        if self.states.back().is_some_and(|newest| newest.0 == now) {
            return;
        }
        let start = now - self.window;
        while let Some(second) =
            self.states.get(1).map(|state| state.0).filter(|tick| *tick <= start)
        {
            let unused = match self.states.get(2) {
                _ if second <= needed => self.states.pop_front(),
                Some(third) if third.0 <= start => self.states.swap_remove_front(1),
                _ => break,
            };
            self.spare.extend(unused.map(|state| state.1));
        }
        let copy = self.copy_of(world);
        self.states.push_back((now, copy));
    }
}

/// A world that runs ticks again, with their inputs. They have run once, so it is always ready.
pub(super) struct Again<'a, W, I: Iterator> {
    pub world: &'a mut W,
    pub inputs: Peekable<I>,
    /// Where to keep the states, and the tick whose state must stay.
    pub saving: Option<(&'a mut PastStates<W>, Tick)>,
}

impl<W: Clone, I: Iterator> Again<'_, W, I> {
    fn save(&mut self, now: Tick) {
        if let Some((states, needed)) = &mut self.saving {
            states.save(now, self.world, *needed);
        }
    }
}

impl<'a, W, E, I> FixedStepper for Again<'_, W, I>
where
    W: FixedStepper + InputHandler<E> + Clone,
    E: Clone + 'a,
    I: Iterator<Item = &'a Input<E>>,
{
    fn step(&mut self, step: &mut Step) {
        self.save(step.tick());
        while let Some(input) = self.inputs.next_if(|input| input.tick() <= step.tick()) {
            self.world.handle(input.clone(), step);
        }
        self.world.step(step);
    }

    fn coast(&mut self, from: SimTime, limit: Ticks) -> Ticks {
        self.save(from.tick());
        let to_an_input = self.inputs.peek().map_or(limit, |input| from.tick().until(input.tick()));
        offer_coast(self.world, from, limit.min(to_an_input))
    }
}
