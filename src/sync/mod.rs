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

mod follow;
mod predict;
mod slewing;
mod song;

#[cfg(feature = "session")]
pub(crate) use follow::BriefReading;
pub use follow::{InputLead, LinkStatus, Playout, Reading};
pub use predict::{Inbox, Inputs, Prediction, Receipt};
pub use song::FollowingSource;

pub use crate::time::Moment;
