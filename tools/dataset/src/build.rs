//! Turns a folder of class subfolders of meshes into a dataset.

use crate::catalogue::{Class, Entry, Manifest, Split};
use crate::families::{FAMILIES, Family};
use crate::index;
use crate::shape::Shape;
use anyhow::{Context, Result, ensure};
use propsmith::{SourceMesh, is_mesh_file};
use propsmith_kernels::noise::words;
use rayon::prelude::*;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

/// One group in this many is held out for validation.
const VALIDATION_PERIOD: u64 = 16;
/// A dataset with fewer groups cannot spare one.
const FEWEST_GROUPS: usize = 5;
/// The share of a shape's surface that must have a mirror image for the shape to count as symmetric.
pub(crate) const SYMMETRIC: f32 = 0.93;

/// A mesh of a folder of class subfolders.
pub struct MeshFile {
    /// Where it is.
    pub path: PathBuf,
    /// The name of its folder.
    pub class: String,
    /// What it may be used for.
    pub split: Split,
    /// The hash of its group.
    group: u64,
    metres: Option<f32>,
}

pub(crate) enum Source {
    File(PathBuf),
    Family(&'static Family, u64),
}

pub(crate) struct Job {
    pub class: String,
    pub name: String,
    pub source: Source,
    pub split: Split,
    metres: Option<f32>,
}

/// The shapes that a dataset will hold.
pub struct Plan(pub(crate) Vec<Job>);

/// The outcome of building a dataset.
pub struct Report {
    /// What was written.
    pub manifest: Manifest,
    /// Why each unusable mesh was left out.
    pub skipped: Vec<anyhow::Error>,
}

impl Plan {
    /// Lists the meshes under `folder` but those of the test split, and `procedural` more for each class there that
    /// has a family.
    pub fn new(folder: &Path, index: Option<&Path>, procedural: u64) -> Result<Self> {
        let files = Self::files(folder, index)?.into_iter().filter(|file| file.split != Split::Test);
        let job = |MeshFile { path, class, split, metres, .. }| Job {
            class,
            name: name_of(&path),
            source: Source::File(path),
            split,
            metres,
        };
        let mut jobs: Vec<Job> = files.map(job).collect();
        for family in FAMILIES.iter().filter(|family| folder.join(family.class).is_dir()) {
            jobs.extend((0..procedural).map(|seed| Job {
                class: family.class.into(),
                name: format!("procedural-{seed}"),
                source: Source::Family(family, seed),
                split: Split::Train,
                metres: None,
            }));
        }
        ensure!(!jobs.is_empty(), "{} has no class subfolder with a mesh in it", folder.display());
        Ok(Self(jobs))
    }

    /// Every mesh under `folder`, with its split. A group is never divided.
    ///
    /// `index` is a tab-separated table with a column `id` (a file name without its extension) and any of `split`,
    /// `group` and `metres`.
    pub fn files(folder: &Path, index: Option<&Path>) -> Result<Vec<MeshFile>> {
        let rows = index.map(|path| index::read(path).with_context(|| format!("cannot read {}", path.display())));
        let rows = rows.transpose()?.unwrap_or_default();
        let (mut files, mut indexed) = (Vec::new(), false);
        for class_folder in sorted_entries(folder)?.into_iter().filter(|path| path.is_dir()) {
            for path in sorted_entries(&class_folder)?.into_iter().filter(|path| is_mesh_file(path)) {
                let id = path.file_stem().unwrap_or_default().to_string_lossy();
                let row = rows.get(id.as_ref());
                indexed |= row.is_some();
                let group = hash(row.and_then(|row| row.group.as_deref()).unwrap_or(&id));
                let by_chance = if group.is_multiple_of(VALIDATION_PERIOD) { Split::Validation } else { Split::Train };
                let split = row.and_then(|row| row.split).filter(|&split| split != Split::Train).unwrap_or(by_chance);
                files.push(MeshFile {
                    path,
                    class: name_of(&class_folder),
                    split,
                    group,
                    metres: row.and_then(|row| row.metres),
                });
            }
        }
        // Ignoring an index whose ids are spelled another way would let its test split into training.
        ensure!(indexed || index.is_none(), "no id in the index is the name of a mesh without its extension");
        let groups: BTreeSet<u64> =
            files.iter().filter(|file| file.split != Split::Test).map(|file| file.group).collect();
        // In a small dataset, chance may have held nothing out.
        if groups.len() >= FEWEST_GROUPS && files.iter().all(|file| file.split != Split::Validation) {
            let chosen =
                files.iter_mut().filter(|file| file.split == Split::Train && Some(&file.group) == groups.first());
            chosen.for_each(|file| file.split = Split::Validation);
        }
        Ok(files)
    }

