//! The encoder's input. The networks see one half of a shape at a time, mirrored onto +X.

use crate::geometry::control_points;
use bytemuck::{Pod, Zeroable};
use glam::Vec3;

/// A point on a surface. Colours are sRGB, mapped to -1..1.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
#[expect(missing_docs, reason = "the names say it all")]
pub struct SurfacePoint {
    pub position: Vec3,
    pub normal: Vec3,
    pub colour: Vec3,
}

impl SurfacePoint {
    /// Its image across x = 0.
    pub fn mirrored(self) -> Self {
        let mirror = Vec3::new(-1.0, 1.0, 1.0);
        Self { position: self.position * mirror, normal: self.normal * mirror, ..self }
    }
}

/// Points of a shape with longest side 2, each list in random order.
#[derive(Clone, Debug)]
pub struct Cloud {
    /// All over the surface. Thin parts have more than their share of the area.
    pub surface: Vec<SurfacePoint>,
    /// Beside creases and colour borders.
    pub edges: Vec<SurfacePoint>,
}

impl Cloud {
    /// How many surface points a whole shape has.
    pub const SURFACE: usize = 4096;
    /// How many edge points a whole shape has.
    pub const EDGES: usize = 2048;
    /// Each half reaches this far past the mirror plane, so that two halves can be blended there.
    pub const OVERLAP: f32 = 0.06;

    /// The same cloud with each point changed.
    pub fn map(&self, change: impl Fn(SurfacePoint) -> SurfacePoint) -> Self {
        let [surface, edges] = [&self.surface, &self.edges].map(|list| list.iter().copied().map(&change).collect());
        Self { surface, edges }
    }

    /// The half on +X, or with `left` the half on -X in mirror image.
    pub fn half(&self, left: bool) -> Self {
        let mut half = self.map(|point| if left { point.mirrored() } else { point });
        // A very lopsided shape may have next to nothing on one side; it then lends its nearest points.
        let mut reach: Vec<f32> = half.surface.iter().map(|point| point.position.x).collect();
        let limit = (*reach.select_nth_unstable_by(255, |a, b| b.total_cmp(a)).1).min(-Self::OVERLAP);
        half.surface.retain(|point| point.position.x >= limit);
        half.edges.retain(|point| point.position.x >= limit);
        half
    }

    /// `count` points that summarise the surface.
    pub fn control_points(&self, count: usize) -> Vec<Vec3> {
        control_points(&self.surface.iter().map(|point| point.position).collect::<Vec<_>>(), count)
    }

    /// Fills `points` from place `start` of each list on. The last `edges` of them are edge points.
    pub fn fill(&self, points: &mut [SurfacePoint], edges: usize, start: usize) {
        let (plain, sharp) = points.split_at_mut(points.len() - edges);
        for (points, list) in [(plain, &self.surface), (sharp, &self.edges)] {
            let list = if list.is_empty() { &self.surface } else { list };
            points.iter_mut().zip(list.iter().cycle().skip(start % list.len())).for_each(|(to, from)| *to = *from);
        }
    }

    /// The share of the surface that has a counterpart across the plane x = 0.
    pub fn symmetry(&self) -> f32 {
        let points: Vec<[f32; 3]> = self.surface.iter().map(|point| point.position.into()).collect();
        let mirrored: Vec<[f32; 3]> = points.iter().take(512).map(|&[x, y, z]| [-x, y, z]).collect();
        let mut nearest = vec![0; mirrored.len()];
        propsmith_kernels::cpu::nearest_neighbours(crate::Isa::best(), &mirrored, &points, 1, &mut nearest);
        let gap = |(point, at): (&[f32; 3], u32)| Vec3::from(*point).distance(points[at as usize].into());
        mirrored.iter().zip(nearest).map(gap).filter(|&gap| gap < 0.085).count() as f32 / mirrored.len() as f32
    }
}
