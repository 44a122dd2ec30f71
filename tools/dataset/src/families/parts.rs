//! The closed solids that the families are assembled from.

use crate::lowpoly::solids::{self, simplified};
use glam::{Vec3, vec3};
use propsmith::geometry::{Colour, TriangleMesh};
use propsmith::lowpoly::PolygonMesh;
use std::f32::consts::{PI, TAU};

/// Sides of a part that should look round.
pub const ROUND: usize = 24;

#[derive(Default)]
pub struct Parts {
    pub mesh: TriangleMesh,
    /// In the low-poly form, the sides of a round part.
    pub coarse: Option<usize>,
    /// The low-poly form.
    pub solids: Vec<PolygonMesh>,
}

impl Parts {
    /// How far a coat of paint stands out. On the lattice it takes two steps.
    pub fn coat(&self) -> f32 {
        if self.coarse.is_some() { 0.01 } else { 0.003 }
    }

    /// Joins convex rings of equally many points in order, and caps both ends.
    pub fn loft(&mut self, rings: &[Vec<Vec3>], colour: Colour) {
        if self.coarse.is_some() {
            return self.solids.push(solids::loft(rings, colour));
        }
        let (first, sides) = (self.mesh.positions.len() as u32, rings[0].len() as u32);
        let at = |ring: u32, side: u32| first + ring * sides + side % sides;
        let last = rings.len() as u32 - 1;
        self.mesh.positions.extend(rings.iter().flatten());
        for (ring, side) in (0..last).flat_map(|ring| (0..sides).map(move |side| (ring, side))) {
            self.mesh.triangles.push([at(ring, side), at(ring, side + 1), at(ring + 1, side + 1)]);
            self.mesh.triangles.push([at(ring, side), at(ring + 1, side + 1), at(ring + 1, side)]);
        }
        for side in 1..sides - 1 {
            self.mesh.triangles.push([at(0, 0), at(0, side + 1), at(0, side)]);
            self.mesh.triangles.push([at(last, 0), at(last, side), at(last, side + 1)]);
        }
        self.mesh.colours.resize(self.mesh.triangles.len(), colour);
    }

    /// The convex hull of some points.
    pub fn hull(&mut self, points: &[Vec3], colour: Colour) {
        let hull = solids::hull(points, points.len(), colour);
        if self.coarse.is_some() {
            return self.solids.extend(hull);
        }
        let (first, hull) = (self.mesh.positions.len() as u32, hull.unwrap_or_default().triangulated());
        self.mesh.positions.extend(hull.positions);
        self.mesh.triangles.extend(hull.triangles.iter().map(|corners| corners.map(|corner| first + corner)));
        self.mesh.colours.extend(hull.colours);
    }

    /// A box between two opposite corners.
    pub fn block(&mut self, from: [f32; 3], to: [f32; 3], colour: Colour) {
        let level = |y| rectangle(y, [from[0], to[0]], [from[2], to[2]]);
        self.loft(&[level(from[1]), level(to[1])], colour);
    }

    /// A box whose edges are rounded to `radius`.
    pub fn cushion(&mut self, from: [f32; 3], to: [f32; 3], radius: f32, colour: Colour) {
        let (centre, half) =
            ((Vec3::from(from) + Vec3::from(to)) / 2.0, (Vec3::from(to) - Vec3::from(from)).abs() / 2.0);
        let radius = radius.min(half.min_element());
        if self.coarse.is_some() {
            let (low, high) = (centre - half, centre + half);
            let level = |y, inset: f32| rectangle(y, [low.x + inset, high.x - inset], [low.z + inset, high.z - inset]);
            let bevelled = [level(low.y, 0.0), level(high.y - radius, 0.0), level(high.y, radius * 0.8)];
            return if radius < 0.04 { self.block(from, to, colour) } else { self.loft(&bevelled, colour) };
        }
        // Each quarter turn has four points, its ends included, so that the flat sides stay flat.
        let angle = |step: usize| (step - step / 4) as f32 * PI / 6.0;
        let ring = |level: usize| {
            let (across, up) = (angle(level).sin(), -angle(level).cos());
            let point = |step: usize| {
                let corner =
                    vec3([1.0, -1.0, -1.0, 1.0][step / 4], [-1.0, 1.0][level / 4], [1.0, 1.0, -1.0, -1.0][step / 4]);
                centre
                    + corner * (half - radius)
                    + vec3(across * angle(step).cos(), up, across * angle(step).sin()) * radius
            };
            (0..16).map(point).collect()
        };
        self.loft(&(0..8).map(ring).collect::<Vec<_>>(), colour);
    }

