//! Writes props to files.

mod glb;
mod palette_png;

pub use glb::glb;

use crate::{Error, Result};
use std::io::Write;
use std::path::Path;

/// Writes a file in one step: a reader, or a failure, finds the old file or the new one and never a part of either.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result<()> {
    let write = || -> std::io::Result<()> {
        // Writing through a link keeps the link.
        let target = path.canonicalize().unwrap_or_else(|_| path.into());
        let folder = target.parent().unwrap_or(Path::new("."));
        // A file that we create ourselves gets the usual permissions, where a temporary one would be private.
        let mut file = tempfile::Builder::new().make_in(folder, |partial| std::fs::File::create_new(partial))?;
        file.write_all(bytes)?;
        file.persist(&target)?;
        Ok(())
    };
    write().map_err(|cause| Error::Write { path: path.into(), cause: cause.into() })
}
