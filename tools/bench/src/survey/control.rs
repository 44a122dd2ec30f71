//! Trials of every operation on generated props.

use crate::{heading, milliseconds, quantile};
use anyhow::Result;
use glam::Vec3;
use propsmith::geometry::{Inspection, PointIndex, TriangleMesh, by_area, f_score};
use propsmith::{Context, Edit, Part, Prop, Quality, Regenerate, Request};
use propsmith_eval::{mean, share};
use propsmith_kernels::noise::Random;
use rayon::prelude::*;

/// As shares of the prop's size: the radius of a moved group, the move, and how far away nothing may change.
const GROUP: f32 = 0.2;
const MOVE: f32 = 0.1;
const FAR: f32 = 0.35;
const BLEND_STEPS: usize = 20;

#[derive(clap::Args)]
pub struct Control {
    /// Trials of each class
    #[arg(long, default_value_t = 100)]
    trials: u64,
    /// How many of those also blend in 20 steps
    #[arg(long, default_value_t = 3)]
    sweeps: usize,
    /// Instead, time drag previews against generation, one at a time
    #[arg(long)]
    previews: bool,
}

struct Drag {
    edit: Edit,
    /// The moved points and their mirror images, each with its move.
    moves: Vec<(Vec3, Vec3)>,
}

fn size(prop: &Prop) -> f32 {
    let [min, max] = prop.model().bounds.map(Vec3::from);
    (max - min).max_element()
}

fn samples(mesh: &TriangleMesh, count: usize) -> Vec<Vec3> {
    by_area(mesh, count, &mut Random::new(0, 0)).map(|(_, point)| point).collect()
}

/// Moves the points around a random one, on its side, in a random direction.
fn drag(context: &Context, prop: &Prop) -> Drag {
    let (points, random): (&[Vec3], _) =
        (bytemuck::cast_slice(prop.control_points()), &mut Random::new(prop.settings().seed, 0));
    let is_symmetric =
        context.pack().classes().iter().any(|class| class.name == prop.settings().class && class.symmetric);
    let candidates = &points[..points.len() / if is_symmetric { 2 } else { 1 }];
    let (centre, by) =
        (random.pick(candidates), Vec3::from([(); 3].map(|()| random.gaussian())).normalize() * MOVE * size(prop));
    let group: Vec<usize> =
        (0..candidates.len()).filter(|&point| points[point].distance(centre) <= GROUP * size(prop)).collect();
    // A point cannot follow a move through the mirror plane, because its image comes the other way.
    let by =
        if is_symmetric && group.iter().any(|&point| points[point].x + by.x < 0.0) { by.with_x(-by.x) } else { by };
    let mirrors = &[Vec3::ONE, Vec3::new(-1.0, 1.0, 1.0)][..1 + usize::from(is_symmetric)];
    let moves = mirrors
        .iter()
        .flat_map(|mirror| group.iter().map(move |&point| (points[point] * mirror, by * mirror)))
        .collect();
    Drag { edit: group.iter().fold(Edit::default(), |edit, &point| edit.shift(point, by.into())), moves }
}

/// How much of the move the surface around the moved points made, and the F-score of the far surface.
fn locality(before: &Prop, after: &Prop, Drag { moves, .. }: &Drag) -> [Option<f32>; 2] {
    let (old, new, size) = (before.model().surface(0), after.model().surface(0), size(before));
    let (old_samples, new_samples) = (samples(&old, 3000), samples(&new, 20_000));
    let (controls, index) =
        (PointIndex::new(bytemuck::cast_slice(before.control_points())), PointIndex::new(&new_samples));
    let owner = |point: Vec3| {
        moves
            .iter()
            .find(|(moved, _)| moved.to_array() == before.control_points()[controls.nearest::<1>(point)[0].1 as usize])
    };
    let nearby: Vec<(Vec3, Vec3)> = old_samples.iter().filter_map(|&point| Some((point, owner(point)?.1))).collect();
    // The share of the move that best lays the old surface on the new. Sliding along itself leaves a tie, which the
    // surface cannot be blamed for, so the farthest near-best share counts.
    let gap = |share: f32| mean(nearby.iter().map(|(point, by)| index.nearest::<1>(point + by * share)[0].0.sqrt()));
    let gaps: Vec<(f32, f32)> = (0..=10).map(|step| step as f32 / 10.0).map(|share| (share, gap(share))).collect();
    let least = gaps.iter().map(|gap| gap.1).fold(f32::INFINITY, f32::min);
    let followed = gaps.iter().rev().find(|gap| gap.1 <= least * 1.02).map(|gap| gap.0);

    let is_far =
        |point: &Vec3| moves.iter().all(|(at, by)| point.distance(*at).min(point.distance(at + by)) > FAR * size);
    let [old_far, new_far] =
        [&old_samples, &new_samples[..3000]].map(|samples| samples.iter().copied().filter(is_far).collect::<Vec<_>>());
    [
        followed,
        (old_far.len().min(new_far.len()) >= 30).then(|| f_score((&old, &old_far), (&new, &new_far), 0.01 * size)),
    ]
}

/// The share of results that are errors, unsound, and in one piece.
fn verdicts(props: &[propsmith::Result<Prop>]) -> [f32; 3] {
    let inspections: Vec<_> = props.par_iter().flatten().map(|prop| Inspection::of(&prop.model().surface(0))).collect();
    let whole = inspections.iter().filter(|inspection| inspection.largest_part >= 0.99).count();
    [
        share(props.iter().map(Result::is_err)),
        share(inspections.iter().map(|one| one.flaw.is_some())),
        whole as f32 / props.len() as f32,
    ]
}

