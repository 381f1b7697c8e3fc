//! An input as the past keeps it: in postcard, so that its size is known, and a replay or another
//! machine gets the very same value.

use alloc::boxed::Box;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::Error;

const SHORT: usize = 14;

/// Sixteen bytes. A long one has a second box, so that its pointer is thin.
#[derive(Clone, Debug)]
pub(crate) enum Packed {
    Short { len: u8, bytes: [u8; SHORT] },
    Long(Box<Box<[u8]>>),
}

impl Packed {
    pub fn of_bytes(all: &[u8]) -> Self {
        let mut bytes = [0; SHORT];
        match bytes.get_mut(..all.len()) {
            Some(start) => start.copy_from_slice(all),
            None => return Self::Long(Box::new(all.into())),
        }
        Self::Short { len: all.len() as u8, bytes }
    }

    pub fn of(value: &impl Serialize) -> postcard::Result<Self> {
        match postcard::to_slice(value, &mut [0; SHORT]) {
            Ok(bytes) => Ok(Self::of_bytes(bytes)),
            Err(_) => Ok(Self::Long(Box::new(postcard::to_allocvec(value)?.into()))),
        }
    }

    /// [`Self::of`], for a value that has not been seen to come back yet.
    pub fn checked<T: Serialize + DeserializeOwned>(value: &T) -> Result<Self, Error> {
        let packed = Self::of(value).and_then(|packed| packed.unpack::<T>().map(|_| packed));
        packed.map_err(Error::Unrecordable)
    }

    pub fn bytes(&self) -> &[u8] {
        match self {
            Self::Short { len, bytes } => &bytes[..usize::from(*len)],
            Self::Long(bytes) => bytes,
        }
    }

    pub fn heap_bytes(&self) -> usize {
        match self {
            Self::Short { .. } => 0,
            Self::Long(bytes) => size_of::<Box<[u8]>>() + bytes.len(),
        }
    }

    pub fn unpack<T: DeserializeOwned>(&self) -> postcard::Result<T> {
        match postcard::take_from_bytes(self.bytes())? {
            (value, []) => Ok(value),
            _ => Err(postcard::Error::DeserializeBadEncoding),
        }
    }
}
