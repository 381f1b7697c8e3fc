#![doc = include_str!("../README.md")]
#![warn(missing_docs, missing_debug_implementations)]

mod app_ext;
mod buttons;
mod clock;
mod coast;
mod cues;
mod follow;
mod frame;
mod halt;
mod life;
mod now;
mod params;
mod parts;
mod past;
mod plugin;
mod rate;
#[cfg(feature = "reflect")]
pub mod reflect;
mod stand_in;
pub mod testing;
mod tick;
mod tick_input;
mod times;
mod transform;
mod world_ext;

pub use app_ext::TickwarpAppExt;
pub use buttons::FixedInput;
pub use clock::Clock;
pub use coast::FixedCoast;
pub use cues::CueWriter;
pub use follow::RateChanged;
pub use life::Life;
pub use params::{Coast, FixedStep, FixedStepMut, RenderTime, SimNow, at_rate};
pub use plugin::TickwarpPlugin;
pub use tick_input::{InputWriter, TickInput};
pub use tickwarp;
pub use transform::InterpolatedTransform;
pub use world_ext::TickwarpWorldExt;

/// The plugin's names and those of [`tickwarp::prelude`], to import beside Bevy's prelude.
///
/// It never gains a name, since those could clash with a game's own. Import [`SimNow`],
/// [`InputWriter`], [`TickInput`] and [`TickwarpWorldExt`] by name.
pub mod prelude {
    pub use tickwarp::prelude::*;

    pub use crate::{
        Clock, Coast, CueWriter, FixedCoast, FixedInput, FixedStep, FixedStepMut,
        InterpolatedTransform, Life, RateChanged, RenderTime, TickwarpAppExt, TickwarpPlugin,
        at_rate,
    };
}
