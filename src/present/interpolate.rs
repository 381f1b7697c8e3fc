/// A value that can be drawn between two of its states.
///
/// It is implemented for floats, arrays, tuples and [`Angle`](super::Angle), and for glam's vectors
/// and quaternions with the `glam` (0.34) or `glam033` feature. Wrap a vector of any other crate in
/// [`Linear`](super::Linear). For a struct of your own, use
/// [`interpolate_fields!`](super::interpolate_fields).
///
/// An implementer should return `self` at 0, `next` at 1, and the same value throughout when the
/// two are equal.
///
/// ```
/// use tickwarp::Interpolate;
///
/// /// It grows by equal factors, and not by equal amounts.
/// struct Zoom(f64);
///
/// impl Interpolate for Zoom {
///     fn interpolate(&self, next: &Self, alpha: f64) -> Self {
///         Self(self.0 * (next.0 / self.0).powf(alpha))
///     }
/// }
///
/// assert_eq!(Zoom(1.0).interpolate(&Zoom(16.0), 0.5).0, 4.0);
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be drawn between two ticks",
    label = "does not implement `Interpolate`",
    note = "wrap a vector of any maths crate or version in `tickwarp::present::Linear` (`Linear64` for `f64`s); glam needs no wrapper with the feature for its version, `glam` (0.34) or `glam033`",
    note = "for a struct of your own, write `tickwarp::present::interpolate_fields!(Name {{ field, other }})`",
    note = "for a flag or an enum, call `sample_discrete`"
)]
pub trait Interpolate {
    /// The value `alpha` of the way from `self` to `next`, for an alpha from 0 to 1.
    ///
    /// A negative alpha must go on past `self`, along the same line. At −1 it gives the mirror image
    /// of `next`. [Extrapolation](super::History::sample_extrapolated) and a
    /// [`Correction`](super::Correction) need that.
    #[must_use]
    fn interpolate(&self, next: &Self, alpha: f64) -> Self;

    /// False for a value with a NaN or an infinity in it. A [`Damped`](super::Damped) and a
    /// [`Correction`](super::Correction) drop such a value at once. The default is true.
    fn is_drawable(&self) -> bool {
        true
    }
}

macro_rules! interpolate_linearly {
    ($scalar:ty: $($value:ty),*) => {$(
        impl $crate::present::Interpolate for $value {
            fn interpolate(&self, next: &Self, alpha: f64) -> Self {
                // This form holds a resting value exactly still, but can miss `next` by a bit.
                if alpha < 1.0 { *self + (*next - *self) * alpha as $scalar } else { *next }
            }

            fn is_drawable(&self) -> bool {
                self.is_finite()
            }
        }
    )*};
}
#[cfg(any(feature = "glam", feature = "glam033"))]
pub(super) use interpolate_linearly;

interpolate_linearly!(f32: f32);
interpolate_linearly!(f64: f64);

impl<T: Interpolate, const N: usize> Interpolate for [T; N] {
    fn interpolate(&self, next: &Self, alpha: f64) -> Self {
        core::array::from_fn(|index| self[index].interpolate(&next[index], alpha))
    }

    fn is_drawable(&self) -> bool {
        self.iter().all(T::is_drawable)
    }
}

macro_rules! interpolate_tuple {
    ($($part:ident $index:tt),*) => {
        impl<$($part: Interpolate),*> Interpolate for ($($part,)*) {
            fn interpolate(&self, next: &Self, alpha: f64) -> Self {
                ($(self.$index.interpolate(&next.$index, alpha),)*)
            }

            fn is_drawable(&self) -> bool {
                $(self.$index.is_drawable())&&*
            }
        }
    };
}

for_each_tuple!(interpolate_tuple);

/// Implements [`Interpolate`] for a struct, field by field.
///
/// List every field. If the list ends in `..`, the struct must be `Clone`, and the other fields keep
/// their old values until the new state is reached.
///
/// ```
/// use tickwarp::prelude::*;
///
/// struct Pose { place: [f32; 2], facing: Angle }
/// interpolate_fields!(Pose { place, facing });
///
/// #[derive(Clone)]
/// struct Sprite(f32, &'static str);
/// interpolate_fields!(Sprite { 0, .. });
///
/// let halfway = Sprite(0.0, "run").interpolate(&Sprite(8.0, "jump"), 0.5);
/// assert_eq!((halfway.0, halfway.1), (4.0, "run"));
/// ```
#[doc(hidden)]
#[macro_export]
macro_rules! __interpolate_fields {
    (@fields $name:ty [$($field:tt)*]) => {
        impl $crate::present::Interpolate for $name {
            fn interpolate(&self, next: &Self, alpha: f64) -> Self {
                Self { $($field: $crate::present::Interpolate::interpolate(&self.$field, &next.$field, alpha)),* }
            }

            $crate::__interpolate_fields!(@drawable $($field)*);
        }
    };
    (@fields $name:ty [$($field:tt)*] ..) => {
        impl $crate::present::Interpolate for $name {
            fn interpolate(&self, next: &Self, alpha: f64) -> Self {
                let mut between = ::core::clone::Clone::clone(if alpha < 1.0 { self } else { next });
                $(between.$field = $crate::present::Interpolate::interpolate(&self.$field, &next.$field, alpha);)*
                between
            }

            $crate::__interpolate_fields!(@drawable $($field)*);
        }
    };
    (@drawable $($field:tt)*) => {
        fn is_drawable(&self) -> bool {
            true $(&& $crate::present::Interpolate::is_drawable(&self.$field))*
        }
    };
    (@fields $name:ty [$($field:tt)*] $next:tt $(, $($rest:tt)*)?) => {
        $crate::__interpolate_fields!(@fields $name [$($field)* $next] $($($rest)*)?);
    };
    ($name:ty { $($list:tt)* }) => {
        $crate::__interpolate_fields!(@fields $name [] $($list)*);
    };
}
