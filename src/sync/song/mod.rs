//! Following a clock on this machine that moves in steps, such as a song's position.

mod following_source;

pub use following_source::FollowingSource;
