//! Interpolates between two latents, whose points are matched one to one at least cost.

use super::Origin;
use super::edit::{bounds_after, in_place};
use super::plan::Plan;
use super::resample::Resample;
use super::skeleton::Skeleton;
use crate::geometry::assignment;
use crate::placement::{Framing, Goal, Placement};

/// Mixed features decode to lumps, so they are denoised: from this much noise halfway, and from none at the ends.
const TIDYING: f32 = 0.35;

pub fn plan(from: &Origin, to: &Origin, at: f32, only: Option<&[usize]>) -> Plan {
    if at == 0.0 || (at == 1.0 && only.is_none()) {
        return Plan::exact(if at == 0.0 { from.latent } else { to.latent });
    }
    let (start, mut end) = (from.skeleton(), to.skeleton());
    let selected = only.map_or_else(|| vec![true; start.len()], |points| from.selection(points, true));
    if only.is_some() {
        end.refit(to.bounds, from.bounds);
    }
    let mut skeleton = start.clone();
    for half in start.halves() {
        let seen = |skeleton: &Skeleton| half.clone().map(|point| skeleton.seen(point)).collect::<Vec<_>>();
        let partners = assignment(&seen(&start), &seen(&end)).into_iter().flatten().map(|partner| half.start + partner);
        for (point, partner) in half.clone().zip(partners).filter(|(point, _)| selected[*point]) {
            skeleton.points[point] = start.points[point].lerp(end.points[partner], at);
            skeleton.features[point] = between(&start.features[point], &end.features[partner], at);
        }
    }
    let plan = if only.is_some() {
        let (bounds, repair) = (bounds_after(from.bounds, &start, &skeleton), skeleton.around(&selected, 0.3));
        in_place(from, skeleton, bounds).repairing(repair)
    } else {
        let [first, last] = [from.latent.placement, to.latent.placement];
        let ((first_sides, first_foot), (last_sides, last_foot)) = (first.stance(from.bounds), last.stance(to.bounds));
        let foot = if (first.up, first.origin) == (last.up, last.origin) {
            first_foot.lerp(last_foot, at)
        } else {
            first_foot
        };
        let size = first_sides.max_element() * (1.0 - at) + last_sides.max_element() * at;
        let farther = if first.pivot.length() > last.pivot.length() { first.pivot } else { last.pivot };
        let placement = Placement { stretch: first.stretch.lerp(last.stretch, at), pivot: farther, ..first };
        Plan {
            wide: from.latent.wide || to.latent.wide,
            ..Plan::of(skeleton, Framing { placement, goal: Goal::Standing(size, foot) })
        }
    };
    let features = Some(Resample { free: selected, strength: TIDYING * 4.0 * at * (1.0 - at) });
    Plan { features, reseeds: false, ..plan }.no_wholer_than(from.wholeness.min(to.wholeness))
}

/// The encoder's features all have one length, and a straight line between two would fall short of it.
fn between(from: &[f32], to: &[f32], at: f32) -> Vec<f32> {
    let length = |values: &[f32]| values.iter().map(|value| value * value).sum::<f32>().sqrt();
    let mixed: Vec<f32> = from.iter().zip(to).map(|(from, to)| from + (to - from) * at).collect();
    let factor = (length(from) * (1.0 - at) + length(to) * at) / length(&mixed).max(1e-6);
    mixed.into_iter().map(|value| value * factor.min(2.0)).collect()
}
