use alloc::boxed::Box;
use alloc::vec::Vec;
use core::{fmt, mem};

/// A copy of a world's state, from which a [`Timeline`](super::Timeline) can play on.
///
/// ```
/// use tickwarp::prelude::*;
/// use tickwarp::replay::{Keyframe, Timeline};
///
/// let (clock, birds) = (SimulationClock::new(ManualSource::new(), TickRate::HZ_60), vec![[0.0_f32; 2]; 1000]);
/// let used = |keyframe| Timeline::<_, ()>::new(birds.clone(), &clock, 1 << 20, keyframe).unwrap().used_bytes();
///
/// assert!(used(|birds| Keyframe::cloned(birds, size_of_val(&birds[..]))) >= 8000);
/// assert!(used(|birds| {
///     let bytes = postcard::to_stdvec(birds).unwrap();
///     Keyframe::saved(bytes, |birds, bytes| *birds = postcard::from_bytes(bytes).unwrap())
/// }) >= 8000);
/// ```
pub struct Keyframe<W>(Form<W>);

enum Form<W> {
    Cloned { world: Box<W>, heap_bytes: usize, load: fn(&mut W, &W) },
    Saved { bytes: Box<[u8]>, load: fn(&mut W, &[u8]) },
}

impl<W> Keyframe<W> {
    /// A clone of `world`, which holds `heap_bytes` in its vectors, maps and boxes.
    ///
    /// Nothing can measure a clone, so the budget is only as true as that figure. If it is zero for
    /// a type that can have a heap, a timeline keeps at most 1,024 keyframes.
    pub fn cloned(world: &W, heap_bytes: usize) -> Self
    where
        W: Clone,
    {
        Self(Form::Cloned { world: Box::new(world.clone()), heap_bytes, load: W::clone_from })
    }

    /// A serialized state, and the function that puts it into a world. The world need not be
    /// `Clone`, and its size is known exactly.
    ///
    /// A save does not hold an `Interpolated`'s previous value. So just after such a keyframe, a value
    /// that a slower system sets is drawn at rest until that system runs again.
    pub fn saved(bytes: Vec<u8>, load: fn(&mut W, &[u8])) -> Self {
        Self(Form::Saved { bytes: bytes.into(), load })
    }

    pub(super) fn with_its_size(self) -> (Self, usize) {
        let bytes = match &self.0 {
            Form::Cloned { heap_bytes, .. } => heap_bytes.saturating_add(size_of::<W>()),
            Form::Saved { bytes, .. } => bytes.len(),
        };
        (self, bytes)
    }

    pub(super) fn may_hide_a_heap(&self) -> bool {
        matches!(self.0, Form::Cloned { heap_bytes: 0, .. }) && mem::needs_drop::<W>()
    }

    pub(super) fn load_into(&self, world: &mut W) {
        match &self.0 {
            Form::Cloned { world: copy, load, .. } => load(world, copy),
            Form::Saved { bytes, load } => load(world, bytes),
        }
    }
}

impl<W> fmt::Debug for Keyframe<W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Keyframe").finish_non_exhaustive()
    }
}
