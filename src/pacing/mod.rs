//! Helpers on the wall-time side. None of them can change what a tick does.

mod period;
mod smoother;
mod work_budget;

pub use smoother::FrameSmoother;
pub(crate) use smoother::{Pace, REPAY_FRAMES};
pub(crate) use work_budget::{WORK_BUDGET, WorkWatch};
