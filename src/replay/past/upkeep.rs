//! What a past does when it looks after itself: it takes digests, spaces its keyframes by their cost,
//! and stays within its memory.

use core::time::Duration;

use super::{Past, Rewindable};
use crate::Error;
use crate::replay::head::Arrival;
use crate::replay::tape::{Digest, Position};
use crate::sim::GameClock;

/// A keyframe or a digest waits for this many times what the last one took.
const PATIENCE: u32 = 100;
/// Thinning more digests than this would take a noticeable time.
const MOST_DIGESTS: usize = 1 << 16;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Upkeep {
    pub keyframes: Pacer,
    digests: Pacer,
    steps_to_a_digest: u64,
    pub has_differed: bool,
}

impl Upkeep {
    /// What a keyframe cannot hold shows in the step after it, so the next digest is taken there.
    pub fn note_a_keyframe(&mut self, next: Pacer) {
        (self.keyframes, self.steps_to_a_digest) = (next, 1);
    }
}

/// Holds a chore to a hundredth of the wall time.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Pacer {
    done_at: Duration,
    wait: Duration,
}

impl Pacer {
    pub(crate) fn is_due(self, now: Duration) -> bool {
        now.checked_sub(self.done_at).is_none_or(|passed| passed >= self.wait)
    }

    pub(crate) fn after(start: Duration, end: Duration) -> Self {
        Self { done_at: end, wait: end.saturating_sub(start).saturating_mul(PATIENCE) }
    }
}

impl<E, K> Past<E, K> {
    /// Has it do as a session does. It takes a digest about once a second, and compares those whenever
    /// the past is played again. It spaces digests and keyframes by their cost. When thinning is not
    /// enough, it forgets its oldest part.
    #[must_use]
    pub fn with_digests(mut self) -> Self {
        self.upkeep =
            Some(Upkeep { steps_to_a_digest: self.steps_in_a_second(), ..Upkeep::default() });
        self.space_by_size(self.store.first().bytes);
        self
    }

    /// In a past [with digests](Self::with_digests), takes the [fault](Self::fault) away, so that play
    /// goes on. No digest is compared after that, since more would say nothing new.
    pub fn take_difference(&mut self) -> Option<Error> {
        self.upkeep.as_mut()?.has_differed |= self.fault.is_some();
        self.fault.take()
    }

    fn steps_in_a_second(&self) -> u64 {
        self.now().rate().ticks_in(Duration::from_secs(1)).get()
    }

    /// On mock time nothing costs anything, so the size counts too.
    pub(super) fn space_by_size(&mut self, bytes: usize) {
        if !self.is_spacing_chosen {
            self.spacing = (bytes as u64 / 1024).clamp(240, 1000).into();
        }
    }

    /// After a step that was played for the first time.
    #[inline]
    pub(super) fn look_after<W: Rewindable<E, Keyframe = K> + ?Sized>(&mut self, world: &mut W) {
        let Some(upkeep) = &mut self.upkeep else { return };
        upkeep.steps_to_a_digest -= 1;
        if upkeep.steps_to_a_digest == 0 {
            self.digest_if_it_is_due(world);
        }
    }

    #[cold]
    fn digest_if_it_is_due<W: Rewindable<E, Keyframe = K> + ?Sized>(&mut self, world: &mut W) {
        let (Some(mut upkeep), start) = (self.upkeep, world.wall_time()) else { return };
        if upkeep.digests.is_due(start) {
            self.take_a_digest(world);
            upkeep.digests = Pacer::after(start, world.wall_time());
        }
        self.upkeep = Some(Upkeep { steps_to_a_digest: self.steps_in_a_second(), ..upkeep });
    }

    /// Where a digest of the present belongs, if it is the end and has none.
    pub(crate) fn undigested_end(&self) -> Option<Position> {
        let (head, here) = (self.place.head, self.place.head.position());
        let last = self.tape.digests.back().map_or(self.store.first().position(), |last| last.at);
        (self.is_at_the_end()
            && head.torn.is_none()
            && head.came_by != Arrival::Coast
            && last < here)
            .then_some(here)
    }

    /// Takes a digest if the world is at the end, as before it leaves that.
    pub(crate) fn take_a_digest<W: Rewindable<E, Keyframe = K> + ?Sized>(&mut self, world: &mut W) {
        let Some(at) = self.undigested_end().filter(|_| self.upkeep.is_some()) else { return };
        let most = (self.budget / 32 / size_of::<Digest>()).clamp(16, MOST_DIGESTS);
        if self.tape.digests.len() >= most {
            self.tape.thin_digests();
        }
        self.tape.digests.push_back(Digest { at, value: world.digest(self.now()) });
        self.fit();
    }

    /// Whether forgetting would help. A keyframe that is too large by itself stays.
    pub(super) fn is_overfull(&self) -> bool {
        self.upkeep.is_some()
            && self.used_bytes() > self.budget
            && self.tape.bytes() > self.budget / 8
            && self.now().tick() == self.end
    }

    /// Forgets the oldest past, a keyframe at a time.
    pub(super) fn forget_what_does_not_fit(&mut self) {
        while self.is_overfull() {
            let second = self.store.keyframe_after(self.store.first().position());
            match second.map(|second| second.position()) {
                Some(second) if second <= self.place.head.position() => self.start_at(second),
                _ => return,
            }
        }
    }

    /// Makes the present the start, if that is the only way left to free memory.
    pub(super) fn start_anew_if_overfull<W>(
        &mut self,
        world: &mut W,
        clock: impl FnOnce() -> GameClock,
    ) where
        W: Rewindable<E, Keyframe = K> + ?Sized,
    {
        if self.has_grown && !self.is_torn() && self.is_overfull() {
            let stored = self.stored(world, clock());
            self.store.insert(stored);
            self.start_at(self.place.head.position());
            self.place.steps = 0;
        }
        self.has_grown = false;
    }
}
