//! A recording in a file, as JSON.

use std::fs::{self, File};
use std::io::BufReader;
use std::path::Path;

use anyhow::{Context, Result};
use encoding_rs_io::DecodeReaderBytes;
use serde::{Deserialize, Serialize};
use tickwarp::Recording;

use crate::game::state::Command;

#[derive(Serialize, Deserialize)]
pub struct Tape {
    pub seed: u64,
    pub recording: Recording<Command>,
}

impl Tape {
    pub fn write(&self, path: &Path) -> Result<()> {
        fs::write(path, serde_json::to_vec(self)?)
            .with_context(|| format!("cannot write the recording to {}", path.display()))
    }

    pub fn read(path: &Path) -> Result<Self> {
        let read = || -> Result<Self> {
            match serde_json::from_reader(BufReader::new(DecodeReaderBytes::new(File::open(path)?)))
            {
                Err(error) if error.is_eof() => Err(error).context("it is truncated"),
                tape => Ok(tape?),
            }
        };
        read().with_context(|| format!("cannot read a recording from {}", path.display()))
    }
}
