//! Moves and stretches control points.

use super::plan::{Plan, Slack};
use super::resample::Resample;
use super::skeleton::{Skeleton, mirrored};
use super::{Origin, limits};
use crate::geometry::Bounds;
use crate::network::Extent;
use crate::placement::{Framing, Goal, Placement};
use crate::{Edit, Regenerate};
use glam::Vec3;

/// A control point's piece of surface seldom reaches farther from it.
const PIECE_REACH: f32 = 0.3;
/// A redraw may also touch the features this near a moved point.
const REPAIR_REACH: f32 = 0.35;
/// If that does not mend the prop, the points this near are pulled along.
const PULL_REACH: f32 = 0.68;
/// The noise that moved features are drawn again from. From more, the prior undoes most of the move.
const REGENERATION: f32 = 0.3;

pub fn plan(origin: &Origin, edit: &Edit) -> Plan {
    let (before, placement) = (origin.skeleton(), origin.latent.placement);
    let factors =
        edit.stretch.map(|factors| placement.up.upright(factors.into()).abs()).filter(|&factors| factors != Vec3::ONE);
    let mut skeleton = before.clone();
    shift(origin, edit, &mut skeleton);
    if let (Some(factors), Some(points)) = (factors, &edit.selection) {
        spread(origin, points, !edit.lopsided, factors, &mut skeleton);
    }
    let mut moved: Vec<bool> =
        skeleton.points.iter().zip(&before.points).map(|(after, before)| after != before).collect();
    let (bounds, repair) = (bounds_after(origin.bounds, &before, &skeleton), skeleton.around(&moved, REPAIR_REACH));
    let mut plan = match factors.filter(|_| edit.selection.is_none()) {
        Some(factors) => {
            moved.fill(true);
            let (sides, foot) = placement.stance(bounds);
            into_box(skeleton, bounds, placement, sides * factors, foot)
        }
        None if edit.regenerate == Regenerate::All => {
            let (skeleton, placement) = skeleton.normalised(bounds, placement);
            Plan::of(skeleton, Framing { placement, goal: Goal::Grounded })
        }
        None if !moved.contains(&true) => return Plan::exact(origin.latent),
        None => {
            let limits = origin.latent.limits.map(|limits| limits::eased(limits, &before, &skeleton));
            let plan = Plan { slack: pull(&before, &skeleton), ..in_place(origin, skeleton, bounds).repairing(repair) };
            Plan { limits: limits.filter(|_| plan.framing.placement == placement), ..plan }
        }
    };
    plan.features = match edit.regenerate {
        Regenerate::None => None,
        Regenerate::Moved => Some(Resample { free: moved, strength: REGENERATION }),
        Regenerate::All => Some(Resample::all(&before, 1.0)),
    };
    plan.no_wholer_than(origin.wholeness)
}

/// Each point that stayed follows the nearest that moved: the nearer, the more.
fn pull(before: &Skeleton, after: &Skeleton) -> Slack {
    let pairs = || before.points.iter().zip(&after.points);
    // A gentle start, since the nearest point of a thin leg may be half of the reach away.
    let share = |distance: f32| (1.0 - distance / PULL_REACH * (distance / PULL_REACH).sqrt()).max(0.0);
    let follow = |(point, placed): (&Vec3, &Vec3)| {
        let moves = pairs().filter(|(from, to)| from != to).map(|(from, to)| (from.distance(*point), to - from));
        let nearest = moves.min_by(|a, b| a.0.total_cmp(&b.0)).filter(|_| point == placed);
        nearest.map_or(Vec3::ZERO, |(distance, by)| by * share(distance))
    };
    Slack::Along(pairs().map(follow).collect())
}

/// A new prop redrawn for a box, the more freely the more its proportions change.
pub fn fitted(origin: &Origin, sides: Vec3) -> Plan {
    let factors = sides / origin.bounds.size();
    let strength = (0.4 * libm::logf(factors.max_element() / factors.min_element())).min(0.45);
    let features = Some(Resample::all(&origin.skeleton(), strength));
    Plan { features, ..into_box(origin.skeleton(), origin.bounds, Placement::default(), sides, Vec3::ZERO) }
}

/// The points take the new proportions, so legs and boards keep their thickness. A last stretch makes the fit exact.
fn into_box(mut skeleton: Skeleton, bounds: Bounds, placement: Placement, sides: Vec3, foot: Vec3) -> Plan {
    let reach = sides / sides.max_element();
    skeleton.refit(bounds, Bounds { min: -reach, max: reach });
    // Margins do not shrink with the points, so the surface may overshoot the usual grid.
    Plan { wide: true, ..Plan::of(skeleton, Framing { placement, goal: Goal::Fitted(sides, foot) }) }
}

/// Keeps the frame and the grid's nodes if at all possible, so that what did not move comes out the same.
pub fn in_place(origin: &Origin, skeleton: Skeleton, bounds: Bounds) -> Plan {
    let reach = |bounds: Bounds| bounds.max.max(-bounds.min).max_element();
    let (placement, wide) = (origin.latent.placement, origin.latent.wide);
    let outgrows = |room: f32| reach(bounds) > room.max(reach(origin.bounds));
    let (skeleton, placement) = if outgrows(Extent::ROOM[1]) {
        skeleton.shrunk(bounds, Extent::ROOM[1], placement)
    } else {
        (skeleton, placement)
    };
    Plan { wide: wide || outgrows(Extent::ROOM[0]), ..Plan::of(skeleton, Framing::kept(placement)) }
}

/// An estimate of the surface's bounds once its points have moved.
pub fn bounds_after(bounds: Bounds, before: &Skeleton, after: &Skeleton) -> Bounds {
    let corners = before.points.iter().zip(&after.points).flat_map(|(&before, &after)| {
        [before - PIECE_REACH, before + PIECE_REACH]
            .map(|corner| corner.clamp(bounds.min, bounds.max) + (after - before))
    });
    Bounds::of(corners)
}

fn shift(origin: &Origin, edit: &Edit, skeleton: &mut Skeleton) {
    let before = skeleton.clone();
    let is_free =
        |twin: &usize| !edit.lopsided && origin.symmetric && edit.shifts.iter().all(|(point, _)| point != twin);
    for &(point, by) in &edit.shifts {
        let by = origin.latent.placement.inwards_vector(by.into());
        skeleton.points[point] += by;
        if let Some(twin) = before.twin(point).filter(is_free) {
            skeleton.points[twin] += mirrored(by);
        }
    }
}

fn spread(origin: &Origin, points: &[usize], mirror: bool, factors: Vec3, skeleton: &mut Skeleton) {
    let (listed, with_twins) = (origin.selection(points, false), origin.selection(points, mirror));
    let centre = Bounds::of(points.iter().map(|&point| skeleton.points[point])).centre();
    // A selection on both sides widens as one; on one side, its image does the same on the other.
    let is_two_sided = skeleton.halves().into_iter().all(|half| listed[half].contains(&true));
    let centre = if is_two_sided && mirror && origin.symmetric { centre.with_x(0.0) } else { centre };
    for (point, position) in skeleton.points.iter_mut().enumerate().filter(|(point, _)| with_twins[*point]) {
        let centre = if listed[point] { centre } else { mirrored(centre) };
        *position += (*position - centre) * (factors - 1.0);
    }
}
