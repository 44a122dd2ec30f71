//! The pack against real meshes that it was not trained on.

use crate::heading;
use anyhow::{Context as _, Result};
use propsmith::{Context, Error, Request, Sampler, SourceMesh};
use propsmith_dataset::families::FAMILIES;
use propsmith_dataset::{Plan, Split};
use propsmith_eval::{CloudDistances, Distances, Outline, Specimen, colour_errors, f_score, mean, share};
use propsmith_kernels::noise::Random;
use rayon::prelude::*;
use std::path::PathBuf;

/// How many times the sets that MMD and COV compare are drawn.
const DRAWS: usize = 20;

#[derive(clap::Args)]
pub struct Corpus {
    /// A folder with a subfolder of meshes for each class
    meshes: PathBuf,
    /// Its index, as `propsmith dataset` takes it
    #[arg(long)]
    index: PathBuf,
    /// Hold out the test split, for published figures. Otherwise it is the validation split, for tuning
    #[arg(long)]
    test: bool,
    /// Seeds of each class to compare with the meshes
    #[arg(long, default_value_t = 0)]
    seeds: u64,
    /// Compare the paper's sampler instead of the default one
    #[arg(long)]
    ancestral: bool,
    /// Count near copies of the training meshes, of their encoded forms, and of this many procedural shapes a class
    #[arg(long)]
    copies: Option<u64>,
}

struct Real {
    mesh: SourceMesh,
    shape: Specimen,
}

/// One class's training meshes, held-out meshes and generated props.
struct Sets {
    training: Vec<Real>,
    held_out: Vec<Real>,
    generated: Vec<Specimen>,
}

/// The encoded and decoded form of a mesh, whatever its fit.
fn round_trip(context: &Context, request: Request) -> Option<(propsmith::Prop, Specimen)> {
    let prop = context.generate(&request.lowest_fit(0.0)).ok()?;
    Specimen::of(&prop.model().surface(0)).ok().map(|shape| (prop, shape))
}

impl Corpus {
    pub fn run(&self, context: &Context, classes: &[String]) -> Result<()> {
        let files = Plan::files(&self.meshes, Some(&self.index))?;
        let load = |class: &str, wanted: Split| {
            let paths = files.par_iter().filter(|file| file.class == class && file.split == wanted);
            let real = |mesh: SourceMesh| Ok::<_, Error>(Real { shape: Specimen::of(mesh.surface())?, mesh });
            paths.map(|file| real(SourceMesh::read(&file.path)?)).collect::<Result<Vec<_>, _>>()
        };
        let sampler = if self.ancestral { Sampler::Ancestral } else { Sampler::Dpm };
        let mut sets = Vec::new();
        for class in classes {
            let requests: Vec<_> =
                crate::seeds::requests(class, self.seeds).into_iter().map(|request| request.sampler(sampler)).collect();
            let generated =
                context.generate_many(&requests).into_par_iter().map(|prop| Specimen::of(&prop?.model().surface(0)));
            sets.push(Sets {
                training: if self.seeds > 0 { load(class, Split::Train)? } else { Vec::new() },
                held_out: load(class, if self.test { Split::Test } else { Split::Validation })?,
                generated: generated.collect::<Result<_, _>>()?,
            });
        }
        if !self.ancestral {
            encoding(context, classes, &sets);
        }
        if self.seeds > 0 {
            self.likeness(context, classes, &sets)?;
            pooled(&sets)?;
        }
        Ok(())
    }

