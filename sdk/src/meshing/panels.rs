//! Finds the nearly flat regions of the surface and makes them flat.
//!
//! Neighbouring patches agree on a panel's direction far better than on its offset, so their blend ripples.

use super::Tangent;
use super::net::NO_NEIGHBOUR;
use glam::Vec3;

/// The cosine of the widest angle, 11°, between a region's normal and that of a quad that joins it.
const JOINS: f32 = 0.982;
/// How far a quad may lie from the region's plane, in cells.
const THICKNESS: f32 = 0.7;
/// The least mean cosine within a flat region. A strip of a round surface spreads its normals more evenly.
const FLATNESS: f32 = 0.9972;
/// The cosine of the angle, 4°, within which a panel is turned to face along an axis.
const UPRIGHT: f32 = 0.9976;
const SMALLEST: usize = 12;

pub(super) fn flatten(tangents: &mut [Tangent], neighbours: &[[u32; 4]], symmetric: bool, spacing: f32) {
    #[allow(non_snake_case)]
    let (JOINS_, THICKNESS_, FLATNESS_, RIM, RIMH) = (
        super::knob("JOINS", JOINS),
        super::knob("THICK", THICKNESS),
        super::knob("FLAT", FLATNESS),
        super::knob("RIM", 0.8),
        super::knob("RIMH", 0.6),
    );
    let mut panel_of: Vec<(usize, Tangent)> = Vec::new();
    let mut flat = vec![false; tangents.len()];
    let around =
        |quad: usize| neighbours[quad].into_iter().filter(|&other| other != NO_NEIGHBOUR).map(|other| other as usize);
    // Regions grow from the flattest quads first.
    let bend =
        |quad: usize| around(quad).map(|other| 1.0 - tangents[quad].normal.dot(tangents[other].normal)).sum::<f32>();
    let mut seeds: Vec<(u32, u32)> =
        (0..tangents.len()).map(|quad| (bend(quad).max(0.0).to_bits(), quad as u32)).collect();
    seeds.retain(|&(bend, _)| f32::from_bits(bend) < 0.002);
    seeds.sort_unstable();

    let (mut taken, mut region) = (vec![false; tangents.len()], Vec::new());
    for seed in seeds.into_iter().map(|(_, quad)| quad as usize) {
        if std::mem::replace(&mut taken[seed], true) {
            continue;
        }
        let (mut sum, mut on_seam, mut grown) = (tangents[seed], false, 0);
        region.clear();
        region.push(seed);
        while let Some(&quad) = region.get(grown) {
            grown += 1;
            on_seam |= symmetric && neighbours[quad].contains(&NO_NEIGHBOUR);
            let (centre, normal) = (sum.point / region.len() as f32, upright(sum.normal.normalize_or_zero()));
            for other in around(quad) {
                let tangent = tangents[other];
                let fits = tangent.normal.dot(normal) > JOINS_
                    && (tangent.point - centre).dot(normal).abs() < THICKNESS_ * spacing;
                if fits && !std::mem::replace(&mut taken[other], true) {
                    region.push(other);
                    sum = Tangent { point: sum.point + tangent.point, normal: sum.normal + tangent.normal };
                }
            }
        }
        // A panel that reaches the mirror plane goes on beyond it, unless it meets its image in a ridge.
        if on_seam && sum.normal.x.abs() < 0.1 * region.len() as f32 {
            sum.normal.x = 0.0;
        }
        if region.len() >= SMALLEST && sum.normal.length() >= FLATNESS_ * region.len() as f32 {
            let (centre, normal) = (sum.point / region.len() as f32, upright(sum.normal.normalize()));
            for &quad in &region {
                flat[quad] = true;
                panel_of.push((quad, Tangent { point: centre, normal }));
            }
        }
    }

    // Panels then spread over the rounded rims and dents beside them, all at one pace, until they meet in creases.
    let mut next = 0;
    while let Some(&(quad, plane)) = panel_of.get(next) {
        next += 1;
        let height = |point: Vec3| (point - plane.point).dot(plane.normal);
        for other in around(quad) {
            let Tangent { point, normal } = tangents[other];
            if !flat[other] && normal.dot(plane.normal) > RIM && height(point).abs() < RIMH * spacing {
                flat[other] = true;
                panel_of.push((other, plane));
            }
        }
        let point = tangents[quad].point;
        tangents[quad] = Tangent { point: point - plane.normal * height(point), normal: plane.normal };
    }
}

fn upright(normal: Vec3) -> Vec3 {
    let axis = normal.abs().max_position();
    if normal[axis].abs() > UPRIGHT { Vec3::AXES[axis] * normal[axis].signum() } else { normal }
}
