//! Compares two shapes.

use crate::{Specimen, mean};
use glam::Vec3;
use propsmith::geometry::{self, assignment};
use propsmith_kernels::cpu::{Isa, nearest_neighbours};

pub(crate) const F_DISTANCE: f32 = 0.01;
const CLOUD: usize = 2048;
/// An exact matching takes time that grows with the cube of this.
const MATCHED: usize = 256;

/// The F-score at distance 0.01, from samples of each surface to the other's triangles. 1 means the same surface.
pub fn f_score(first: &Specimen, second: &Specimen) -> f32 {
    geometry::f_score((&first.mesh, &first.points), (&second.mesh, &second.points), F_DISTANCE)
}

fn nearest(from: &[Vec3], to: &[Vec3]) -> impl Iterator<Item = (usize, usize)> + use<> {
    let mut nearest = vec![0; from.len()];
    nearest_neighbours(Isa::best(), bytemuck::cast_slice(from), bytemuck::cast_slice(to), 1, &mut nearest);
    nearest.into_iter().map(|partner| partner as usize).enumerate()
}

/// Distances between clouds of 2,048 points, each paired with the other's nearest. The two directions add up.
#[derive(Clone, Copy, Debug, Default)]
pub struct CloudDistances {
    /// The mean squared distance.
    pub chamfer: f32,
    /// The mean of 1 less the absolute cosine between the normals.
    pub normal: f32,
}

impl CloudDistances {
    /// Between two shapes.
    pub fn between(first: &Specimen, second: &Specimen) -> Self {
        let mut total = Self::default();
        for (from, to) in [(first, second), (second, first)] {
            let [ours, theirs] = [from, to].map(|shape| &shape.points[..CLOUD.min(shape.points.len())]);
            let pairs: Vec<_> = nearest(ours, theirs).collect();
            total.chamfer += mean(pairs.iter().map(|&(a, b)| ours[a].distance_squared(theirs[b])));
            total.normal += mean(pairs.iter().map(|&(a, b)| 1.0 - from.normals[a].dot(to.normals[b]).abs()));
        }
        total
    }
}

/// The mean squared distance of the cheapest one-to-one matching between 256 points of each.
pub fn earth_movers(first: &Specimen, second: &Specimen) -> f32 {
    let (from, to) = (&first.points[..MATCHED], &second.points[..MATCHED]);
    mean(
        from.iter()
            .zip(assignment(from, to).into_iter().flatten())
            .map(|(point, partner)| point.distance_squared(to[partner])),
    )
}

/// The mean distance in sRGB from the original's colour to that of the copy's nearest point, and to its own mean colour.
pub fn colour_errors(original: &Specimen, copy: &Specimen) -> [f32; 2] {
    let average = original.colours.iter().sum::<Vec3>() / original.colours.len() as f32;
    let copied = nearest(&original.points, &copy.points).map(|(a, b)| original.colours[a].distance(copy.colours[b]));
    [mean(copied), mean(original.colours.iter().map(|colour| colour.distance(average)))]
}
