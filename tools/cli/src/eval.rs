//! `propsmith eval`.

use anyhow::{Context, Result, ensure};
use propsmith::SourceMesh;
use propsmith_eval::{Outline, Report, Specimen, Statistics};
use rayon::prelude::*;
use std::path::{Path, PathBuf};

const MOST_MESHES: usize = 10_000;

#[derive(clap::Args)]
pub struct Eval {
    /// A folder of generated meshes, which may be in subfolders
    generated: PathBuf,
    /// A folder of real meshes. One with the name of a generated mesh is taken as its original
    reference: PathBuf,
    /// A folder of training meshes, to count near copies of; may be repeated
    #[arg(long, value_name = "FOLDER")]
    training: Vec<PathBuf>,
    /// Print JSON instead of tables
    #[arg(long)]
    json: bool,
}

impl Eval {
    pub fn run(&self) -> Result<()> {
        let members = |folder| load(folder, 2, |name, mesh, shape| (name, shape, Statistics::of(mesh)));
        let (generated, reference) = (members(&self.generated)?, members(&self.reference)?);
        let mut training = Vec::new();
        for folder in &self.training {
            training.extend(load(folder, 1, |_, _, shape| Outline::of(&shape))?);
        }
        let report = Report::of(&generated, &reference, &training);
        crate::print(if self.json { serde_json::to_string_pretty(&report)? } else { report.to_string() }.lines())
    }
}

/// `keep` gets each mesh's path within the folder, without its extension.
fn load<T: Send>(
    folder: &Path,
    fewest: usize,
    keep: impl Fn(String, &SourceMesh, Specimen) -> T + Sync,
) -> Result<Vec<T>> {
    let is_shown =
        |entry: &walkdir::DirEntry| entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".");
    let entries =
        walkdir::WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter().filter_entry(is_shown);
    let mut paths: Vec<PathBuf> = entries
        .map(|entry| Ok(entry?.into_path()))
        .collect::<std::io::Result<_>>()
        .with_context(|| format!("cannot read {folder:?}"))?;
    paths.retain(|path| propsmith::is_mesh_file(path));
    ensure!(
        (fewest..=MOST_MESHES).contains(&paths.len()),
        "{folder:?} has {} meshes, and must have from {fewest} to {MOST_MESHES}",
        paths.len()
    );
    let read = |path: &PathBuf| {
        let mesh = SourceMesh::read(path)?;
        let shape = Specimen::of(mesh.surface()).with_context(|| format!("cannot measure {path:?}"))?;
        Ok(keep(path.strip_prefix(folder)?.with_extension("").to_string_lossy().into(), &mesh, shape))
    };
    paths.par_iter().map(read).collect()
}