    /// How many shapes there are to sample.
    pub fn shape_count(&self) -> usize {
        self.0.len()
    }

    /// One at a time. In longer runs, one thread would get all of the art, which is far slower than the families.
    pub(crate) fn jobs(&self) -> impl IndexedParallelIterator<Item = &Job> {
        self.0.par_iter().with_max_len(1)
    }

    /// Samples every shape into `output`, calling `advance` after each.
    pub fn build(&self, output: &Path, advance: impl Fn() + Sync) -> Result<Report> {
        for job in &self.0 {
            let folder = output.join(&job.class);
            std::fs::create_dir_all(&folder).with_context(|| format!("cannot create {}", folder.display()))?;
        }
        let outcomes = self.jobs().map(|job| {
            let sampled = job.sample().with_context(|| format!("{}/{}", job.class, job.name));
            advance();
            if let Ok((shape, entry)) = &sampled {
                shape.save(&output.join(&entry.file))?;
            }
            Ok(sampled.map(|(_, entry)| entry))
        });
        let (mut shapes, mut skipped) = (Vec::new(), Vec::new());
        for outcome in outcomes.collect::<Result<Vec<_>>>()? {
            match outcome {
                Ok(entry) => shapes.push(entry),
                Err(error) => skipped.push(error),
            }
        }
        if shapes.is_empty() {
            return Err(skipped.swap_remove(0).context("no mesh could be used"));
        }
        let manifest = Manifest { classes: self.classes(&shapes), shapes };
        manifest.save(output)?;
        Ok(Report { manifest, skipped })
    }

    pub(crate) fn classes(&self, shapes: &[Entry]) -> Vec<Class> {
        let mut members: BTreeMap<&str, Vec<&Entry>> = BTreeMap::new();
        for shape in shapes {
            members.entry(&shape.class).or_default().push(shape);
        }
        let describe = |(name, members): (&str, Vec<&Entry>)| {
            if let Some(family) = FAMILIES.iter().find(|family| family.class == name) {
                return Class { name: name.into(), metres: family.metres, symmetric: family.symmetric };
            }
            let mut sizes: Vec<f32> = self.0.iter().filter(|job| job.class == name).filter_map(|j| j.metres).collect();
            sizes.sort_by(f32::total_cmp);
            let symmetric = members.iter().filter(|shape| shape.symmetric).count() * 3 >= members.len() * 2;
            Class { name: name.into(), metres: sizes.get(sizes.len() / 2).copied().unwrap_or(1.0), symmetric }
        };
        members.into_iter().map(describe).collect()
    }
}

impl Job {
    fn sample(&self) -> Result<(Shape, Entry)> {
        let mesh = match &self.source {
            Source::File(path) => SourceMesh::read(path)?.surface().clone(),
            Source::Family(family, seed) => family.mesh(*seed),
        };
        let coloured = !mesh.colours.is_empty();
        let shape = Shape::sample(&mesh, hash(&self.name))?;
        let entry = Entry {
            file: format!("{}/{}.safetensors", self.class, self.name),
            class: self.class.clone(),
            split: self.split,
            procedural: matches!(self.source, Source::Family(..)),
            coloured,
            symmetric: shape.cloud().symmetry() >= SYMMETRIC,
            lowpoly: None,
        };
        Ok((shape, entry))
    }
}

/// A hash that is the same in every release, so that a shape never changes split.
pub(crate) fn hash(text: &str) -> u64 {
    text.bytes().fold(0, |state, byte| {
        let [high, _, _, low] = words(state, 0, byte.into());
        u64::from(high) << 32 | u64::from(low >> 8)
    })
}

fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into()
}

fn sorted_entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries = std::fs::read_dir(folder).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<PathBuf> = entries.with_context(|| format!("cannot read {}", folder.display()))?;
    paths.retain(|path| !name_of(path).starts_with('.'));
    paths.sort();
    Ok(paths)
}
