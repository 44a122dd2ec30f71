//! A mesh, prepared for every measure.

use crate::share;
use glam::Vec3;
use propsmith::Result;
use propsmith::geometry::{Bounds, Scan, TriangleMesh};
use propsmith_kernels::noise::Random;

const SAMPLES: usize = 4096;
/// The cosine of 5°.
const UPRIGHT: f32 = 0.996_194_7;

/// A mesh centred on the origin with longest side 1, and samples of its visible surface in random order.
pub struct Specimen {
    pub(crate) mesh: TriangleMesh,
    pub(crate) points: Vec<Vec3>,
    pub(crate) normals: Vec<Vec3>,
    /// sRGB, from 0 to 1.
    pub(crate) colours: Vec<Vec3>,
}

impl Specimen {
    /// Samples a mesh of any size and position.
    pub fn of(mesh: &TriangleMesh) -> Result<Self> {
        let scan = Scan::of(mesh)?;
        // Each mesh gets its own samples, or two of one layout would seem closer than they are.
        let seed = mesh
            .positions
            .iter()
            .take(64)
            .fold(0_u64, |seed, point| seed.rotate_left(7) ^ u64::from(point.element_sum().to_bits()));
        let (samples, mut mesh) = (scan.visible(SAMPLES, &mut Random::new(seed, 0))?, scan.mesh().clone());
        mesh.positions.iter_mut().for_each(|position| *position /= 2.0);
        Ok(Self {
            mesh,
            points: samples.iter().map(|sample| sample.position / 2.0).collect(),
            normals: samples.iter().map(|sample| sample.normal).collect(),
            colours: samples.iter().map(|sample| (scan.colour(sample.face) + 1.0) / 2.0).collect(),
        })
    }

    /// The shape where it stood beside a reference, from the boxes that the two had before each was centred and scaled.
    pub fn within(mut self, own: Bounds, reference: Bounds) -> Self {
        let (size, shift) = (own.size().max_element(), own.centre() - reference.centre());
        for point in self.mesh.positions.iter_mut().chain(&mut self.points) {
            *point = (*point * size + shift) / reference.size().max_element();
        }
        self
    }

    /// The share of the visible area that faces within 5° of an axis. Crispness is the ratio of two sets' means.
    pub fn upright_share(&self) -> f32 {
        share(self.normals.iter().map(|normal| normal.abs().max_element() >= UPRIGHT))
    }
}
