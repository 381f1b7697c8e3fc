use crate::time::{Tick, TickRate};

/// Why a call was refused. A refused call changes nothing, unless its docs say otherwise.
///
/// ```
/// use tickwarp::{Error, TimeScale};
///
/// let error = TimeScale::from_f64(-1.0).unwrap_err();
/// assert_eq!(error, Error::ScaleNegative);
/// assert_eq!(error.to_string(), "the time scale is negative; time cannot run backwards");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A tick rate of 0 Hz.
    #[error("the tick rate has zero ticks; to hold time still, pause the clock")]
    RateZeroTicks,
    /// A tick rate such as 60/0.
    #[error("the tick rate divides by zero seconds")]
    RateZeroSeconds,
    /// A tick rate above 1 MHz.
    #[error("the tick rate is above the limit of 1 MHz")]
    RateTooHigh,
    /// Text that is not a tick rate.
    #[error(
        "a tick rate is a whole number such as 60 or a ratio such as \"60000/1001\", \
         with each part from 1 to 4294967295"
    )]
    RateSyntax,

    /// A time scale of NaN.
    #[error("the time scale is NaN, not a number")]
    ScaleNan,
    /// An infinite time scale.
    #[error("the time scale is infinite")]
    ScaleInfinite,
    /// A time scale below 0.
    #[error("the time scale is negative; time cannot run backwards")]
    ScaleNegative,
    /// A time scale above 10⁹.
    #[error("the time scale is too large; the limit is 1e9")]
    ScaleTooLarge,
    /// A positive time scale that nine decimal places cannot tell from 0.
    #[error("the time scale is too small and would round to 0; the least above 0 is 1e-9")]
    ScaleTooSmall,

    /// A slew that is not a number from 0.9 to 1.1.
    #[error("the slew is not a number from 0.9 to 1.1; for a larger change, set the time scale")]
    SlewOutOfRange,
    /// An alpha that is not a number from 0 to 1.
    #[error("alpha is not a number from 0 to 1")]
    AlphaOutOfRange,
    /// Seconds that are NaN, negative, or more than a `Duration` holds.
    #[error("the seconds are NaN, negative or too large for a duration")]
    SecondsOutOfRange,
    /// Something that repeats every 0 ticks.
    #[error("the period is zero; what repeats needs at least one tick between firings")]
    PeriodZero,
    /// A limit of 0 in a [`ClockBuilder`](crate::ClockBuilder).
    #[error("`{setting}` is zero; it must be above zero for the clock to run")]
    #[non_exhaustive]
    LimitZero {
        /// The builder method that was given 0.
        setting: &'static str,
    },
    /// A tick to pause at that lies in the past.
    #[error("cannot pause at tick {target}: the clock is already at tick {now}")]
    #[non_exhaustive]
    TickPassed {
        /// The tick that was asked for.
        target: Tick,
        /// The clock's tick.
        now: Tick,
    },

    /// A save or recording made at another tick rate. A save can be converted with a
    /// [`RateChange`](crate::gameplay::RateChange).
    #[error("saved at a tick rate of {saved}, but this clock runs at {clock}")]
    #[non_exhaustive]
    RateMismatch {
        /// The rate in the save or recording.
        saved: TickRate,
        /// The clock's rate.
        clock: TickRate,
    },
    /// A save or recording from a later release. It reaches you as a deserializer's message.
    #[error("format version {found} is newer than this release reads (up to {supported})")]
    #[non_exhaustive]
    VersionTooNew {
        /// The version in the data.
        found: u32,
        /// The newest version that this release reads.
        supported: u32,
    },
    /// Saved data that no release could have written. It reaches you as a deserializer's message.
    #[error("invalid saved state: {cause}")]
    #[non_exhaustive]
    SaveInvalid {
        /// What is wrong with it.
        cause: &'static str,
    },
    /// A hecs world that holds a component missing from its list of saved components.
    #[error(
        "entity {entity_id} has a component that `saved_components!` does not list, \
         so a save would lose it"
    )]
    #[non_exhaustive]
    ComponentUnlisted {
        /// The `Entity::id` of one such entity.
        entity_id: u32,
    },
    /// A hecs world that holds a component listed as transient.
    #[error(
        "entity {entity_id} has `{component}`, which is listed as transient, so a save would lose it"
    )]
    #[non_exhaustive]
    ComponentTransient {
        /// The `Entity::id` of one such entity.
        entity_id: u32,
        /// The component's name in the list.
        component: &'static str,
    },
    /// A hecs world that once held a component missing from its list of saved components.
    #[error(
        "the world once held a component that `saved_components!` does not list, so a load \
         would change the order of queries; list it, as transient if it is never there at a save"
    )]
    ComponentOnceUnlisted,
    /// A hecs world with entities that are reserved and not yet in it.
    #[error("the world has reserved entities; call `World::flush` before saving it")]
    EntitiesReserved,

    /// A recording or replay whose clock was not at the tick that comes next.
    #[error("the recording goes on at tick {expected}, but the clock is at tick {found}")]
    #[non_exhaustive]
    TickMismatch {
        /// The tick that comes next in the recording.
        expected: Tick,
        /// The clock's tick.
        found: Tick,
    },
    /// A replay whose state is not the recorded one.
    #[error("the replay differs from the recording at tick {tick}")]
    #[non_exhaustive]
    ReplayDiverged {
        /// The first recorded digest that differs.
        tick: Tick,
    },

    /// A past that an engine's adapter cannot play again as it was.
    #[error("the past cannot be played again as it was, at tick {tick}. {cause}")]
    Unrepeatable {
        /// Where that was found.
        tick: Tick,
        /// The cause, or the likely ones, as sentences.
        cause: &'static str,
    },

    /// A run that cannot be recorded, since its state was changed from outside.
    #[error(
        "the state was edited through `world_mut`, at or after tick {tick}, and no replay would \
         repeat that edit; make the change with an input"
    )]
    #[non_exhaustive]
    WorldEdited {
        /// The earliest tick at which that can have happened.
        tick: Tick,
    },

    /// A budget for a [`Timeline`](crate::replay::Timeline) that its first keyframe does not fit in.
    #[error("the budget of {budget} bytes is too small for one keyframe, which takes {needed}")]
    #[non_exhaustive]
    BudgetTooSmall {
        /// The bytes that were given.
        budget: usize,
        /// The bytes that the keyframe takes.
        needed: usize,
    },
    /// A world that would not take back one of its own keyframes.
    #[error("the world could not load the state that it saved at tick {tick}")]
    #[non_exhaustive]
    KeyframeRefused {
        /// The keyframe's tick.
        tick: Tick,
    },
    /// A tick that is outside a [`Timeline`](crate::replay::Timeline).
    #[error("the timeline does not hold tick {tick}; it runs from tick {start} to tick {end}")]
    #[non_exhaustive]
    TickNotHeld {
        /// The tick that was asked for.
        tick: Tick,
        /// The timeline's first tick.
        start: Tick,
        /// The timeline's last tick.
        end: Tick,
    },
    /// A span of ticks that ends before it starts.
    #[error("the span starts at tick {start}, after its end at tick {end}")]
    #[non_exhaustive]
    SpanReversed {
        /// Where it starts.
        start: Tick,
        /// Where it ends.
        end: Tick,
    },
    /// A world that was not [ready](crate::FixedStepper::is_ready) in the middle of a seek.
    #[error("the seek stopped at tick {tick}, because the world is not ready for it")]
    #[non_exhaustive]
    WorldNotReady {
        /// The tick that it could not run.
        tick: Tick,
    },
}
