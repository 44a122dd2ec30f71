//! Sets of generated props against sets of real meshes.

use crate::heading;
use anyhow::{Context as _, Result};
use propsmith::{Error, SourceMesh};
use propsmith_dataset::{MeshFile, Plan, Split};
use propsmith_eval::{CloudDistances, Distances, Outline, Specimen, mean, share};
use propsmith_kernels::noise::Random;
use rayon::prelude::*;
use std::path::PathBuf;

/// How many times the sets that MMD and COV compare are drawn.
const DRAWS: usize = 20;

#[derive(clap::Args)]
pub struct Meshes {
    /// A folder with a subfolder of meshes for each class
    meshes: PathBuf,
    /// Its index, as `propsmith dataset` takes it
    #[arg(long)]
    index: PathBuf,
    /// Hold out the test split, for published figures. Otherwise it is the validation split, for tuning
    #[arg(long)]
    test: bool,
}

pub struct Real {
    pub mesh: SourceMesh,
    pub shape: Specimen,
}

impl Meshes {
    pub fn files(&self) -> Result<Vec<MeshFile>> {
        Plan::files(&self.meshes, Some(&self.index))
    }

    pub fn held_out(&self) -> Split {
        if self.test { Split::Test } else { Split::Validation }
    }
}

pub fn load(files: &[MeshFile], class: &str, split: Split) -> Result<Vec<Real>> {
    let paths = files.par_iter().filter(|file| file.class == class && file.split == split);
    let real = |mesh: SourceMesh| Ok::<_, Error>(Real { shape: Specimen::of(mesh.surface())?, mesh });
    Ok(paths.map(|file| real(SourceMesh::read(&file.path)?)).collect::<Result<_, _>>()?)
}

pub fn shapes(meshes: &[Real]) -> Vec<&Specimen> {
    meshes.iter().map(|real| &real.shape).collect()
}

pub fn variety(generated: &[Specimen], mut real: Vec<&Specimen>) -> f32 {
    Random::new(0, 0).shuffle(&mut real);
    let count = real.len().min(generated.len());
    let spread = |set: &[&Specimen]| {
        Distances::among(&set[..count], |a, b| CloudDistances::between(a, b).chamfer).spread(&Vec::from_iter(0..count))
    };
    spread(&Vec::from_iter(generated)) / spread(&real)
}

/// The percentage of a set that is a near copy of some original.
pub fn near_copies(set: Vec<&Specimen>, originals: &[Outline]) -> f32 {
    let is_copy = |outline: Outline| originals.iter().any(|original| outline.is_near_copy_of(original));
    100.0 * share(set.into_par_iter().map(Outline::of).map(is_copy).collect::<Vec<_>>())
}

/// Prints MMD and COV for some rivals, which have shapes of each class. Each draw takes as many of a class as are held
/// out, from at most `most`.
pub fn pooled<const N: usize>(
    held_out: &[Vec<&Specimen>],
    rivals: [(&str, Vec<Vec<&Specimen>>); N],
    most: usize,
) -> Result<()> {
    let all = held_out.concat();
    let to_held_out =
        |shape: &Specimen| all.iter().map(|other| CloudDistances::between(shape, other).chamfer).collect::<Vec<f32>>();
    heading(&["Against the held-out meshes", "MMD-CD x 1,000", "COV"]);
    for (name, classes) in rivals {
        let mut pools = Vec::new();
        for (stream, mut pool) in (0..).zip(classes) {
            Random::new(1, stream).shuffle(&mut pool);
            pool.truncate(most);
            pools.push(pool.into_par_iter().map(to_held_out).collect::<Vec<_>>());
        }
        let (mut random, mut scores) = (Random::new(2, 0), Vec::new());
        for _ in 0..DRAWS {
            pools.iter_mut().for_each(|pool| random.shuffle(pool));
            let drawn: Option<Vec<_>> = pools.iter().zip(held_out).map(|(pool, own)| pool.get(..own.len())).collect();
            let drawn = drawn.context("a class has more held-out meshes than --seeds")?.concat();
            let (mmd, coverage) = propsmith_eval::mmd_and_coverage(&drawn);
            scores.push([1000.0 * mmd, coverage]);
        }
        let [mmd, coverage] = [0, 1].map(|column| {
            let middle = mean(scores.iter().map(|score| score[column]));
            format!("{middle:.3} ± {:.3}", mean(scores.iter().map(|score| (score[column] - middle).powi(2))).sqrt())
        });
        println!("| {name} | {mmd} | {coverage} |");
    }
    Ok(())
}
