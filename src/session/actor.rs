//! A session's world as its past sees it, and its past as its queue sees it.

use alloc::boxed::Box;
use core::marker::PhantomData;
use core::mem;
use core::time::Duration;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::packed::Packed;
use super::{Error, Save};
use crate::replay::past::Rewindable;
use crate::sim::{FixedStepper, Input, InputHandler, Step, offer_coast};
use crate::source::TimeSource;
use crate::time::{SimTime, Tick, Ticks};

/// A world that takes packed controls of type `C`, and is copied by saving it.
pub(crate) struct Actor<'a, W, C> {
    pub world: &'a mut W,
    source: Option<&'a dyn TimeSource>,
    /// The world as it was before the first load.
    pub replaced: Option<W>,
    pub refusal: Option<Error>,
    control: PhantomData<C>,
}

impl<'a, W, C> Actor<'a, W, C> {
    pub fn new(world: &'a mut W, source: Option<&'a dyn TimeSource>) -> Self {
        Self { world, source, replaced: None, refusal: None, control: PhantomData }
    }
}

impl<W: FixedStepper, C> FixedStepper for Actor<'_, W, C> {
    #[inline]
    fn step(&mut self, step: &mut Step) {
        self.world.step(step);
    }

    #[inline]
    fn coast(&mut self, from: SimTime, limit: Ticks) -> Ticks {
        offer_coast(self.world, from, limit)
    }

    #[inline]
    fn is_ready(&self, tick: Tick) -> bool {
        self.world.is_ready(tick)
    }
}

impl<W: InputHandler<C>, C: DeserializeOwned> InputHandler<Packed> for Actor<'_, W, C> {
    fn handle(&mut self, input: Input<Packed>, step: &mut Step) {
        let control = input.event().unpack().expect("it was unpacked once before it was kept");
        self.world.handle(input.with(control), step);
    }
}

impl<W: FixedStepper + InputHandler<C> + Save, C: DeserializeOwned> Rewindable<Packed>
    for Actor<'_, W, C>
{
    type Keyframe = Box<[u8]>;

    fn keyframe(&mut self, _: SimTime) -> (Box<[u8]>, usize) {
        let bytes = self.world.save().into_boxed_slice();
        let size = bytes.len();
        (bytes, size)
    }

    fn restore(&mut self, keyframe: &Box<[u8]>, _: SimTime) -> bool {
        match self.world.load(keyframe) {
            Ok(loaded) => _ = self.replaced.get_or_insert(mem::replace(self.world, loaded)),
            Err(refusal) => self.refusal = Some(Error::World(refusal)),
        }
        self.refusal.is_none()
    }

    fn digest(&mut self, _: SimTime) -> u64 {
        self.world.digest()
    }

    fn wall_time(&self) -> Duration {
        self.source.map_or(Duration::ZERO, TimeSource::now)
    }
}

/// Packs the controls that it is given.
pub(super) struct Packer<T>(pub T);

impl<T: InputHandler<Packed>, C: Serialize> InputHandler<C> for Packer<T> {
    fn handle(&mut self, input: Input<C>, step: &mut Step) {
        let packed = Packed::of(input.event()).expect("it was packed once before it was queued");
        self.0.handle(input.with(packed), step);
    }
}

impl<T: FixedStepper> FixedStepper for Packer<T> {
    #[inline]
    fn step(&mut self, step: &mut Step) {
        self.0.step(step);
    }

    #[inline]
    fn coast(&mut self, from: SimTime, limit: Ticks) -> Ticks {
        self.0.coast(from, limit)
    }

    #[inline]
    fn is_ready(&self, tick: Tick) -> bool {
        self.0.is_ready(tick)
    }
}
