#![doc = include_str!("../README.md")]
#![warn(missing_docs, missing_debug_implementations)]

mod bevy_times;
mod clock;
mod coast;
mod cues;
mod frame;
mod input;
mod life;
mod params;
mod plugin;
mod rate;
mod settings;
mod transform;

pub use clock::Clock;
pub use coast::FixedCoast;
pub use cues::CueWriter;
pub use input::FixedInput;
pub use life::Life;
pub use params::{Coast, FixedStep, FixedStepMut, RenderTime, at_rate};
pub use plugin::{TickwarpAppExt, TickwarpPlugin};
pub use settings::RateChanged;
pub use tickwarp;
pub use transform::InterpolatedTransform;

/// The plugin's names and those of [`tickwarp::prelude`], to import beside Bevy's prelude.
pub mod prelude {
    pub use tickwarp::prelude::*;

    pub use crate::{
        Clock, Coast, CueWriter, FixedCoast, FixedInput, FixedStep, FixedStepMut,
        InterpolatedTransform, Life, RateChanged, RenderTime, TickwarpAppExt, TickwarpPlugin,
        at_rate,
    };
}
