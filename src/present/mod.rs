//! The drawing side: one instant for a frame, and values sampled at it.

macro_rules! for_each_tuple {
    ($implement:ident) => {
        $implement!(A 0);
        $implement!(A 0, B 1);
        $implement!(A 0, B 1, C 2);
        $implement!(A 0, B 1, C 2, D 3);
        $implement!(A 0, B 1, C 2, D 3, E 4);
        $implement!(A 0, B 1, C 2, D 3, E 4, F 5);
        $implement!(A 0, B 1, C 2, D 3, E 4, F 5, G 6);
        $implement!(A 0, B 1, C 2, D 3, E 4, F 5, G 6, H 7);
    };
}

mod gameplay;
#[cfg(feature = "glam")]
mod glam;
mod instant;
mod interpolate;
mod interpolated;
mod presentation;

pub use instant::PresentationInstant;
pub use interpolate::Interpolate;
pub use interpolated::Interpolated;
pub use presentation::{PresentFn, Presentation, present_fn};
