/// A value that can be drawn between two of its states.
///
/// It is implemented for floats, arrays and tuples, and with the `glam` feature for vectors and
/// quaternions. An implementer should return `self` at 0, `next` at 1, and the same value
/// throughout when the two are equal.
///
/// ```
/// use tickwarp::Interpolate;
///
/// #[derive(Clone)]
/// struct Pose { place: [f32; 2], size: f32 }
///
/// impl Interpolate for Pose {
///     fn interpolate(&self, next: &Self, alpha: f64) -> Self {
///         Self {
///             place: self.place.interpolate(&next.place, alpha),
///             size: self.size.interpolate(&next.size, alpha),
///         }
///     }
/// }
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be drawn between two ticks",
    label = "does not implement `Interpolate`",
    note = "use floats, arrays or tuples of them, or glam's types with tickwarp's `glam` feature; or implement `Interpolate`"
)]
pub trait Interpolate {
    /// The value `alpha` of the way from `self` to `next`, for an alpha from 0 to 1.
    #[must_use]
    fn interpolate(&self, next: &Self, alpha: f64) -> Self;
}

macro_rules! interpolate_linearly {
    ($scalar:ty: $($value:ty),*) => {$(
        impl $crate::present::Interpolate for $value {
            fn interpolate(&self, next: &Self, alpha: f64) -> Self {
                // This form holds a resting value exactly still, but can miss `next` by a bit.
                if alpha < 1.0 { *self + (*next - *self) * alpha as $scalar } else { *next }
            }
        }
    )*};
}
#[cfg(feature = "glam")]
pub(super) use interpolate_linearly;

interpolate_linearly!(f32: f32);
interpolate_linearly!(f64: f64);

impl<T: Interpolate, const N: usize> Interpolate for [T; N] {
    fn interpolate(&self, next: &Self, alpha: f64) -> Self {
        core::array::from_fn(|index| self[index].interpolate(&next[index], alpha))
    }
}

macro_rules! interpolate_tuple {
    ($($part:ident $index:tt),*) => {
        impl<$($part: Interpolate),*> Interpolate for ($($part,)*) {
            fn interpolate(&self, next: &Self, alpha: f64) -> Self {
                ($(self.$index.interpolate(&next.$index, alpha),)*)
            }
        }
    };
}

for_each_tuple!(interpolate_tuple);
