//! The ways in which the check runs an app.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Scenario {
    Plain,
    Reversed,
    Churned,
    EmptyFrames,
    Pauses,
    FastFrames,
    /// Frames of `ticks`, after one of `first`.
    SlowFrames {
        ticks: u64,
        first: u64,
    },
    GrowingFrames,
    OneFrame,
    EachTickTwice,
    PlayedTwice,
    /// After each tick it seeks to the start and back, which spawns all that was born since.
    SpawnedAnew,
    /// No run, but a look at what the fixed systems take.
    FrameInput,
}

/// A frame, as the check delivers it.
#[derive(Clone, Copy)]
pub(super) enum Frame {
    Ticks(u64),
    Paused,
    /// A frame of which this many last a little over a tick.
    PartOfATick(u32),
}

impl Scenario {
    /// Each adds one thing to those before it, so that the first to differ tells the cause.
    pub const ALL: [Self; 16] = [
        Self::Plain,
        Self::Reversed,
        Self::Churned,
        Self::EmptyFrames,
        Self::Pauses,
        Self::FastFrames,
        Self::SlowFrames { ticks: 2, first: 2 },
        Self::SlowFrames { ticks: 2, first: 1 },
        // The middle one of three ticks can be coasted.
        Self::SlowFrames { ticks: 3, first: 3 },
        Self::SlowFrames { ticks: 3, first: 2 },
        Self::SlowFrames { ticks: 3, first: 1 },
        Self::GrowingFrames,
        Self::OneFrame,
        Self::EachTickTwice,
        Self::PlayedTwice,
        Self::SpawnedAnew,
    ];

    pub fn frame(self, index: u64) -> Frame {
        match self {
            Self::EmptyFrames if index.is_multiple_of(2) => Frame::Ticks(0),
            Self::Pauses if index.is_multiple_of(2) => Frame::Paused,
            Self::FastFrames => Frame::PartOfATick(3),
            Self::SlowFrames { first, .. } if index == 0 => Frame::Ticks(first),
            Self::SlowFrames { ticks, .. } => Frame::Ticks(ticks),
            Self::GrowingFrames => Frame::Ticks(4 + index * index),
            Self::OneFrame => Frame::Ticks(u64::MAX),
            _ => Frame::Ticks(1),
        }
    }

    pub fn needs_a_timeline(self) -> bool {
        matches!(self, Self::EachTickTwice | Self::PlayedTwice | Self::SpawnedAnew)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Plain => "run a second time",
            Self::Reversed => "unordered systems reversed",
            Self::Churned => "other entity ids and query orders",
            Self::FrameInput => "input by frames",
            Self::EmptyFrames => "frames without a tick",
            Self::Pauses => "pauses",
            Self::FastFrames => "fast frames",
            Self::SlowFrames { ticks: 2, .. } => "two ticks a frame",
            Self::SlowFrames { .. } | Self::GrowingFrames | Self::OneFrame => "warp",
            Self::EachTickTwice | Self::PlayedTwice | Self::SpawnedAnew => "save and load",
        }
    }

    pub fn likely_cause(self) -> &'static str {
        match self {
            Self::Plain => {
                "Both runs were alike, so the game or its digest reads the wall clock, a global, an \
                 unseeded random generator, or a hash map in its order."
            }
            Self::Reversed => {
                "Two systems probably depend on an order that is not stated: chain them, or use \
                 `before` and `after`."
            }
            Self::Churned => {
                "A system probably depends on the order of a query: sort it by `Saved`. Or the state \
                 holds an `Entity` in a field that is not marked `#[entities]`."
            }
            Self::FrameInput => {
                "A fixed system reads Bevy's `ButtonInput`, which follows frames and is not recorded. \
                 Take a `FixedInput` instead."
            }
            Self::EmptyFrames => {
                "Game state is probably written in `Update` or another schedule that runs in each \
                 frame, or a fixed system reads `just_pressed`, which lasts one frame."
            }
            Self::Pauses => "A fixed system probably reads real time, such as `Time<Real>`.",
            Self::FastFrames => {
                "A fixed system probably reads a drawn pose, such as a `GlobalTransform`, or the \
                 frame's own delta. Or the digest covers what is drawn."
            }
            Self::SlowFrames { ticks: 2, .. } => {
                "A tick probably needs a frame after it: it sets a `NextState` without `save_state` \
                 or `halt_on_transition`, or leaves work to `Update`. Or input is not sent for given ticks."
            }
            Self::SlowFrames { .. } | Self::GrowingFrames | Self::OneFrame => {
                "Two ticks a frame are right, so a coast is probably wrong: `FixedCoast` does not do \
                 what the skipped systems would, or a coast limit allows too much."
            }
            Self::EachTickTwice | Self::PlayedTwice | Self::SpawnedAnew => {
                "Some state is probably not in the save: a `Local`, a component, a resource or a \
                 `State`, `Time::elapsed`, or a message that is read a tick later. Or a fixed system \
                 filters by `Added` or `Changed`, which a load sets off."
            }
        }
    }
}
