#![doc = include_str!("../README.md")]
#![cfg_attr(docsrs, feature(doc_cfg))]
#![warn(missing_docs, missing_debug_implementations)]

mod app_ext;
mod clock;
mod coast;
mod cues;
mod follow;
mod frame;
mod input;
mod life;
mod now;
mod params;
mod parts;
mod past;
mod plugin;
mod rate;
#[cfg(feature = "reflect")]
pub mod reflect;
#[cfg(feature = "serde")]
mod save;
mod slower;
mod stand_in;
mod states;
pub mod testing;
mod tick;
mod times;
mod transform;
mod world_ext;

#[cfg(all(doctest, feature = "serde"))]
#[doc = include_str!("../../../docs/bevy.md")]
mod manual {}

pub use app_ext::TickwarpAppExt;
pub use clock::Clock;
pub use coast::FixedCoast;
pub use cues::CueWriter;
pub use follow::RateChanged;
pub use input::{FixedInput, InputWriter, TickInput};
pub use life::Life;
pub use params::{Coast, FixedStep, FixedStepMut, RenderTime, SimNow, at_rate};
pub use plugin::TickwarpPlugin;
#[cfg(feature = "serde")]
pub use save::{LoadError, OldSave, SaveAppExt, SaveWorldExt, Saved};
pub use tickwarp;
pub use transform::InterpolatedTransform;
pub use world_ext::TickwarpWorldExt;

/// The plugin's names and those of [`tickwarp::prelude`], to import beside Bevy's prelude.
pub mod prelude {
    pub use tickwarp::prelude::*;

    pub use crate::{
        Clock, Coast, CueWriter, FixedCoast, FixedInput, FixedStep, FixedStepMut, InputWriter,
        InterpolatedTransform, Life, RateChanged, RenderTime, SimNow, TickInput, TickwarpAppExt,
        TickwarpPlugin, TickwarpWorldExt, at_rate,
    };
    #[cfg(feature = "serde")]
    pub use crate::{SaveAppExt, SaveWorldExt, Saved};
}