    /// Revolves `(distance along the axis, radius)` pairs. The radius is measured to the middle of a side.
    pub fn revolve(&mut self, origin: Vec3, axis: Vec3, profile: &[(f32, f32)], sides: usize, colour: Colour) {
        let (profile, sides) = match self.coarse {
            Some(round) => {
                let widest = profile.iter().map(|&(_, radius)| radius).fold(0.0, f32::max);
                let points: Vec<[f32; 2]> = profile.iter().map(|&pair| pair.into()).collect();
                let kept = simplified(&points, (0.11 * widest).clamp(0.01, 0.03)).into_iter().map(Into::into);
                (kept.collect(), sides.min(if widest < 0.05 { 4 } else { round }))
            }
            None => (profile.to_vec(), sides),
        };
        let across = Vec3::X.reject_from(axis).try_normalize().unwrap_or(Vec3::Y);
        let ring = |&(along, radius): &(f32, f32)| {
            let point = |side: usize| {
                let (sin, cos) = ((side as f32 + 0.5) * TAU / sides as f32).sin_cos();
                origin + axis * along + (across * cos + axis.cross(across) * sin) * radius / (PI / sides as f32).cos()
            };
            (0..sides).map(point).collect()
        };
        self.loft(&profile.iter().map(ring).collect::<Vec<_>>(), colour);
    }

    /// Revolves `(height, radius)` pairs about the Y axis.
    pub fn lathe(&mut self, profile: &[(f32, f32)], sides: usize, colour: Colour) {
        self.revolve(Vec3::ZERO, Vec3::Y, profile, sides, colour);
    }

    /// A bar between two points, with a radius at each.
    pub fn bar(&mut self, from: Vec3, to: Vec3, radii: [f32; 2], sides: usize, colour: Colour) {
        let (axis, length) = (to - from).normalize_and_length();
        self.revolve(from, axis, &[(0.0, radii[0]), (length, radii[1])], sides, colour);
    }

    /// A bent bar along a path that lies in one plane, with a radius at each end.
    pub fn tube(&mut self, path: &[Vec3], radii: [f32; 2], colour: Colour) {
        let (last, sides) = (path.len() - 1, if self.coarse.is_some() { 4 } else { 8 });
        let across = (path[1] - path[0]).cross(path[2] - path[1]).normalize_or(Vec3::X);
        let ring = |at: usize| {
            let step = |from: usize| (path[from + 1] - path[from]).normalize();
            let (before, after) = (step(at.saturating_sub(1)), step(at.min(last - 1)));
            let along = (before + after).normalize();
            // A mitre keeps the thickness through a bend.
            let within = along.cross(across) / along.dot(before);
            let radius = radii[0] + (radii[1] - radii[0]) * at as f32 / last as f32;
            let point = |side: usize| {
                let (sin, cos) = ((side as f32 + 0.5) * TAU / sides as f32).sin_cos();
                path[at] + (across * cos + within * sin) * radius / (PI / sides as f32).cos()
            };
            (0..sides).map(point).collect()
        };
        self.loft(&(0..=last).map(ring).collect::<Vec<_>>(), colour);
    }

    /// A convex side view of `(y, z)` pairs, drawn out between two values of x.
    pub fn extrude(&mut self, outline: &[(f32, f32)], xs: [f32; 2], colour: Colour) {
        self.loft(&xs.map(|x| outline.iter().map(|&(y, z)| vec3(x, y, z)).collect()), colour);
    }

    /// A sphere with a radius for each axis.
    pub fn ellipsoid(&mut self, centre: Vec3, radii: Vec3, sides: usize, colour: Colour) {
        let levels = if self.coarse.is_some() { 4 } else { sides / 2 };
        let profile = (0..=levels).map(|level| (level as f32 * PI / levels as f32).sin_cos()).map(|(r, y)| (-y, r));
        self.moved(|point| centre + point * radii, |parts| parts.lathe(&profile.collect::<Vec<_>>(), sides, colour));
    }

    /// Builds parts, then moves their vertices.
    pub fn moved(&mut self, transform: impl Fn(Vec3) -> Vec3, build: impl FnOnce(&mut Self)) {
        let (first, first_solid) = (self.mesh.positions.len(), self.solids.len());
        build(self);
        let corners = self.solids[first_solid..].iter_mut().flat_map(|solid| &mut solid.positions);
        for position in self.mesh.positions[first..].iter_mut().chain(corners) {
            *position = transform(*position);
        }
    }

    /// Builds parts that lean backwards by `slope`, about the height `hinge`.
    pub fn leaning(&mut self, slope: f32, hinge: f32, build: impl FnOnce(&mut Self)) {
        self.moved(|point| point.with_z(point.z - slope * (point.y - hinge)), build);
    }

    /// Builds parts and their mirror images across x = 0.
    pub fn mirrored(&mut self, build: impl Fn(&mut Self)) {
        build(self);
        self.moved(|point| point.with_x(-point.x), build);
    }

    /// Builds parts in all four quarters around the Y axis, by mirroring.
    pub fn at_corners(&mut self, build: impl Fn(&mut Self)) {
        self.mirrored(&build);
        self.moved(|point| point.with_z(-point.z), |parts| parts.mirrored(&build));
    }

    /// Builds `count` copies turned evenly about the Y axis.
    pub fn around(&mut self, count: usize, build: impl Fn(&mut Self)) {
        for copy in 0..count {
            let turn = glam::Quat::from_rotation_y(copy as f32 * TAU / count as f32);
            self.moved(|point| turn * point, &build);
        }
    }
}

/// A level rectangle, as a ring for [`Parts::loft`].
pub fn rectangle(y: f32, x: [f32; 2], z: [f32; 2]) -> Vec<Vec3> {
    vec![vec3(x[0], y, z[0]), vec3(x[0], y, z[1]), vec3(x[1], y, z[1]), vec3(x[1], y, z[0])]
}
