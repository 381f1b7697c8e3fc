//! Drawing a frame.
//!
//! A frame falls between two ticks. The clock gives it one [`PresentationInstant`], and everything
//! that draws reads the world at that instant, so all parts of the picture agree.
//!
//! The step that leaves tick T makes the state of T + 1, and the picture *reaches* that state when
//! render time is T + 1. What the step did is seen or heard from then, and no sooner.
//!
//! | To draw | Use |
//! |---|---|
//! | motion, and flags | [`Interpolated`], with [`Angle`], [`Linear`] or [`interpolate_fields!`] |
//! | things that appear and vanish | [`Lifetime`](crate::gameplay::Lifetime) |
//! | sounds and sparks | [`Cues`] and a [`CueReader`] |
//! | snapshots, or the past | [`History`] |
//! | a follow camera | [`Damped`] |
//! | a cut after a load or a seek | [`PresentationInstant::is_cut`] |
//!
//! ```
//! use std::time::Duration;
//! use tickwarp::prelude::*;
//!
//! let mut clock = SimulationClock::new(ManualSource::new(), TickRate::from_hz(10)?);
//! let mut x = Interpolated::new(0.0);
//! clock.advance_by(Duration::from_millis(150), &mut step_fn(|step| x.set(step.now(), 8.0)));
//! assert_eq!(x.sample(clock.render_time()), 4.0);
//! # Ok::<(), tickwarp::Error>(())
//! ```

mod angle;
mod correction;
mod cue_reader;
mod cues;
mod damped;
mod era;
mod frame;
mod gameplay;
#[cfg(any(feature = "glam", feature = "glam033"))]
mod glam;
mod history;
mod instant;
mod interpolate;
mod interpolated;
mod linear;
mod presentation;
mod tolerance;
mod undone;

pub use angle::Angle;
pub use correction::Correction;
pub use cue_reader::CueReader;
pub use cues::Cues;
pub use damped::Damped;
pub use era::Era;
pub(crate) use frame::{Frame, Serial};
pub use history::History;
pub use instant::PresentationInstant;
pub use interpolate::Interpolate;
pub use interpolated::Interpolated;
pub use linear::{Linear, Linear64};
pub use presentation::{PresentFn, Presentation, present_fn};

#[doc(inline)]
pub use crate::__interpolate_fields as interpolate_fields;
