//! The save file. Each call gives a line for the player to read.

use std::fs;
use std::io::Write;
use std::path::Path;

use anyhow::Result;
use tickwarp::prelude::*;

use crate::game::{Button, Game};

pub fn save(session: &Session<Game, Button, (), impl TimeSource>, path: &Path) -> String {
    let write = || -> Result<()> {
        // A write that fails must not harm the last save.
        let draft = path.with_extension("draft");
        let mut file = fs::File::create(&draft)?;
        file.write_all(&session.save())?;
        file.sync_all()?;
        Ok(fs::rename(draft, path)?)
    };
    write().map_or_else(
        |error| format!("Cannot save {}: {error}", path.display()),
        |()| "Saved".into(),
    )
}

pub fn load(session: &mut Session<Game, Button, (), impl TimeSource>, path: &Path) -> String {
    let mut read = || -> Result<()> { Ok(session.load(&fs::read(path)?)?) };
    read().map_or_else(
        |error| format!("Cannot load {}: {error}", path.display()),
        |()| "Loaded".into(),
    )
}
