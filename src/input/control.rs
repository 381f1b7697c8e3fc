/// A change in the controls, as a [`ControlQueue`](super::ControlQueue) carries it and a recording
/// holds it. Give each one to [`Controls::apply`](super::Controls::apply).
///
/// `B` names your buttons and axes. `E` is for any other events, which keep their order among the
/// presses.
///
/// ```
/// use tickwarp::prelude::*;
///
/// let (now, mut controls) = (SimTime::new(Tick::ZERO, TickRate::HZ_60), Controls::new());
/// assert_eq!(controls.apply(now, Control::Press('w')), None::<&str>);
/// assert_eq!(controls.apply(now, Control::Event("build")), Some("build"));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Control<B, E = ()> {
    /// A button went down.
    Press(B),
    /// A button came up.
    Release(B),
    /// A mouse moved by this much. Whole numbers sum alike however frames cut them up, so pick a
    /// unit that is fine enough.
    Motion([i32; 2]),
    /// A command, or anything else.
    Event(E),
    /// A stick, a trigger or a pointer is now at this value, where 0 is at rest. The latest counts.
    Axis(B, i32),
    /// A button is down, and makes no press. A queue sends these after a load, to tell the world
    /// what the player holds.
    Hold(B),
    /// Ends that telling. The player holds only what the last so many `Hold`s and `Axis`es named, so
    /// every other button is released, and every other axis comes to rest.
    ReleaseOthers {
        /// How many buttons stay down.
        buttons: u32,
        /// How many axes keep their values.
        axes: u32,
    },
}

pub(super) fn summed([x, y]: [i32; 2], [more_x, more_y]: [i32; 2]) -> [i32; 2] {
    [x.saturating_add(more_x), y.saturating_add(more_y)]
}
