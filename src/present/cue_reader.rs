use alloc::collections::VecDeque;
use core::iter;
use core::time::Duration;

use super::cues::Cue;
use super::tolerance::Tolerance;
use super::undone::Undone;
use super::{Cues, Era, PresentationInstant, Serial};
use crate::time::{SimTime, Tick, Ticks};

/// Gives each cue of one [`Cues`] once, in order, in the first frame that reaches it.
///
/// It belongs to a presenter and changes nothing in the world, so several can read one `Cues`.
///
/// After a rollback, a cue that it has already given is not given again, and one that the
/// correction added is given late. Two cues are the same if their values are equal and they are in
/// the same tick, or within [a tolerance](Self::with_tolerance). Among more than 4,096 such
/// candidates, a cue is only known again if it has kept about its place in their order.
///
/// In a new [`Era`], as after a load, a seek or with another clock, it starts again by itself. It passes over the cues up
/// to the era's start and none after, so a new game keeps its first sounds.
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
    undone: Undone<E>,
    /// What it last started again for.
    started: Option<(Era, Serial)>,
    tolerance: Tolerance,
    missed: u64,
}

impl<E> CueReader<E> {
    /// A reader that has given no cue.
    pub const fn new() -> Self {
        Self::with_tolerance(Ticks::ZERO)
    }

    /// A reader that also knows a cue again when a rollback has moved it by up to `tolerance`.
    pub const fn with_tolerance(tolerance: Ticks) -> Self {
        Self::tolerating(Tolerance::Ticks(tolerance))
    }

    /// One that knows a cue again wherever it has moved, for at least `span` of wall time.
    pub(crate) const fn remembering(span: Duration) -> Self {
        Self::tolerating(Tolerance::lately(span))
    }

    const fn tolerating(tolerance: Tolerance) -> Self {
        let passed = VecDeque::new();
        let undone = Undone::new();
        Self { position: 0, passed, undone, started: None, tolerance, missed: 0 }
    }

    /// How many cues it never gave, because they were past the limits of the `Cues` before a frame
    /// reached them. That happens under warp. The count starts again with the reader.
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
        self.read_timed(cues, at).map(|(_, cue)| cue)
    }

    /// [`read`](Self::read), with the time at which the picture reached each cue.
    ///
    /// A frame comes `at.secs_since(time)` after that. Take this off a fixed delay when you start a
    /// sound, and beats are even at any frame rate.
    pub fn read_timed<'a>(
        &'a mut self,
        cues: &'a Cues<E>,
        at: PresentationInstant,
    ) -> impl Iterator<Item = (SimTime, E)> + 'a {
        let max_age = cues.limits.max_age.as_secs_f64();
        // However far a frame of warp goes, its cues are new. Those of a stall are not.
        let is_of_the_frame = move |time: SimTime| {
            cues.limits.kept_at_any_age() > 0
                && at.delta() <= cues.limits.max_age
                && time.secs_since(at.frame_start()) >= 0.0
        };
        let is_stale = move |time| at.secs_since(time) > max_age && !is_of_the_frame(time);
        if self.started.replace((at.era(), at.hush())) != Some((at.era(), at.hush())) {
            let start = at.era().start();
            self.start_again(cues, |cue| match at.hush() {
                Serial::NONE => cue.time.secs_since(start) <= 0.0,
                hush => cue.serial.is_before(hush) && at.has_reached(cue.time),
            });
            // What was forgotten before a load or a seek was not for this era to give.
            let has_a_past = start.tick() > Tick::ZERO || at.hush() != Serial::NONE;
            self.missed = if has_a_past { 0 } else { cues.forgotten };
        }
        self.missed += cues.forgotten.saturating_sub(self.position);
        self.tolerance.count_a_frame(at);
        self.undone.forget_while(|cue| self.tolerance.has_run_out(cue.time, is_stale));
        self.go_back_to_what_is_unchanged(cues);
        self.forget_with(cues);

        iter::from_fn(move || {
            loop {
                let cue = cues.at_position(self.position).filter(|cue| at.lets_out(cue.time))?;
                self.position += 1;
                self.passed.push_back(cue.clone());
                match self.undone.take(cue, self.tolerance.ticks()) {
                    true => {}
                    false if is_stale(cue.time) => self.missed += 1,
                    false => return Some((cue.time, cue.value.clone())),
                }
            }
        })
    }

    fn start_again(&mut self, cues: &Cues<E>, is_past: impl Fn(&Cue<E>) -> bool) {
        self.undone.clear();
        self.tolerance.start_again();
        self.passed.clear();
        self.passed.extend(cues.kept.iter().take_while(|cue| is_past(cue)).cloned());
        self.position = cues.forgotten + self.passed.len() as u64;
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
                cues.at_position(*position).is_none_or(|cue| cue.serial != passed.serial)
            })
            .count();
        self.position -= changed as u64;
        if changed > 0 {
            let undone = self.passed.drain(self.passed.len() - changed..);
            self.undone.add(undone, cues.limits.max_count as usize);
        }
        if self.position > cues.forgotten + cues.kept.len() as u64 {
            // These are other cues altogether, as after a load.
            self.position = cues.forgotten;
        }
    }
}

impl<E> Default for CueReader<E> {
    fn default() -> Self {
        Self::new()
    }
}
