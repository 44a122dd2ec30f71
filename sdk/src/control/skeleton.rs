//! A latent in the form that operations work on.

use crate::geometry::Bounds;
use crate::placement::Placement;
use crate::record::Latent;
use glam::Vec3;
use std::ops::Range;

/// Two points are twins when one lies this near the other's mirror image.
const TWIN_REACH: f32 = 0.25;

/// The control points of both halves where they really are, those of the +X half first, and their features.
#[derive(Clone, Debug)]
pub struct Skeleton {
    pub points: Vec<Vec3>,
    pub features: Vec<Vec<f32>>,
}

pub fn mirrored(point: Vec3) -> Vec3 {
    point.with_x(-point.x)
}

impl Skeleton {
    pub fn of(latent: &Latent) -> Self {
        let points: Vec<Vec3> = latent.points().collect();
        let rows = latent.features.chunks(latent.features.len() * 3 / latent.positions.len());
        Self { features: rows.cycle().take(points.len()).map(<[f32]>::to_vec).collect(), points }
    }

    /// Points that have no features yet.
    pub fn bare(points: Vec<Vec3>, channels: usize) -> Self {
        Self { features: vec![vec![0.0; channels]; points.len()], points }
    }

    pub fn len(&self) -> usize {
        self.points.len()
    }

    /// The indices of the +X half, and of the other.
    pub fn halves(&self) -> [Range<usize>; 2] {
        [0..self.len() / 2, self.len() / 2..self.len()]
    }

    pub fn twin(&self, point: usize) -> Option<usize> {
        let twin = (point + self.len() / 2) % self.len();
        (self.points[twin].distance(mirrored(self.points[point])) < TWIN_REACH).then_some(twin)
    }

    /// A point as the networks see it, mirrored onto +X.
    pub fn seen(&self, point: usize) -> Vec3 {
        if point < self.len() / 2 { self.points[point] } else { mirrored(self.points[point]) }
    }

    pub fn positions(&self, points: Range<usize>) -> Vec<f32> {
        points.flat_map(|point| self.seen(point).to_array()).collect()
    }

    /// The networks' input: positions, then features.
    pub fn words(&self, points: Range<usize>) -> Vec<u32> {
        bytemuck::cast_vec([self.positions(points.clone()), self.features[points].concat()].concat())
    }

    /// Replaces the other half with the mirror image of the +X one.
    pub fn keep_right(&mut self) {
        let [right, left] = self.halves();
        for (right, left) in right.zip(left) {
            (self.points[left], self.features[left]) = (mirrored(self.points[right]), self.features[right].clone());
        }
    }

    /// Of one half if the two are the same.
    pub fn latent(&self, wide: bool, placement: Placement) -> Latent {
        let [right, left] = self.halves();
        let is_symmetric = self.positions(right.clone()) == self.positions(left.clone())
            && self.features[right.clone()] == self.features[left];
        let (halves, points) = if is_symmetric { (1, right) } else { (2, 0..self.len()) };
        Latent {
            halves,
            positions: self.positions(points.clone()),
            features: self.features[points].concat(),
            wide,
            limits: None,
            placement,
        }
    }

    /// Centred and scaled as in training, given the bounds of its surface. The mirror plane stays.
    pub fn normalised(self, bounds: Bounds, placement: Placement) -> (Self, Placement) {
        self.shrunk(bounds, 1.0, placement)
    }

    /// Centred, and scaled so that its surface reaches `reach` from the origin.
    pub fn shrunk(mut self, bounds: Bounds, reach: f32, placement: Placement) -> (Self, Placement) {
        let centre = bounds.centre().with_x(0.0);
        let factor = reach / (bounds.max - centre).max(centre - bounds.min).max_element();
        self.points.iter_mut().for_each(|point| *point = (*point - centre) * factor);
        (self, placement.recentred(centre, factor))
    }

    /// Moves the points as if their box became another. The mirror plane stays.
    pub fn refit(&mut self, from: Bounds, to: Bounds) {
        let (before, after) = (from.centre().with_x(0.0), to.centre().with_x(0.0));
        self.points.iter_mut().for_each(|point| *point = (*point - before) * (to.size() / from.size()) + after);
    }

    /// Marks the points within `reach` of a marked one.
    pub fn around(&self, marked: &[bool], reach: f32) -> Vec<bool> {
        let is_near = |point: &Vec3| {
            self.points.iter().zip(marked).any(|(other, &marked)| marked && other.distance(*point) <= reach)
        };
        self.points.iter().map(is_near).collect()
    }
}
