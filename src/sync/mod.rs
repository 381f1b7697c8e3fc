//! Agreeing with another clock.
//!
//! A [`Moment`] is a point between ticks that can be sent to another machine. A
//! [`History`](crate::present::History) gives its value at one.

pub use crate::time::Moment;
