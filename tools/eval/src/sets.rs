//! Compares two sets of shapes (Achlioptas et al. 2018; Yang et al. 2019).

use crate::{mean, share};
use rayon::prelude::*;
use serde::Serialize;

/// The distance between each two of some shapes, which go by their indices.
pub struct Distances<T = f32>(Vec<Vec<T>>);

/// How a generated set stands to a reference set of the same size.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct SetScores {
    /// 1-NNA: the share of all shapes whose nearest other is in their own set. 0.5 is ideal; far less suggests copying.
    pub nna: f32,
    /// MMD: the mean distance from a reference shape to the nearest generated one.
    pub mmd: f32,
    /// COV: the share of reference shapes that are the nearest to some generated one.
    pub coverage: f32,
}

impl<T: Send> Distances<T> {
    /// Measures each pair once.
    pub fn among<S: Sync>(shapes: &[S], distance: impl Fn(&S, &S) -> T + Sync) -> Self {
        let row = |(index, shape)| shapes[..index].iter().map(|other| distance(shape, other)).collect();
        Self(shapes.par_iter().enumerate().with_max_len(1).map(row).collect())
    }

    /// One of several distances that were measured together.
    pub fn map(&self, pick: impl Fn(&T) -> f32) -> Distances {
        Distances(self.0.iter().map(|row| row.iter().map(&pick).collect()).collect())
    }
}

impl Distances {
    fn between(&self, a: usize, b: usize) -> f32 {
        self.0[a.max(b)][a.min(b)]
    }

    /// How far the nearest of `among` is, other than the shape itself.
    fn nearest(&self, shape: usize, among: &[usize]) -> f32 {
        among.iter().filter(|&&other| other != shape).map(|&other| self.between(shape, other)).fold(f32::NAN, f32::min)
    }

    /// Scores one set against another.
    pub fn scores(&self, generated: &[usize], reference: &[usize]) -> SetScores {
        let stays =
            |own: &[usize], other: &[usize], shape: usize| self.nearest(shape, own) < self.nearest(shape, other);
        let staying = [(generated, reference), (reference, generated)]
            .map(|(own, other)| own.iter().map(move |&shape| stays(own, other, shape)));
        let rows: Vec<Vec<f32>> =
            generated.iter().map(|&a| reference.iter().map(|&b| self.between(a, b)).collect()).collect();
        let (mmd, coverage) = mmd_and_coverage(&rows);
        SetScores { nna: share(staying.into_iter().flatten()), mmd, coverage }
    }

    /// The mean distance from a shape to its nearest sibling. Variety is the ratio of two equally large sets'.
    pub fn spread(&self, set: &[usize]) -> f32 {
        mean(set.iter().map(|&shape| self.nearest(shape, set)))
    }
}

/// From each generated shape's distances to all reference shapes.
pub fn mmd_and_coverage(rows: &[Vec<f32>]) -> (f32, f32) {
    let references = 0..rows.first().map_or(0, Vec::len);
    let covered: Vec<_> =
        rows.iter().map(|row| references.clone().min_by(|&a, &b| row[a].total_cmp(&row[b]))).collect();
    let nearest = references.clone().map(|reference| rows.iter().map(|row| row[reference]).fold(f32::NAN, f32::min));
    (mean(nearest), share(references.map(|reference| covered.contains(&Some(reference)))))
}
