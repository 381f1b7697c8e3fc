//! Interpolation for vectors of crates that tickwarp does not know.

use core::ops::{Add, Deref, DerefMut, Mul, Sub};

use super::Interpolate;

macro_rules! linear_wrapper {
    ($(#[$doc:meta])* $name:ident: $scalar:ty) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
        #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(transparent))]
        pub struct $name<T>(
            /// The vector.
            pub T,
        );

        impl<T, Difference, Scaled> Interpolate for $name<T>
        where
            T: Clone + Sub<Output = Difference> + Add<Scaled, Output = T>,
            Difference: Mul<$scalar, Output = Scaled>,
        {
            fn interpolate(&self, next: &Self, alpha: f64) -> Self {
                let (from, to) = (self.0.clone(), next.0.clone());
                Self(if alpha < 1.0 { from.clone() + (to - from) * alpha as $scalar } else { to })
            }
        }

        impl<T> From<T> for $name<T> {
            fn from(vector: T) -> Self {
                Self(vector)
            }
        }

        impl<T> Deref for $name<T> {
            type Target = T;

            fn deref(&self) -> &T {
                &self.0
            }
        }

        impl<T> DerefMut for $name<T> {
            fn deref_mut(&mut self) -> &mut T {
                &mut self.0
            }
        }
    };
}

linear_wrapper! {
    /// Makes an `f32` vector or point of any crate [`Interpolate`], with no feature and no impl.
    ///
    /// The type needs `-`, `+`, and `*` by an `f32`. It moves in a straight line, so this is not for
    /// quaternions. With `serde` it is saved as the vector alone.
    ///
    /// ```
    /// # use glam027 as macroquads_glam;
    /// use macroquads_glam::{Vec2, vec2};
    /// use tickwarp::prelude::*;
    ///
    /// let clock = SimulationClock::new(ManualSource::new(), TickRate::HZ_60);
    /// let place = Interpolated::new(Linear(vec2(3.0, 4.0)));
    /// let drawn: Vec2 = *place.sample(clock.render_time());
    /// assert_eq!(drawn.length(), 5.0);
    /// ```
    Linear: f32
}

linear_wrapper! {
    /// [`Linear`] for a vector or point of `f64`s.
    ///
    /// ```
    /// use glam027::DVec2;
    /// use tickwarp::prelude::*;
    /// use tickwarp::present::Linear64;
    ///
    /// let halfway = Linear64(DVec2::ZERO).interpolate(&Linear64(DVec2::ONE), 0.5);
    /// assert_eq!(*halfway, DVec2::splat(0.5));
    /// ```
    Linear64: f64
}
