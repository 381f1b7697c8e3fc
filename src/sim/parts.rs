//! Tuples, slices, arrays and `Vec`s of worlds are worlds.

use alloc::vec::Vec;

use super::{FixedStepper, Input, InputHandler, Step};
use crate::time::{SimTime, Tick, Ticks};

/// Has one part coast exactly as far as all have agreed to.
fn coast_in_full<W: FixedStepper>(part: &mut W, index: usize, from: SimTime, agreed: Ticks) {
    let coasted = if agreed == Ticks::ZERO { agreed } else { part.coast(from, agreed) };
    assert!(
        coasted == agreed,
        "bug in `{}`, part {index} of the world: its `coast_limit` allowed {agreed} ticks from \
         tick {}, but its `coast` took {coasted}",
        core::any::type_name::<W>(),
        from.tick(),
    );
}

macro_rules! tuple_of_parts {
    ($($part:ident $index:tt),*) => {
        #[diagnostic::do_not_recommend]
        impl<$($part: FixedStepper),*> FixedStepper for ($($part,)*) {
            fn step(&mut self, step: &mut Step) {
                $(self.$index.step(step);)*
            }

            fn coast(&mut self, from: SimTime, limit: Ticks) -> Ticks {
                let agreed = limit.min(self.coast_limit(from));
                $(coast_in_full(&mut self.$index, $index, from, agreed);)*
                agreed
            }

            fn coast_limit(&self, from: SimTime) -> Ticks {
                Ticks::MAX$(.min(self.$index.coast_limit(from)))*
            }

            fn is_ready(&self, tick: Tick) -> bool {
                $(self.$index.is_ready(tick))&&*
            }
        }

        /// Every part is given every event.
        #[diagnostic::do_not_recommend]
        impl<Event: Clone, $($part: InputHandler<Event>),*> InputHandler<Event> for ($($part,)*) {
            fn handle(&mut self, input: Input<Event>, step: &mut Step) {
                $(self.$index.handle(input.clone(), step);)*
            }
        }
    };
}

for_each_tuple!(tuple_of_parts);

macro_rules! list_of_parts {
    ($list:ty $(, const $length:ident)?) => {
        #[diagnostic::do_not_recommend]
        impl<W: FixedStepper $(, const $length: usize)?> FixedStepper for $list {
            fn step(&mut self, step: &mut Step) {
                self.iter_mut().for_each(|part| part.step(step));
            }

            fn coast(&mut self, from: SimTime, limit: Ticks) -> Ticks {
                let agreed = limit.min(self.coast_limit(from));
                for (index, part) in self.iter_mut().enumerate() {
                    coast_in_full(part, index, from, agreed);
                }
                agreed
            }

            fn coast_limit(&self, from: SimTime) -> Ticks {
                self.iter().map(|part| part.coast_limit(from)).min().unwrap_or(Ticks::MAX)
            }

            fn is_ready(&self, tick: Tick) -> bool {
                self.iter().all(|part| part.is_ready(tick))
            }
        }

        /// Every part is given every event.
        #[diagnostic::do_not_recommend]
        impl<E: Clone, W: InputHandler<E> $(, const $length: usize)?> InputHandler<E> for $list {
            fn handle(&mut self, input: Input<E>, step: &mut Step) {
                self.iter_mut().for_each(|part| part.handle(input.clone(), step));
            }
        }
    };
}

list_of_parts!([W]);
list_of_parts!([W; N], const N);
list_of_parts!(Vec<W>);
