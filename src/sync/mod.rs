//! Following another clock: a server's, another thread's, or a song's.
//!
//! There are no sockets and no protocol here. The other clock gives a [`Reading`], and your
//! transport carries it.
//!
//! | To know | Use |
//! |---|---|
//! | which instant to draw a server's snapshots at | [`Playout`], and a [`History`](crate::present::History) of them |
//! | how far ahead to run, so that inputs arrive in time | [`InputLead`] |
//! | where the player is, before the server has said | [`Prediction`], with an [`Inbox`] on the server |
//! | a point between ticks, to send to another machine | [`Moment`] |
//! | a song's position, smoothly | [`FollowingSource`] |
//!
//! Real network delay has a long tail and comes in bursts. So both network types keep a record of
//! recent delays, and choose the margin at which more delay would cost more than it saves.

mod answers;
mod bare_ticks;
mod delays;
mod following_source;
mod inbox;
mod input_lead;
mod inputs;
mod past_states;
mod path;
mod playout;
mod prediction;
mod reading;
mod slewing;
mod steering;
mod stream;
mod trust;
mod wall_time;

pub use delays::LinkStatus;
pub use following_source::FollowingSource;
pub use inbox::Inbox;
pub use input_lead::InputLead;
pub use inputs::{Inputs, Receipt};
pub use playout::Playout;
pub use prediction::Prediction;
#[cfg(feature = "session")]
pub(crate) use reading::BriefReading;
pub use reading::Reading;

pub use crate::time::Moment;
