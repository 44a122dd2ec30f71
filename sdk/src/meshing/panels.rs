//! Finds the nearly flat regions of the surface and makes them flat.
//!
//! Neighbouring patches agree on a panel's direction far better than on its offset, so their blend ripples.

use super::Tangent;
use super::net::NO_NEIGHBOUR;
use glam::Vec3;

/// The cosine of the widest angle, 11°, between a region's normal and that of a quad that joins it.
const JOINS: f32 = 0.982;
/// The cosine of the angle, 4°, within which a panel is turned to face along an axis.
const UPRIGHT: f32 = 0.9976;
/// The cosine of 2.5°. A strip of a round surface has few quads that face so nearly its way.
const TRUE: f32 = 0.999;
const TRUE_SHARE: f32 = 0.45;
/// How far a quad may lie from a panel's plane, in cells.
const THICKNESS: f32 = 0.9;
/// The fewest quads in a panel. A small slanted one is more likely part of something round.
const SMALLEST_UPRIGHT: usize = 12;
const SMALLEST_SLANTED: usize = 100;
/// A panel takes this many rings of the quads around it that face within 44° of it.
const RIM_RINGS: usize = 2;
const RIM: f32 = 0.72;
/// Regions grow only from quads whose neighbours' cosines fall short of 1 by less than this in all.
const SEED_BEND: f32 = 0.002;

fn around(neighbours: &[[u32; 4]], quad: usize) -> impl Iterator<Item = usize> {
    neighbours[quad].into_iter().filter(|&other| other != NO_NEIGHBOUR).map(|other| other as usize)
}

/// Returns which quads are now part of a panel.
pub(super) fn flatten(tangents: &mut [Tangent], neighbours: &[[u32; 4]], half: bool, spacing: f32) -> Vec<bool> {
    let (mut front, mut flat) = (find(tangents, neighbours, half, spacing), vec![false; tangents.len()]);
    front.iter().for_each(|&(quad, _)| flat[quad] = true);
    // Panels spread over the rounded rims beside them, all at one pace, so that they meet in creases.
    for ring in 0..=RIM_RINGS {
        for (quad, plane) in std::mem::take(&mut front) {
            let height = |point: Vec3| (point - plane.point).dot(plane.normal);
            for other in around(neighbours, quad).filter(|_| ring < RIM_RINGS) {
                let Tangent { point, normal } = tangents[other];
                if !flat[other] && normal.dot(plane.normal) > RIM && height(point).abs() < THICKNESS * spacing {
                    flat[other] = true;
                    front.push((other, plane));
                }
            }
            let point = tangents[quad].point;
            tangents[quad] = Tangent { point: point - plane.normal * height(point), normal: plane.normal };
        }
    }
    flat
}

/// Each quad of each panel, with the panel's plane. Regions grow from the flattest quads first.
fn find(tangents: &[Tangent], neighbours: &[[u32; 4]], half: bool, spacing: f32) -> Vec<(usize, Tangent)> {
    let bend = |quad: usize| {
        around(neighbours, quad).map(|other| 1.0 - tangents[quad].normal.dot(tangents[other].normal)).sum::<f32>()
    };
    let bends =
        (0..tangents.len()).map(|quad| (bend(quad).max(0.0), quad as u32)).filter(|&(bend, _)| bend < SEED_BEND);
    let mut seeds: Vec<(u32, u32)> = bends.map(|(bend, quad)| (bend.to_bits(), quad)).collect();
    seeds.sort_unstable();

    let (mut taken, mut region, mut panels) = (vec![false; tangents.len()], Vec::new(), Vec::new());
    for seed in seeds.into_iter().map(|(_, quad)| quad as usize) {
        if std::mem::replace(&mut taken[seed], true) {
            continue;
        }
        let (mut sum, mut on_seam, mut grown) = (tangents[seed], false, 0);
        let plane =
            |sum: Tangent, quads: usize| Tangent { point: sum.point / quads as f32, normal: upright(sum.normal) };
        region.clear();
        region.push(seed);
        while let Some(&quad) = region.get(grown) {
            grown += 1;
            on_seam |= half && neighbours[quad].contains(&NO_NEIGHBOUR);
            let plane = plane(sum, region.len());
            for other in around(neighbours, quad) {
                let Tangent { point, normal } = tangents[other];
                let fits = normal.dot(plane.normal) > JOINS
                    && (point - plane.point).dot(plane.normal).abs() < THICKNESS * spacing;
                if fits && !std::mem::replace(&mut taken[other], true) {
                    region.push(other);
                    sum = Tangent { point: sum.point + point, normal: sum.normal + normal };
                }
            }
        }
        // A panel that reaches the mirror plane goes on beyond it, unless it meets its image in a ridge.
        if on_seam && sum.normal.x.abs() < 0.1 * region.len() as f32 {
            sum.normal.x = 0.0;
        }
        let plane = plane(sum, region.len());
        let facing = region.iter().filter(|&&quad| tangents[quad].normal.dot(plane.normal) > TRUE).count();
        let fewest = if plane.normal.abs().max_element() == 1.0 { SMALLEST_UPRIGHT } else { SMALLEST_SLANTED };
        if region.len() >= fewest && facing as f32 >= TRUE_SHARE * region.len() as f32 {
            panels.extend(region.iter().map(|&quad| (quad, plane)));
        }
    }
    panels
}

fn upright(direction: Vec3) -> Vec3 {
    let (normal, axis) = (direction.normalize_or_zero(), direction.abs().max_position());
    if normal[axis].abs() > UPRIGHT { Vec3::AXES[axis] * normal[axis].signum() } else { normal }
}
