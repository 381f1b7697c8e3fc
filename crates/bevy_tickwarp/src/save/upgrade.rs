use std::collections::BTreeMap;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::LoadError;
use super::column::{decode, encode, unreadable};

/// A save of an earlier version of the game, for an [upgrade](crate::SaveAppExt::add_save_upgrade) to
/// bring up to date.
///
/// A type's name is its own, with no module path, such as `Tower` or `DespawnOnExit<Phase>`. If two
/// registered types share a name, both have their whole paths.
#[derive(Debug)]
pub struct OldSave(pub(super) BTreeMap<String, Vec<u8>>);

impl OldSave {
    /// Converts each value of a type whose fields have changed.
    ///
    /// # Errors
    /// If the save has no such type, or its values are not `Old`s.
    pub fn convert<Old: DeserializeOwned, New: Serialize>(
        &mut self,
        name: &str,
        mut convert: impl FnMut(Old) -> New,
    ) -> Result<(), LoadError> {
        let old = decode(&self.take(name)?).map_err(unreadable(name))?;
        let new: Vec<_> = old.into_iter().map(|(row, value)| (row, convert(value))).collect();
        self.0.insert(name.into(), encode(&new));
        Ok(())
    }

    /// Gives a type its new name.
    ///
    /// # Errors
    /// If the save has no such type.
    pub fn rename(&mut self, old: &str, new: &str) -> Result<(), LoadError> {
        let values = self.take(old)?;
        self.0.insert(new.into(), values);
        Ok(())
    }

    /// Adds a component, which no entity has yet.
    pub fn add_component(&mut self, name: &str) {
        self.0.insert(name.into(), Vec::new());
    }

    /// Adds a resource or a state, with the value that it is to have.
    pub fn add_value(&mut self, name: &str, value: impl Serialize) {
        self.0.insert(name.into(), encode(&[(0, value)]));
    }

    /// Drops a type that the game no longer saves.
    pub fn remove(&mut self, name: &str) {
        self.0.remove(name);
    }

    fn take(&mut self, name: &str) -> Result<Vec<u8>, LoadError> {
        self.0.remove(name).ok_or_else(|| LoadError::MissingType { name: name.into() })
    }
}
