//! The pack against real meshes that it was not trained on.

use crate::compare::{Meshes, Real, load, near_copies, pooled, shapes, variety};
use crate::heading;
use anyhow::Result;
use propsmith::{Context, Request, Sampler};
use propsmith_dataset::Split;
use propsmith_dataset::families::FAMILIES;
use propsmith_eval::{Outline, Specimen, colour_errors, f_score, mean};
use rayon::prelude::*;

#[derive(clap::Args)]
pub struct Corpus {
    #[command(flatten)]
    meshes: Meshes,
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
        let files = self.meshes.files()?;
        let sampler = if self.ancestral { Sampler::Ancestral } else { Sampler::Dpm };
        let mut sets = Vec::new();
        for class in classes {
            let requests: Vec<_> =
                crate::seeds::requests(class, self.seeds).into_iter().map(|request| request.sampler(sampler)).collect();
            let generated =
                context.generate_many(&requests).into_par_iter().map(|prop| Specimen::of(&prop?.model().surface(0)));
            sets.push(Sets {
                training: if self.seeds > 0 { load(&files, class, Split::Train)? } else { Vec::new() },
                held_out: load(&files, class, self.meshes.held_out())?,
                generated: generated.collect::<Result<_, _>>()?,
            });
        }
        if !self.ancestral {
            encoding(context, classes, &sets);
        }
        if self.seeds > 0 {
            self.likeness(context, classes, &sets)?;
            let rivals = [
                ("Generated props", sets.iter().map(|sets| Vec::from_iter(&sets.generated)).collect()),
                ("Training meshes", sets.iter().map(|sets| shapes(&sets.training)).collect()),
            ];
            pooled(&Vec::from_iter(sets.iter().map(|sets| shapes(&sets.held_out))), rivals, self.seeds as usize)?;
        }
        Ok(())
    }

    fn likeness(&self, context: &Context, classes: &[String], sets: &[Sets]) -> Result<()> {
        heading(&["Class", "Crispness", "Variety", "Near copies", "Among held-out meshes"]);
        for (class, Sets { training, held_out, generated }) in classes.iter().zip(sets) {
            let real = [shapes(training), shapes(held_out)].concat();
            let crispness = mean(generated.iter().map(Specimen::upright_share))
                / mean(real.iter().map(|shape| shape.upright_share()));
            let variety = variety(generated, real);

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
            let [ours, theirs] = [Vec::from_iter(generated), shapes(held_out)].map(|set| near_copies(set, &originals));
            println!("| {class} | {crispness:.2} | {variety:.2} | {ours:.0}% | {theirs:.0}% |");
        }
        Ok(())
    }
}

fn encoding(context: &Context, classes: &[String], sets: &[Sets]) {
    heading(&[
        "Class",
        "Meshes",
        "F-score",
        "In place",
        "Accepted",
        "Class guessed",
        "Colour error over a flat coat's",
    ]);
    let mut all = Vec::new();
    let print = |name: &str, rows: &[[f32; 6]]| {
        let [score, in_place, accepted, guessed, error, flat] =
            std::array::from_fn(|column| mean(rows.iter().map(|row| row[column])));
        println!(
            "| {name} | {} | {score:.3} | {in_place:.3} | {:.0}% | {:.0}% | {:.2} |",
            rows.len(),
            100.0 * accepted,
            100.0 * guessed,
            error / flat
        );
    };
    for (class, sets) in classes.iter().zip(sets) {
        let measure = |Real { mesh, shape }: &Real| {
            let Some((prop, copy)) = round_trip(context, Request::encode(mesh)) else { return [0.0; 6] };
            let is_accepted = prop.fit_score() >= Some(Request::encode(mesh).settings().lowest_fit);
            let [error, flat] = if mesh.surface().colours.is_empty() { [0.0; 2] } else { colour_errors(shape, &copy) };
            let score = f_score(shape, &copy);
            let in_place = f_score(shape, &copy.within(prop.model().surface(0).bounds(), mesh.surface().bounds()));
            [score, in_place, is_accepted.into(), (prop.settings().class == *class).into(), error, flat]
        };
        let rows: Vec<_> = sets.held_out.par_iter().map(measure).collect();
        print(class, &rows);
        all.extend(rows);
    }
    print("All", &all);
}
