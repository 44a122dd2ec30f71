//! The low-poly pack.

mod bits;

use crate::compare::{Meshes, Real, load, near_copies, pooled, shapes, variety};
use crate::{heading, milliseconds, quantile};
use anyhow::Result;
use propsmith::lowpoly::{Guide, Picture, PolygonMesh, Style, Voxels};
use propsmith::{Context, Prop, Quality, Request, SourceMesh};
use propsmith_dataset::families::FAMILIES;
use propsmith_dataset::lowpoly::{Collection, photograph};
use propsmith_dataset::{Manifest, Split};
use propsmith_eval::{CloudDistances, Outline, Specimen, f_score, mean};
use propsmith_kernels::noise::Random;
use rayon::prelude::*;
use std::path::PathBuf;

/// Near copies are looked for among so many regular forms of a class and style.
const MOST_ORIGINALS: usize = 480;
/// As rivals of the generated props, training meshes are drawn from so many a class.
const RIVALS: usize = 64;
const PHOTO_SIDE: usize = 256;

#[derive(clap::Subcommand)]
pub enum Lowpoly {
    /// Counts the props that are delivered and drawn first time, and times them beside SLIDE's
    Seeds {
        /// Seeds of each class
        #[arg(long, default_value_t = 200)]
        seeds: u64,
    },
    /// Bits per vertex on held-out meshes. It needs `draco_encoder`
    Bits(Meshes),
    /// Compares generated props with held-out meshes
    Likeness {
        #[command(flatten)]
        meshes: Meshes,
        /// Seeds of each class
        #[arg(long, default_value_t = 200)]
        seeds: u64,
        /// Count near copies of the training meshes, and of the regular forms in this dataset
        #[arg(long)]
        dataset: Option<PathBuf>,
    },
    /// Follows pictures, voxels, vertices and parts of held-out meshes
    Guides(Meshes),
}

impl Lowpoly {
    pub fn run(&self, context: &Context, classes: &[String]) -> Result<()> {
        match self {
            Self::Seeds { seeds } => count_and_time(context, classes, *seeds),
            Self::Bits(meshes) => bits::run(context.pack(), meshes),
            Self::Likeness { meshes, seeds, dataset } => likeness(context, classes, meshes, *seeds, dataset.as_ref()),
            Self::Guides(meshes) => guides(context, classes, meshes),
        }
    }
}

fn props(context: &Context, class: &str, seeds: u64) -> Vec<Prop> {
    let requests: Vec<_> = (0..seeds).map(|seed| Request::lowpoly(class).seed(seed)).collect();
    context.generate_many(&requests).into_iter().flatten().collect()
}

fn specimen(prop: &Prop) -> Option<Specimen> {
    Specimen::of(&prop.model().surface(0)).ok()
}

fn count_and_time(context: &Context, classes: &[String], seeds: u64) -> Result<()> {
    const TIMED: u64 = 9;
    let (slide, mut all) = (Context::new()?, [Vec::new(), Vec::new()]);
    heading(&["Class", "First draw", "Delivered", "Mean n-gons", "Mean triangles", "Median ms", "SLIDE's"]);
    for class in classes {
        let props = props(context, class, seeds);
        let first = props.iter().filter(|prop| prop.redraws() == 0).count();
        let faces = mean(props.iter().map(|prop| prop.mesh().polygon_sizes.len() as f32));
        let triangles = mean(props.iter().map(|prop| prop.mesh().indices.len() as f32 / 3.0));
        let mut times = [Vec::new(), Vec::new()];
        for seed in 1000..1000 + TIMED {
            times[0].push(milliseconds(|| context.generate(&Request::lowpoly(class).seed(seed))).1);
            times[1].push(milliseconds(|| slide.generate(&Request::new(class).seed(seed))).1);
        }
        let [own, other] = times.each_ref().map(|times| quantile(times, 0.5));
        println!("| {class} | {first} | {} | {faces:.0} | {triangles:.0} | {own:.1} | {other:.1} |", props.len());
        all.iter_mut().zip(times).for_each(|(all, times)| all.extend(times));
    }
    println!("| All | | | | | {:.1} | {:.1} |", quantile(&all[0], 0.5), quantile(&all[1], 0.5));
    Ok(())
}

fn likeness(
    context: &Context,
    classes: &[String],
    meshes: &Meshes,
    seeds: u64,
    dataset: Option<&PathBuf>,
) -> Result<()> {
    let (files, mut sets) = (meshes.files()?, Vec::new());
    let dataset = dataset.map(|folder| anyhow::Ok((Manifest::load(folder)?, Collection::load(folder)?))).transpose()?;
    let sampled = |mesh: &PolygonMesh| Specimen::of(&mesh.triangulated()).ok();
    heading(&[
        "Class",
        "Variety",
        "Near copies of art",
        "Among held-out meshes",
        "Of procedural shapes",
        "Among held-out meshes",
    ]);
    for class in classes {
        let (mut training, held_out) = (load(&files, class, Split::Train)?, load(&files, class, meshes.held_out())?);
        let generated: Vec<Specimen> = props(context, class, seeds).par_iter().filter_map(specimen).collect();
        print!("| {class} | {:.2} |", variety(&generated, [shapes(&training), shapes(&held_out)].concat()));
        for ((manifest, collection), style) in
            dataset.iter().flat_map(|both| [(both, Style::Fitted), (both, Style::Procedural)])
        {
            let own = manifest.shapes.iter().zip(&collection.meshes);
            let own =
                own.filter(|(entry, (its, _))| entry.class == *class && entry.split == Split::Train && *its == style);
            let mut originals: Vec<Outline> = own
                .take(MOST_ORIGINALS)
                .par_bridge()
                .filter_map(|(_, (_, mesh))| Some(Outline::of(&sampled(mesh)?)))
                .collect();
            originals.extend(training.iter().filter(|_| style == Style::Fitted).map(|real| Outline::of(&real.shape)));
            print!(
                " {:.0}% | {:.0}% |",
                near_copies(Vec::from_iter(&generated), &originals),
                near_copies(shapes(&held_out), &originals)
            );
        }
        println!();
        let family = FAMILIES.par_iter().filter(|family| family.class == class);
        let procedural: Vec<Specimen> = family
            .flat_map(|family| (0..seeds).into_par_iter().filter_map(|seed| sampled(&family.polygons(seed))))
            .collect();
        Random::new(0, 0).shuffle(&mut training);
        training.truncate(RIVALS);
        sets.push((held_out, generated, procedural, training));
    }
    let rivals = [
        ("Generated props", sets.iter().map(|set| Vec::from_iter(&set.1)).collect()),
        ("Procedural families", sets.iter().map(|set| Vec::from_iter(&set.2)).collect()),
        ("Training meshes", sets.iter().map(|set| shapes(&set.3)).collect()),
    ];
    pooled(&Vec::from_iter(sets.iter().map(|set| shapes(&set.0))), rivals, seeds as usize)
}

