//! Following another machine's clock, from its readings.
//!
//! | File | Does |
//! |---|---|
//! | [`reading`], [`echo`], [`bare_ticks`] | what a server says of its clock, and of the client's packets |
//! | [`trust`], [`delays`] | which readings to believe, and what margin the link needs |
//! | [`playout`], with [`stream`] and [`path`] | the instant to draw, a little behind the server |
//! | [`input_lead`], with [`answers`] and [`steering`] | a clock that runs a little ahead of it |

mod answers;
mod bare_ticks;
mod delays;
mod echo;
mod input_lead;
mod path;
mod playout;
mod reading;
mod steering;
mod stream;
mod trust;
mod wall_time;

pub use delays::LinkStatus;
pub(super) use echo::{Arrivals, Echo, Postmark};
pub use input_lead::InputLead;
pub use playout::Playout;
#[cfg(feature = "session")]
pub(crate) use reading::BriefReading;
pub use reading::Reading;
