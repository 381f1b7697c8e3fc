use alloc::collections::VecDeque;
use core::iter;

use super::cues::Cue;
use super::{Cues, PresentationInstant};
use crate::time::Ticks;

/// Gives each cue of one [`Cues`] once, in order, in the first frame that reaches it.
///
/// It belongs to a presenter and changes nothing in the world, so several can read one `Cues`.
///
/// After a rollback, a cue that it has already given is not given again, and one that the
/// correction added is given late. Two cues are the same if their values are equal and they are in
/// the same tick, or within [a tolerance](Self::with_tolerance). After a reset, a load or a seek,
/// call [`restart`](Self::restart).
///
/// It holds at most twice as many cues as the `Cues` may. A read costs time only for the cues that
/// are new, or that a rollback raised again.
///
/// ```
/// use tickwarp::prelude::*;
///
/// let mut clock = SimulationClock::new(ManualSource::new(), TickRate::HZ_60);
/// let (mut sounds, mut reader) = (Cues::new(), CueReader::new());
/// clock.run_ticks(Ticks::new(3), &mut step_fn(|step| sounds.raise(step.now(), "step")));
/// assert_eq!(reader.read(&sounds, clock.render_time()).count(), 2); // the third is not shown yet
/// assert_eq!(reader.read(&sounds, clock.render_time()).count(), 0);
/// ```
#[derive(Clone, Debug)]
pub struct CueReader<E> {
    /// The position of the next cue to look at.
    position: u64,
    /// The cues just before that position, as they were when they were passed.
    passed: VecDeque<Cue<E>>,
    /// Passed cues that a rollback took away, and may bring back. In order of time.
    undone: VecDeque<Cue<E>>,
    tolerance: Ticks,
    missed: u64,
}

impl<E> CueReader<E> {
    /// A reader that has given no cue.
    pub const fn new() -> Self {
        Self::with_tolerance(Ticks::ZERO)
    }

    /// A reader that also knows a cue again when a rollback has moved it by up to `tolerance`.
    pub const fn with_tolerance(tolerance: Ticks) -> Self {
        Self { position: 0, passed: VecDeque::new(), undone: VecDeque::new(), tolerance, missed: 0 }
    }

    /// How many cues it never gave, because they were past the limits of the `Cues` before a frame
    /// reached them. That happens under warp.
    pub const fn missed(&self) -> u64 {
        self.missed
    }
}

impl<E: Clone + PartialEq> CueReader<E> {
    /// The cues that the picture has reached by `at`, and that were not given before. Any that you
    /// leave in the iterator come with the next read.
    pub fn read<'a>(
        &'a mut self,
        cues: &'a Cues<E>,
        at: PresentationInstant,
    ) -> impl Iterator<Item = E> + 'a {
        let max_age = cues.limits.max_age.as_secs_f64();
        let is_stale = move |cue: &Cue<E>| at.secs_since(cue.time) > max_age;
        self.missed += cues.forgotten.saturating_sub(self.position);
        self.go_back_to_what_is_unchanged(cues);
        self.forget_with(cues);
        while self.undone.front().is_some_and(is_stale) {
            self.undone.pop_front();
        }

        iter::from_fn(move || {
            loop {
                let cue = cues.at_position(self.position).filter(|cue| at.has_reached(cue.time))?;
                self.position += 1;
                self.passed.push_back(cue.clone());
                match self.take_undone(cue) {
                    Some(_) => {}
                    None if is_stale(cue) => self.missed += 1,
                    None => return Some(cue.value.clone()),
                }
            }
        })
    }

    /// Starts again for a new timeline: it forgets what it gave, and passes over the cues that the
    /// picture has reached by `at`.
    pub fn restart(&mut self, cues: &Cues<E>, at: PresentationInstant) {
        *self = Self::with_tolerance(self.tolerance);
        self.read(cues, at).for_each(drop);
        self.missed = 0;
    }

    fn forget_with(&mut self, cues: &Cues<E>) {
        self.position = self.position.max(cues.forgotten);
        let still_kept = usize::try_from(self.position - cues.forgotten).unwrap_or(usize::MAX);
        self.passed.drain(..self.passed.len().saturating_sub(still_kept));
    }

    /// A cue that is no longer kept may have been undone too, so it counts as changed.
    fn go_back_to_what_is_unchanged(&mut self, cues: &Cues<E>) {
        let changed = (self.passed.iter().rev().zip((0..self.position).rev()))
            .take_while(|(passed, position)| {
                cues.at_position(*position).is_none_or(|cue| cue.identity != passed.identity)
            })
            .count();
        self.position -= changed as u64;
        for cue in self.passed.drain(self.passed.len() - changed..) {
            if self.undone.len() >= cues.limits.max_count as usize {
                self.undone.pop_front();
            }
            self.undone.insert(self.undone.partition_point(|other| other.time <= cue.time), cue);
        }
        if self.position > cues.forgotten + cues.kept.len() as u64 {
            // These are other cues altogether, as after a load.
            self.position = cues.forgotten;
        }
    }

    fn take_undone(&mut self, cue: &Cue<E>) -> Option<Cue<E>> {
        let first = self.undone.partition_point(|undone| undone.time < cue.time - self.tolerance);
        let mut near = self
            .undone
            .range(first..)
            .take_while(|undone| undone.time <= cue.time + self.tolerance);
        let offset = near.position(|undone| undone.value == cue.value)?;
        self.undone.remove(first + offset)
    }
}

impl<E> Default for CueReader<E> {
    fn default() -> Self {
        Self::new()
    }
}
