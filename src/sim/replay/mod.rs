//! Recording a world's inputs, and playing them back.

mod player;
mod recorder;
mod recording;

pub use player::Replay;
pub use recorder::Recorder;
pub use recording::Recording;

use crate::Error;
use crate::time::SimTime;

/// Whether a clock that reads `found` goes on from where a recording is.
fn continues(expected: SimTime, found: SimTime) -> Result<(), Error> {
    if expected.rate() != found.rate() {
        Err(Error::RateMismatch { saved: expected.rate(), clock: found.rate() })
    } else if expected != found {
        Err(Error::TickMismatch { expected: expected.tick(), found: found.tick() })
    } else {
        Ok(())
    }
}
