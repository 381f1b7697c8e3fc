use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

/// The CSV files in `folder`, in order of name. There is at least one.
pub fn csv_files(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries = folder
        .read_dir()
        .with_context(|| format!("cannot read the folder {}", folder.display()))?;
    let mut paths = entries.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    paths.retain(|path| {
        path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("csv"))
    });
    paths.sort();
    ensure!(!paths.is_empty(), "{} holds no .csv file", folder.display());
    Ok(paths)
}