/// The largest change between two steps of a blend, as a mean distance between their surfaces over the size.
fn largest_step(context: &Context, from: &Prop, to: &Prop) -> Result<f32> {
    let requests: Vec<_> =
        (0..=BLEND_STEPS).map(|step| Request::blend(from, to, step as f32 / BLEND_STEPS as f32)).collect();
    let clouds = context
        .generate_many(&requests)
        .into_iter()
        .map(|prop| Ok(samples(&prop?.model().surface(0), 40_000)))
        .collect::<Result<Vec<_>>>()?;
    let indices: Vec<_> = clouds.par_iter().map(|cloud| PointIndex::new(cloud)).collect();
    let gap = |from: usize, to: usize| {
        mean(clouds[from][..1500].iter().map(|&point| indices[to].nearest::<1>(point)[0].0.sqrt()))
    };
    Ok((0..BLEND_STEPS).map(|step| gap(step, step + 1).midpoint(gap(step + 1, step))).fold(0.0, f32::max) / size(from))
}

impl Control {
    pub fn run(&self, context: &Context, classes: &[String]) -> Result<()> {
        if self.previews {
            return self.time_previews(context, classes);
        }
        let operations = ["Edit, features kept", "Edit, moved regenerated", "Blend", "Combine"];
        let mut totals = operations.map(|_| Vec::new());
        heading(&[
            "Class",
            "Exact",
            "Follows, kept",
            "Far F-score, kept",
            "Follows, regenerated",
            "Far F-score, regenerated",
            "Largest blend step",
            "Errors",
            "One piece",
        ]);
        for class in classes {
            let props = context
                .generate_many(&crate::seeds::requests(class, self.trials + 1))
                .into_iter()
                .collect::<Result<Vec<_>, _>>()?;
            let run = |request: &dyn Fn(usize, &Prop, &Prop) -> Request| {
                context.generate_many(
                    &props
                        .windows(2)
                        .enumerate()
                        .map(|(trial, pair)| request(trial, &pair[0], &pair[1]))
                        .collect::<Vec<_>>(),
                )
            };
            let unchanged = run(&|trial, a, b| {
                [Request::edit(a, Edit::default()), Request::blend(a, b, 0.0), Request::blend(b, a, 1.0)][trial % 3]
                    .clone()
            });
            let exact = unchanged
                .iter()
                .zip(&props)
                .filter(|(after, before)| after.as_ref().is_ok_and(|after| after.model() == before.model()))
                .count();
            let drags: Vec<Drag> = props.iter().map(|prop| drag(context, prop)).collect();
            let fraction = |trial: usize| Random::new(trial as u64, 1).range(0.0, 1.0);
            let results = [
                run(&|trial, a, _| Request::edit(a, drags[trial].edit.clone())),
                run(&|trial, a, _| Request::edit(a, drags[trial].edit.clone().regenerate(Regenerate::Moved))),
                run(&|trial, a, b| Request::blend(a, b, fraction(trial))),
                run(&|trial, a, b| {
                    let (axis, at) = (1 + trial % 2, 0.35 + 0.3 * fraction(trial));
                    Request::combine([
                        (a, Part::Slab { axis, from: 0.0, to: at }),
                        (b, Part::Slab { axis, from: at, to: 1.0 }),
                    ])
                }),
            ];
            let [kept, regenerated] = [0, 1].map(|operation| {
                let trials = results[operation].par_iter().zip(&props).zip(&drags);
                let measured: Vec<_> = trials
                    .filter_map(|((after, before), drag)| Some(locality(before, after.as_ref().ok()?, drag)))
                    .collect();
                let [follows, far] = [0, 1].map(|column| mean(measured.iter().filter_map(|row| row[column])));
                format!("{:.0}% | {far:.3}", 100.0 * follows)
            });
            let steps = props
                .windows(2)
                .take(self.sweeps)
                .map(|pair| largest_step(context, &pair[0], &pair[1]))
                .collect::<Result<Vec<_>>>()?;
            let own = results.map(|results| verdicts(&results));
            let [errors, whole] = [0, 2].map(|column| 100.0 * mean(own.map(|verdicts| verdicts[column])));
            println!(
                "| {class} | {exact} | {kept} | {regenerated} | {:.1}% | {errors:.1}% | {whole:.1}% |",
                100.0 * quantile(&steps, 1.0)
            );
            totals.iter_mut().zip(own).for_each(|(total, own)| total.push(own));
        }
        heading(&["Operation", "Errors", "Unsound", "One piece"]);
        for (name, rows) in operations.into_iter().zip(totals) {
            let [errors, unsound, whole] =
                std::array::from_fn(|column| 100.0 * mean(rows.iter().map(|row| row[column])));
            println!("| {name} | {errors:.1}% | {unsound:.1}% | {whole:.1}% |");
        }
        Ok(())
    }

    fn time_previews(&self, context: &Context, classes: &[String]) -> Result<()> {
        heading(&["Class", "Generation, mean ms", "Preview, mean ms", "Ratio"]);
        let mut all = Vec::new();
        let print = |name: &str, times: &[[f32; 2]]| {
            let [full, preview] = [0, 1].map(|column| mean(times.iter().map(|row| row[column])));
            println!("| {name} | {full:.1} | {preview:.1} | {:.3} |", preview / full);
        };
        for class in classes {
            let mut times = Vec::new();
            for request in crate::seeds::requests(class, self.trials + 1) {
                let (prop, full) = milliseconds(|| context.generate(&request));
                let request =
                    prop.map(|prop| Request::edit(&prop, drag(context, &prop).edit).quality(Quality::Draft))?;
                times.push([full, milliseconds(|| context.generate(&request)).1]);
            }
            // The first warms up.
            print(class, &times[1..]);
            all.extend(&times[1..]);
        }
        print("All", &all);
        Ok(())
    }
}
