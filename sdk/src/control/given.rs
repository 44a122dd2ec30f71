//! Generates on control points that the caller gives.
//!
//! The networks expect a centred prop of size 2, and each point in a slot with a usual place. Skeletons sampled from
//! the class show how points like the given ones sit in that frame, and which slots they take.

use super::plan::{Plan, derived_seed};
use super::resample::{Prior, Resample};
use super::skeleton::{Skeleton, mirrored};
use crate::geometry::{Bounds, assignment, in_control_order, sort_along};
use crate::jobs::Worker;
use crate::network::Stage;
use crate::placement::{Framing, Goal, Placement};
use crate::{Error, Result, Settings};
use glam::Vec3;

const TEMPLATES: u32 = 6;
/// How far a surface usually reaches below its lowest control point.
const FLOOR_MARGIN: f32 = 0.07;
/// Points closer than this are one, once mirrored onto the same half.
const SAME_POINT: f32 = 0.03;
/// No point of a partial set may lie farther from the centre of the prop, in half lengths.
const FARTHEST: f32 = 1.3;

pub async fn plan(worker: &Worker, given: &[Vec3], settings: &Settings) -> Result<Plan> {
    let (pack, class) = (worker.pack(), worker.pack().class(&settings.class)?);
    let (count, channels) = (pack.networks().control_points, pack.networks().feature_denoiser.channels);
    let is_full = given.len() == 2 * count;
    let mut best: Option<(f32, Skeleton, Placement)> = None;
    for number in 0..TEMPLATES {
        // A full set gets one frame whatever the seed.
        let seed = derived_seed(if is_full { 0 } else { settings.seed }, 100 + number);
        let prior = Prior { class: pack.class_index(&class.name)?, seed, sampling: settings.sampling() };
        let mut template = Skeleton::bare(vec![Vec3::ZERO; 2 * count], channels);
        Resample::all(&template, 1.0).apply(worker, prior, Stage::Positions, &mut template).await?;
        let bounds = Bounds::of(template.points.iter().copied());
        let placement = if is_full {
            onto_own_box(given, bounds)?
        } else {
            standing(given, bounds, settings.size.unwrap_or(class.metres))
        };
        let nearest = |point: Vec3| {
            template.points.iter().map(|other| other.distance_squared(point)).fold(f32::INFINITY, f32::min)
        };
        let cost = given.iter().map(|&point| nearest(placement.inwards(point))).sum();
        if best.as_ref().is_none_or(|best| cost < best.0) {
            best = Some((cost, template, placement));
        }
    }
    let (_, mut skeleton, placement) = best.expect("there are templates");
    let points: Vec<Vec3> = given.iter().map(|&point| placement.inwards(point)).collect();
    if let Some(far) = points.iter().position(|point| !is_full && point.abs().max_element() > FARTHEST) {
        let size = 2.0 * placement.scale;
        return Err(Error::InvalidOption(format!(
            "point {far} lies outside a {} of size {size} on the origin; give a larger size",
            class.name
        )));
    }
    let free = if is_full {
        skeleton.points = in_slots(points);
        vec![false; skeleton.len()]
    } else {
        pin(&mut skeleton, &points, class.symmetric)?.into_iter().map(|pinned| !pinned).collect()
    };
    let (positions, features) = (Some(Resample { free, strength: 0.6 }), Some(Resample::all(&skeleton, 1.0)));
    Ok(Plan { positions, features, ..Plan::of(skeleton, Framing { placement, goal: Goal::Grounded }) })
}

/// Gives a full set the margins that a template has along its longest side.
fn onto_own_box(given: &[Vec3], template: Bounds) -> Result<Placement> {
    let bounds = Bounds::of(given.iter().copied());
    let scale = bounds.size().max_element() / template.size().max_element();
    if !(1e-9..1e9).contains(&scale) {
        return Err(Error::InvalidOption("the points all lie in one place".into()));
    }
    let mut pivot = template.centre().with_x(0.0) - bounds.centre() / scale;
    if bounds.centre().x.abs() < 0.25 * scale {
        pivot.x = 0.0;
    }
    Ok(Placement { pivot, scale, ..Placement::default() })
}

/// A prop as tall as the template, or as the points need, standing on the origin.
fn standing(given: &[Vec3], template: Bounds, size: f32) -> Placement {
    let scale = size / 2.0;
    let needed = given.iter().map(|point| point.y / scale / 2.0).fold(0.0, f32::max);
    Placement {
        pivot: Vec3::NEG_Y * (template.size().y / 2.0 + FLOOR_MARGIN).max(needed).min(1.0),
        scale,
        ..Placement::default()
    }
}

/// A full set keeps its order if that is like the networks' own, as in a set taken from a prop.
pub fn in_slots(points: Vec<Vec3>) -> Vec<Vec3> {
    let count = points.len() / 2;
    let ordered = |points: &[Vec3]| {
        let left: Vec<Vec3> = points[count..].iter().copied().map(mirrored).collect();
        [in_control_order(&points[..count]), in_control_order(&left).into_iter().map(mirrored).collect()].concat()
    };
    let distance = |others: &[Vec3]| points.iter().zip(others).map(|(a, b)| a.distance(*b)).sum::<f32>();
    let by_chance = points.iter().map(|&point| distance(&vec![point; points.len()])).sum::<f32>() / points.len() as f32;
    let sides_agree =
        points[..count].iter().all(|point| point.x > -0.2) && points[count..].iter().all(|point| point.x < 0.2);
    if sides_agree && distance(&ordered(&points)) < 0.6 * by_chance {
        return points;
    }
    let mut by_side = points;
    [2, 1, 0].into_iter().for_each(|axis| sort_along(&mut by_side, axis));
    by_side.reverse();
    ordered(&by_side)
}

/// Puts each point into the nearest free slot of its side, or with `mirror` of both. Returns which slots they took.
pub fn pin(skeleton: &mut Skeleton, points: &[Vec3], mirror: bool) -> Result<Vec<bool>> {
    let mut pinned = vec![false; skeleton.len()];
    for (half, sign) in skeleton.halves().into_iter().zip([1.0, -1.0]) {
        let mut own: Vec<Vec3> = Vec::new();
        for point in
            points.iter().filter(|point| mirror || point.x * sign >= 0.0).map(|point| point.with_x(point.x.abs()))
        {
            if own.iter().all(|other| other.distance(point) > SAME_POINT) {
                own.push(point);
            }
        }
        if own.len() > half.len() {
            if mirror {
                return pin(skeleton, points, false);
            }
            return Err(Error::InvalidOption(format!(
                "{} of the points lie on one side of the prop, which has room for {}",
                own.len(),
                half.len()
            )));
        }
        let slots: Vec<Vec3> = half.clone().map(|point| skeleton.seen(point)).collect();
        for (point, slot) in own.iter().zip(assignment(&own, &slots).into_iter().flatten()) {
            (skeleton.points[half.start + slot], pinned[half.start + slot]) = (point.with_x(point.x * sign), true);
        }
    }
    Ok(pinned)
}
