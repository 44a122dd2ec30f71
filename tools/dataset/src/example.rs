//! Training examples. The networks see one half of a shape at a time, mirrored onto +X.

use crate::augment::Variation;
use crate::shape::{Probe, Shape};
use glam::Vec3;
use propsmith::geometry::{Bounds, Cloud, SurfacePoint};
use propsmith_kernels::noise::Random;

/// How an example differs from its shape. Equal values give the two halves of one varied shape.
#[derive(Clone, Copy, Debug)]
pub struct Augmentation {
    /// Picks the variation.
    pub seed: u64,
    /// 1 keeps a prop plausible for its class; 0 changes nothing.
    pub strength: f32,
    /// Allows quarter turns about the vertical.
    pub turns: bool,
    /// Allows any hue.
    pub recolour: bool,
}

/// One half of a varied shape.
pub struct Half<'a> {
    shape: &'a Shape,
    variation: Variation,
    left: bool,
    cloud: Cloud,
    random: Random,
}

impl<'a> Half<'a> {
    /// The half on +X, or with `left` the half on -X in mirror image.
    pub fn new(shape: &'a Shape, augmentation: Augmentation, left: bool) -> Self {
        let Augmentation { seed, strength, turns, recolour } = augmentation;
        let (mut random, whole) = (Random::new(seed, 1), shape.cloud());
        let bounds = Bounds::of(whole.surface.iter().map(|point| point.position));
        let variation = Variation::draw(&mut random, strength, turns, recolour).normalised_for(bounds);
        Self { shape, cloud: whole.map(|point| variation.point(point)).half(left), variation, left, random }
    }

    /// Fills `points` with surface samples, of which the last `edges` lie beside edges.
    pub fn sample_surface(&mut self, points: &mut [SurfacePoint], edges: usize) {
        self.cloud.fill(points, edges, self.random.below(Cloud::SURFACE));
    }

    /// Fills `probes` with probes of this half.
    pub fn sample_probes(&mut self, probes: &mut [Probe]) {
        let (all, side) = (self.shape.probes(), self.variation.source_of_x() * if self.left { -1.0 } else { 1.0 });
        let own: Vec<&Probe> = all.iter().filter(|probe| probe.point.position.dot(side) >= -Cloud::OVERLAP).collect();
        // Even steps through probes that are sorted by place cover the half more evenly than chance would.
        let count = probes.len();
        for (step, probe) in probes.iter_mut().enumerate() {
            let chosen = own.get((step * own.len() + self.random.below(own.len().max(1))) / count);
            *probe = self.variation.probe(**chosen.unwrap_or(&&all[step % all.len()]));
            if self.left {
                probe.point = probe.point.mirrored();
            }
        }
    }

    /// The half's control points.
    pub fn control_points(&self, count: usize) -> Vec<Vec3> {
        self.cloud.control_points(count)
    }
}