    fn likeness(&self, context: &Context, classes: &[String], sets: &[Sets]) -> Result<()> {
        heading(&["Class", "Crispness", "Variety", "Near copies", "Among held-out meshes"]);
        for (class, Sets { training, held_out, generated }) in classes.iter().zip(sets) {
            let mut real: Vec<&Specimen> = training.iter().chain(held_out).map(|real| &real.shape).collect();
            let crispness = mean(generated.iter().map(Specimen::upright_share))
                / mean(real.iter().map(|shape| shape.upright_share()));
            Random::new(0, 0).shuffle(&mut real);
            let count = real.len().min(generated.len());
            let spread = |set: &[&Specimen]| {
                Distances::among(&set[..count], |a, b| CloudDistances::between(a, b).chamfer)
                    .spread(&Vec::from_iter(0..count))
            };
            let variety = spread(&Vec::from_iter(generated)) / spread(&real);

            let mut originals = Vec::new();
            if let Some(procedural) = self.copies {
                let encoded = training
                    .par_iter()
                    .filter_map(|real| round_trip(context, Request::encode(&real.mesh).class(class)));
                originals.par_extend(encoded.map(|(_, shape)| Outline::of(&shape)));
                originals.extend(training.iter().map(|real| Outline::of(&real.shape)));
                for family in FAMILIES.iter().filter(|family| family.class == class) {
                    originals.par_extend(
                        (0..procedural)
                            .into_par_iter()
                            .flat_map(|seed| Specimen::of(&family.mesh(seed)))
                            .map(|shape| Outline::of(&shape)),
                    );
                }
            }
            let is_copy = |outline: Outline| originals.iter().any(|original| outline.is_near_copy_of(original));
            let copies = |set: Vec<&Specimen>| {
                100.0 * share(set.into_par_iter().map(Outline::of).map(is_copy).collect::<Vec<_>>())
            };
            let (ours, theirs) =
                (copies(Vec::from_iter(generated)), copies(held_out.iter().map(|real| &real.shape).collect()));
            println!("| {class} | {crispness:.2} | {variety:.2} | {ours:.0}% | {theirs:.0}% |");
        }
        Ok(())
    }
}

fn encoding(context: &Context, classes: &[String], sets: &[Sets]) {
    heading(&["Class", "Meshes", "F-score", "Accepted", "Class guessed", "Colour error over a flat coat's"]);
    let mut all = Vec::new();
    let print = |name: &str, rows: &[[f32; 5]]| {
        let [score, accepted, guessed, error, flat] =
            std::array::from_fn(|column| mean(rows.iter().map(|row| row[column])));
        println!(
            "| {name} | {} | {score:.3} | {:.0}% | {:.0}% | {:.2} |",
            rows.len(),
            100.0 * accepted,
            100.0 * guessed,
            error / flat
        );
    };
    for (class, sets) in classes.iter().zip(sets) {
        let measure = |Real { mesh, shape }: &Real| {
            let Some((prop, copy)) = round_trip(context, Request::encode(mesh)) else { return [0.0; 5] };
            let is_accepted = prop.fit_score() >= Some(Request::encode(mesh).settings().lowest_fit);
            let [error, flat] = if mesh.surface().colours.is_empty() { [0.0; 2] } else { colour_errors(shape, &copy) };
            [f_score(shape, &copy), is_accepted.into(), (prop.settings().class == *class).into(), error, flat]
        };
        let rows: Vec<_> = sets.held_out.par_iter().map(measure).collect();
        print(class, &rows);
        all.extend(rows);
    }
    print("All", &all);
}

/// Each draw has as many shapes of each class as are held out.
fn pooled(sets: &[Sets]) -> Result<()> {
    let held_out: Vec<&Specimen> = sets.iter().flat_map(|sets| &sets.held_out).map(|real| &real.shape).collect();
    let to_held_out = |shape: &Specimen| {
        held_out.iter().map(|other| CloudDistances::between(shape, other).chamfer).collect::<Vec<f32>>()
    };
    heading(&["Against the held-out meshes", "MMD-CD x 1,000", "COV"]);
    for (name, is_real) in [("Generated props", false), ("Training meshes", true)] {
        let mut pools = Vec::new();
        for (stream, sets) in (0..).zip(sets) {
            let mut pool: Vec<&Specimen> = if is_real {
                sets.training.iter().map(|real| &real.shape).collect()
            } else {
                sets.generated.iter().collect()
            };
            Random::new(1, stream).shuffle(&mut pool);
            pool.truncate(sets.generated.len());
            pools.push(pool.into_par_iter().map(to_held_out).collect::<Vec<_>>());
        }
        let (mut random, mut scores) = (Random::new(2, 0), Vec::new());
        for _ in 0..DRAWS {
            pools.iter_mut().for_each(|pool| random.shuffle(pool));
            let drawn: Option<Vec<_>> =
                pools.iter().zip(sets).map(|(pool, sets)| pool.get(..sets.held_out.len())).collect();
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