fn guides(context: &Context, classes: &[String], meshes: &Meshes) -> Result<()> {
    let (files, mut targets) = (meshes.files()?, Vec::new());
    for class in classes {
        targets.extend(load(&files, class, meshes.held_out())?.into_iter().map(|real| (class, real)));
    }
    type Ask = fn(&Real, u64) -> propsmith::Result<Request>;
    let voxels: Ask = |real, _| Ok(Request::lowpoly_from(&Voxels::of_mesh(&real.mesh).into()));
    let picture: Ask = |real, seed| {
        let pixels = photograph(real.mesh.surface(), PHOTO_SIDE, &mut Random::new(seed, 0));
        Ok(Request::lowpoly_from(&Picture::new(PHOTO_SIDE, PHOTO_SIDE, &pixels)?.into()))
    };
    let mut rows: Vec<(String, Ask, Quality, bool)> =
        vec![("Class alone".into(), |_, _| Ok(Request::lowpoly("")), Quality::Standard, true)];
    for (name, ask) in [("Voxels", voxels), ("Picture", picture)] {
        rows.push((format!("{name} and class"), ask, Quality::Standard, true));
        rows.push((format!("{name} and class, one draw"), ask, Quality::Draft, true));
        rows.push((format!("{name} alone"), ask, Quality::Standard, false));
    }
    heading(&["Given", "Delivered", "Mean Chamfer distance x 1,000", "Over class alone"]);
    let mut baseline = None;
    for (name, ask, quality, has_class) in rows {
        let distance = |(seed, (class, real)): (usize, &(&String, Real))| {
            let request = ask(real, seed as u64).ok()?.seed(seed as u64).quality(quality).class(if has_class {
                class
            } else {
                ""
            });
            Some(1000.0 * CloudDistances::between(&specimen(&context.generate(&request).ok()?)?, &real.shape).chamfer)
        };
        let distances: Vec<f32> = targets.par_iter().enumerate().filter_map(distance).collect();
        let own = mean(distances.iter().copied());
        println!(
            "| {name} | {} of {} | {own:.2} | {:.2} |",
            distances.len(),
            targets.len(),
            own / *baseline.get_or_insert(own)
        );
    }
    from_procedural_shapes(context, classes);
    Ok(())
}

/// Real meshes are mostly open or too large for these guides, so they start from shapes of unseen seeds.
fn from_procedural_shapes(context: &Context, classes: &[String]) {
    let families = FAMILIES.iter().filter(|family| classes.iter().any(|class| class == family.class));
    let shapes: Vec<_> =
        families.flat_map(|family| (0..16).map(move |seed| (family, family.polygons(1 << 32 | seed)))).collect();
    let vertices = |mesh: &PolygonMesh| Guide::vertices(bytemuck::cast_slice(&mesh.positions), propsmith::Up::Y);
    let lower_parts = |mesh: &PolygonMesh| {
        let mut parts = mesh.parts();
        parts.sort_by(|a, b| a.bounds().min.y.total_cmp(&b.bounds().min.y));
        let (bounds, kept) = (mesh.bounds(), parts.len().div_ceil(2));
        let half = parts
            .into_iter()
            .take(kept)
            .collect::<PolygonMesh>()
            .moved(false, |point| point - bounds.centre().with_y(bounds.min.y));
        let half = half.triangulated();
        Guide::partial(&SourceMesh::new(
            bytemuck::cast_slice(&half.positions),
            half.triangles.as_flattened(),
            &half.colours,
        )?)
    };
    heading(&["Given, of a procedural shape", "Delivered", "Mean F-score against the whole shape"]);
    type Ask = fn(&PolygonMesh) -> propsmith::Result<Guide>;
    let rows: [(&str, Ask); 2] = [("Its vertices", vertices), ("The lower half of its parts", lower_parts)];
    for (name, guide) in rows {
        let score = |(family, mesh): &(&propsmith_dataset::families::Family, PolygonMesh)| {
            let request =
                Request::lowpoly_from(&guide(mesh).ok()?).class(family.class).size(mesh.bounds().size().max_element());
            Some(f_score(&specimen(&context.generate(&request).ok()?)?, &Specimen::of(&mesh.triangulated()).ok()?))
        };
        let scores: Vec<f32> = shapes.par_iter().filter_map(score).collect();
        println!("| {name} | {} of {} | {:.3} |", scores.len(), shapes.len(), mean(scores.iter().copied()));
    }
}
