//! Playing with a server, and following another clock: a server's, another thread's, or a song's.
//!
//! A [`Client`] predicts its own player and draws all the rest. The server has a [`Seat`] for it.
//! There are no sockets here, and snapshots are yours. [The manual](crate::manual::prediction) has a whole game.
//!
//! They are made of these parts, for those with a protocol of their own. The other clock gives a
//! [`Reading`], and your transport carries it.
//!
//! | To know | Use |
//! |---|---|
//! | which instant to draw a server's snapshots at | [`Playout`], and a [`History`](crate::present::History) of them |
//! | how far ahead to run, so that inputs arrive in time | [`InputLead`] |
//! | where the player is, before the server has said | [`Prediction`], with an [`Inbox`] on the server |
//! | a point between ticks, to send to another machine | [`Moment`] |
//! | a song's position, smoothly | [`FollowingSource`] |
//!
//! Real network delay has a long tail and comes in bursts. So a playout and a lead keep a record of
//! recent delays, and choose the margin at which more delay would cost more than it saves.

mod follow;
mod predict;
mod slewing;
mod song;

#[cfg(feature = "session")]
pub(crate) use follow::BriefReading;
pub use follow::{InputLead, LinkStatus, Playout, Reading};
pub use predict::{
    Client, ClientFrame, Header, Inbox, InputRefused, Inputs, Packet, Prediction, Receipt, Seat,
};
pub use song::FollowingSource;

pub use crate::time::Moment;
