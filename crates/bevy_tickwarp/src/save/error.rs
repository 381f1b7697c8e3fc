/// Why [`load_game`](crate::SaveWorldExt::load_game) refused a save.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum LoadError {
    /// Bytes that `save_game` did not write.
    #[error("the file is not a saved game")]
    NotASave,
    /// Bytes that are not those that were written.
    #[error("the save is damaged or cut short")]
    Damaged,
    /// A newer format, or a game with more upgrades.
    #[error("the save is from a newer version of the game")]
    Newer,
    /// Another tick rate.
    #[error(transparent)]
    Clock(#[from] tickwarp::Error),
    /// A type that the save has and the app does not.
    #[error(
        "the save has `{name}`, which is not registered. If that was renamed or removed, say so with `add_save_upgrade`"
    )]
    #[non_exhaustive]
    UnknownType {
        /// What the save calls it.
        name: String,
    },
    /// A type that the app has and the save does not.
    #[error("the save lacks `{name}`. If that is new, say so with `add_save_upgrade`")]
    #[non_exhaustive]
    MissingType {
        /// What a save would call it.
        name: String,
    },
    /// Values that their type does not take.
    #[error(
        "the saved `{name}` cannot be read: {cause}. If its fields have changed, convert it with `add_save_upgrade`"
    )]
    #[non_exhaustive]
    Unreadable {
        /// What the save calls the type.
        name: String,
        /// What postcard found.
        cause: postcard::Error,
    },
    /// A sub-state that would have to appear or vanish.
    #[error(
        "the sub-state `{name}` cannot be loaded while its source is in another state. Enter that first, or register the source with `save_state`"
    )]
    #[non_exhaustive]
    StateWithoutItsSource {
        /// What the save calls it.
        name: String,
    },
}
