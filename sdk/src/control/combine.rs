//! Joins points of several latents into one of the usual size, and draws what lies along the seams again.

use super::Origin;
use super::plan::{Plan, Slack};
use super::resample::Resample;
use super::skeleton::mirrored;
use crate::geometry::assignment;
use crate::placement::{Framing, Goal};
use crate::{Error, Part, Result};
use glam::Vec3;

/// A point this near one of another source is on a seam.
const SEAM: f32 = 0.3;
/// The noise that gaps and seams are drawn again from.
const HEALING: f32 = 0.45;

struct Taken {
    source: usize,
    /// Mirrored onto +X.
    position: Vec3,
    features: Vec<f32>,
}

pub fn plan(parts: &[(Origin, &Part)]) -> Result<Plan> {
    let first = &parts[0].0;
    let mut skeleton = first.skeleton();
    let mut taken = [Vec::new(), Vec::new()];
    for (source, (origin, part)) in parts.iter().enumerate() {
        let (selected, mut own) = (selection(origin, part), origin.skeleton());
        if !selected.contains(&true) {
            return Err(Error::InvalidOption(format!(
                "prop {} has no control point on its side of the split",
                source + 1
            )));
        }
        own.refit(origin.bounds, first.bounds);
        for point in (0..own.len()).filter(|&point| selected[point]) {
            taken[2 * point / own.len()].push(Taken {
                source,
                position: own.seen(point),
                features: own.features[point].clone(),
            });
        }
    }
    // The networks know each slot's usual place, so the points go into the first prop's nearest slots.
    let (mut empty, mut on_seam) = (vec![true; skeleton.len()], vec![true; skeleton.len()]);
    for (half, mut taken) in skeleton.halves().into_iter().zip(taken) {
        while taken.len() > half.len() {
            let crowding = |point: usize| gap(&taken, point, |other| other != point);
            let crowded = (0..taken.len()).min_by(|&a, &b| crowding(a).total_cmp(&crowding(b)));
            taken.remove(crowded.unwrap_or(0));
        }
        let slots: Vec<Vec3> = half.clone().map(|point| skeleton.seen(point)).collect();
        let positions: Vec<Vec3> = taken.iter().map(|point| point.position).collect();
        for (index, slot) in assignment(&positions, &slots).into_iter().flatten().enumerate() {
            let (point, Taken { source, position, features }) = (half.start + slot, &taken[index]);
            skeleton.points[point] = if half.start == 0 { *position } else { mirrored(*position) };
            (skeleton.features[point], empty[point]) = (features.clone(), false);
            on_seam[point] = gap(&taken, index, |other| taken[other].source != *source) < SEAM;
        }
    }
    // The mirror plane is a seam too, where the halves come from different props.
    let [right, left] = skeleton.halves();
    if skeleton.positions(right) != skeleton.positions(left) {
        on_seam.iter_mut().zip(&skeleton.points).for_each(|(on_seam, point)| *on_seam |= point.x.abs() < SEAM / 2.0);
    }
    let (_, foot) = first.latent.placement.stance(first.bounds);
    let goal = if foot.y.abs() < 1e-3 * first.latent.placement.scale { Goal::Grounded } else { Goal::Kept };
    let plan = Plan {
        positions: Some(Resample { free: empty, strength: HEALING }),
        features: Some(Resample { free: on_seam, strength: HEALING }),
        slack: Slack::Resampled,
        wide: first.latent.wide,
        ..Plan::of(skeleton, Framing { placement: first.latent.placement, goal })
    };
    Ok(parts.iter().fold(plan, |plan, (origin, _)| plan.no_wholer_than(origin.wholeness)))
}

/// The distance from a point to the nearest of those that `counts`.
fn gap(taken: &[Taken], point: usize, counts: impl Fn(usize) -> bool) -> f32 {
    let others = (0..taken.len()).filter(|&other| counts(other));
    others.map(|other| taken[other].position.distance(taken[point].position)).fold(f32::INFINITY, f32::min)
}

fn selection(origin: &Origin, part: &Part) -> Vec<bool> {
    match *part {
        Part::Points(ref points) => origin.selection(points, true),
        Part::Slab { axis, from, to } => {
            let along = |point: Vec3| origin.latent.placement.outwards(point)[axis];
            let ends = [origin.bounds.min, origin.bounds.max].map(along);
            let fraction = |point: Vec3| (along(point) - ends[0].min(ends[1])) / (ends[1] - ends[0]).abs();
            let is_inside = |fraction: f32| (from == 0.0 || fraction >= from) && (to == 1.0 || fraction < to);
            origin.latent.points().map(fraction).map(is_inside).collect()
        }
    }
}
