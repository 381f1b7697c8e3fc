//! Comparing two serializable states.
//!
//! Each is written to a flat tape, where equal parts are equal bytes and are passed over at once.
//! A tree of values would take several times as long to build as the state takes to serialize.

mod entities;
mod node;

mod walk;
mod writer;

use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::fmt;

use serde::Serialize;

/// Compares two states, and names the first five fields that differ. It needs the `serde` feature.
///
/// It sees what `Serialize` writes. Floats are compared by their bits, so the last bit counts and
/// a NaN equals the same NaN. The order of a map or a `HashSet` does not count. In a `WorldSave`
/// it names the entity and the component.
///
/// ```
/// #[derive(serde::Serialize)]
/// struct Ship { name: &'static str, speed: f32 }
///
/// let [here, there] = [3.5, 3.5000002].map(|speed| vec![Ship { name: "Kite", speed }]);
/// let diff = tickwarp::testing::diff(&here, &there).unwrap_err();
/// assert_eq!(diff.differences()[0].to_string(), "[0].speed: 3.5 and 3.5000002");
/// ```
///
/// # Errors
/// If they differ, or if one cannot be serialized in 4 GB.
pub fn diff<T: Serialize + ?Sized>(left: &T, right: &T) -> Result<(), Diff> {
    let write =
        |state| writer::write(state).map_err(|error| Diff(Outcome::Failed(error.to_string())));
    let (left, right) = (write(left)?, write(right)?);
    let found = walk::differences(node::Node::first_of(&left), node::Node::first_of(&right));
    if found.is_empty() { Ok(()) } else { Err(Diff(Outcome::Found(found))) }
}

/// [`diff`] for states that `==` has the first word on.
pub(super) fn compare<D: PartialEq + Serialize>(expected: &D, found: &D) -> Option<Diff> {
    if expected == found {
        return None;
    }
    #[expect(clippy::eq_op, reason = "a state with a NaN is not equal to itself")]
    let has_a_nan = expected != expected;
    diff(expected, found).err().or_else(|| (!has_a_nan).then_some(Diff(Outcome::Unseen)))
}

/// How many differences are named.
const SHOWN: usize = 5;

/// How two states differ, from [`diff`]. Its message has a line for each field.
///
/// ```
/// let diff = tickwarp::testing::diff(&[1, 2], &[1, 3]).unwrap_err();
/// assert_eq!(diff.to_string(), "the states differ:\n  [1]: 2 and 3");
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct Diff(Outcome);

#[derive(Clone, PartialEq, Eq)]
enum Outcome {
    /// With one more than is shown, if there are more.
    Found(Vec<Difference>),
    /// The states are not equal, although they serialize alike.
    Unseen,
    Failed(String),
}

impl Diff {
    /// The first few fields that differ. There are none if a state could not be serialized.
    pub fn differences(&self) -> &[Difference] {
        match &self.0 {
            Outcome::Found(found) => &found[..found.len().min(SHOWN)],
            _ => &[],
        }
    }
}

/// One field that differs. The texts are for a person to read, and long values are cut short.
///
/// ```
/// let diff = tickwarp::testing::diff(&[1, 2], &[1, 3]).unwrap_err();
/// let first = &diff.differences()[0];
/// assert_eq!([&first.path, &first.left, &first.right], ["[1]", "2", "3"]);
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Difference {
    /// Where it is, such as `ships[2].velocity.x`.
    pub path: String,
    /// Its value in the first state.
    pub left: String,
    /// Its value in the second state.
    pub right: String,
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let path = if self.path.is_empty() { "the value" } else { &self.path };
        write!(f, "{path}: {} and {}", self.left, self.right)
    }
}

impl fmt::Display for Diff {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Outcome::Found(found) => {
                f.write_str("the states differ:")?;
                self.differences()
                    .iter()
                    .try_for_each(|difference| write!(f, "\n  {difference}"))?;
                f.write_str(if found.len() > SHOWN { "\n  and more" } else { "" })
            }
            Outcome::Unseen => {
                f.write_str("the states differ only in what is not serialized, or in a map's order")
            }
            Outcome::Failed(cause) => write!(f, "the states cannot be compared: {cause}"),
        }
    }
}

/// The same as `Display`, since `unwrap` in a test prints this one.
impl fmt::Debug for Diff {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl core::error::Error for Diff {}
