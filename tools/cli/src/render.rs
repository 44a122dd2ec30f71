//! `propsmith render`.

use crate::sheet::contact_sheet;
use anyhow::{Result, ensure};
use propsmith::SourceMesh;
use std::path::PathBuf;

const MAX_PIXELS: usize = 1 << 28;

#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub struct Render {
    /// GLB, glTF, OBJ, PLY or STL files, in reading order
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The .png file to write
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// Tiles in a row
    #[arg(long, value_name = "N", default_value_t = 8, value_parser = clap::value_parser!(u16).range(1..))]
    columns: u16,
    /// The side of a tile
    #[arg(long, value_name = "PIXELS", default_value_t = 256, value_parser = clap::value_parser!(u16).range(16..=2048))]
    tile: u16,
}

impl Render {
    pub fn run(&self) -> Result<()> {
        let (output, tile) = (&self.output, usize::from(self.tile));
        let is_png = output.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("png"));
        ensure!(is_png, "cannot write {output:?}: its name must end in .png");
        ensure!(self.files.len() * tile * tile <= MAX_PIXELS, "the sheet would have more than {MAX_PIXELS} pixels");
        let load = |index: usize| Ok(SourceMesh::read(&self.files[index])?.surface().clone());
        let png = contact_sheet(self.files.len(), load, usize::from(self.columns).min(self.files.len()), tile)?;
        Ok(propsmith::write_atomically(output, &png)?)
    }
}
