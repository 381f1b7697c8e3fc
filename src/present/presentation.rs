use alloc::boxed::Box;

use super::PresentationInstant;

/// Something that places part of a frame: bodies, a camera, terrain.
///
/// An implementer takes all its times from `at`, and writes nothing to the world. Tuples of
/// presentations run in order with one instant. One that needs another's result takes both as its
/// world, such as `(&world, &camera)`.
///
/// ```
/// use tickwarp::{Interpolated, Presentation, PresentationInstant};
///
/// struct Game { player: Interpolated<[f32; 2]> }
/// struct Camera { centre: [f32; 2] }
///
/// impl Presentation<Game> for Camera {
///     fn present(&mut self, game: &Game, at: PresentationInstant) {
///         self.centre = game.player.sample(at);
///     }
/// }
///
/// let clock = tickwarp::SimulationClock::new(tickwarp::ManualSource::new(), tickwarp::TickRate::HZ_60);
/// let mut camera = Camera { centre: [0.0; 2] };
/// clock.present(&Game { player: Interpolated::new([3.0, 4.0]) }, &mut camera);
/// assert_eq!(camera.centre, [3.0, 4.0]);
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot present a `{W}`",
    label = "not a `Presentation<{W}>`",
    note = "pass something that implements `Presentation<{W}>`, a tuple of such, or `&mut present_fn(|world, at| ..)` around a closure",
    note = "for a `HecsStepper`, the world to pass is `stepper.view()`"
)]
pub trait Presentation<W: ?Sized> {
    /// Places this part of the frame as `world` is at `at`.
    fn present(&mut self, world: &W, at: PresentationInstant);
}

#[diagnostic::do_not_recommend]
impl<W: ?Sized, P: Presentation<W> + ?Sized> Presentation<W> for &mut P {
    fn present(&mut self, world: &W, at: PresentationInstant) {
        (**self).present(world, at);
    }
}

#[diagnostic::do_not_recommend]
impl<W: ?Sized, P: Presentation<W> + ?Sized> Presentation<W> for Box<P> {
    fn present(&mut self, world: &W, at: PresentationInstant) {
        (**self).present(world, at);
    }
}

macro_rules! present_tuple {
    ($($part:ident $index:tt),*) => {
        impl<W: ?Sized, $($part: Presentation<W>),*> Presentation<W> for ($($part,)*) {
            fn present(&mut self, world: &W, at: PresentationInstant) {
                $(self.$index.present(world, at);)*
            }
        }
    };
}

for_each_tuple!(present_tuple);

/// A closure as a [`Presentation`].
///
/// ```
/// use tickwarp::{Interpolated, ManualSource, SimulationClock, TickRate, present_fn};
///
/// let clock = SimulationClock::new(ManualSource::new(), TickRate::HZ_60);
/// let mut drawn = 0.0;
/// let mut draw = present_fn(|x: &Interpolated<f64>, at| drawn = x.sample(at));
/// clock.present(&Interpolated::new(5.0), &mut draw);
/// assert_eq!(drawn, 5.0);
/// ```
pub fn present_fn<W: ?Sized, F: FnMut(&W, PresentationInstant)>(present: F) -> PresentFn<F> {
    PresentFn(present)
}

/// What [`present_fn`] returns.
#[derive(Clone, Copy, Debug)]
pub struct PresentFn<F>(F);

impl<W: ?Sized, F: FnMut(&W, PresentationInstant)> Presentation<W> for PresentFn<F> {
    fn present(&mut self, world: &W, at: PresentationInstant) {
        (self.0)(world, at);
    }
}
