//! Samples some of a skeleton's positions or features again.

use super::skeleton::{Skeleton, mirrored};
use crate::Result;
use crate::jobs::Worker;
use crate::network::{Recipe, Sampling, Stage, identity, resample_inputs};
use glam::Vec3;
use std::ops::Range;

/// Below this strength a third of the steps is enough.
const LIGHT: f32 = 0.4;
/// A time of zero has no noise to divide by.
const FAINTEST: f32 = 0.005;
/// Twins this close count as mirror images.
const COINCIDENT: f32 = 0.02;

/// Which points may change, and the time to noise them to: near 0 changes little, and 1 forgets them.
#[derive(Clone, Debug)]
pub struct Resample {
    pub free: Vec<bool>,
    pub strength: f32,
}

/// Whose prior to sample, and how.
#[derive(Clone, Copy)]
pub struct Prior {
    pub class: usize,
    pub seed: u64,
    pub sampling: Sampling,
}

impl Resample {
    pub fn all(skeleton: &Skeleton, strength: f32) -> Self {
        Self { free: vec![true; skeleton.len()], strength }
    }

    pub async fn apply(&self, worker: &Worker, prior: Prior, stage: Stage, skeleton: &mut Skeleton) -> Result<()> {
        if !worker.pack().classes()[prior.class].symmetric {
            return self.run(worker, prior, stage, skeleton, 0..skeleton.len()).await;
        }
        // A symmetric class is drawn a half at a time. The second copies the first wherever they are mirror images,
        // and the rest of it is drawn to suit that.
        let [right, left] = skeleton.halves();
        let follows = |(right, left): &(usize, usize)| {
            let is_alike = self.strength == 1.0
                || stage == Stage::Positions
                || skeleton.features[*right] == skeleton.features[*left];
            self.free[*right]
                && self.free[*left]
                && is_alike
                && skeleton.seen(*right).distance(skeleton.seen(*left)) < COINCIDENT
        };
        let followers: Vec<_> = right.clone().zip(left.clone()).filter(follows).collect();
        self.run(worker, prior, stage, skeleton, right.clone()).await?;
        let mut rest = self.clone();
        rest.free[right].fill(false);
        for (right, left) in followers {
            rest.free[left] = false;
            match stage {
                Stage::Positions => skeleton.points[left] = mirrored(skeleton.points[right]),
                Stage::Features => skeleton.features[left] = skeleton.features[right].clone(),
            }
        }
        // Features that could not see the first half would paint the second in other colours.
        let seen = if stage == Stage::Features { 0..skeleton.len() } else { left };
        rest.run(worker, prior, stage, skeleton, seen).await
    }

    async fn run(
        &self,
        worker: &Worker,
        prior: Prior,
        stage: Stage,
        skeleton: &mut Skeleton,
        points: Range<usize>,
    ) -> Result<()> {
        let free = &self.free[points.clone()];
        if !free.contains(&true) {
            return Ok(());
        }
        let steps = if self.strength < LIGHT { prior.sampling.steps.div_ceil(3) } else { prior.sampling.steps };
        let (control, denoiser) = (skeleton.positions(points.clone()), stage.denoiser(worker.pack()));
        let values =
            if stage == Stage::Positions { control.clone() } else { skeleton.features[points.clone()].concat() };
        let own =
            resample_inputs(denoiser, Sampling { steps, ..prior.sampling }, &values, free, self.strength.max(FAINTEST));
        let inputs = [&identity(prior.seed, prior.class), bytemuck::cast_slice(&control), &own[..]].concat();
        let recipe = Recipe::Resample { stage, halves: 2 * points.len() / skeleton.len(), steps };
        let outputs = worker.run(recipe, inputs).await?;
        for (point, row) in points.zip(outputs[0].chunks(denoiser.channels)).filter(|(point, _)| self.free[*point]) {
            match stage {
                Stage::Positions if point < skeleton.len() / 2 => skeleton.points[point] = Vec3::from_slice(row),
                Stage::Positions => skeleton.points[point] = mirrored(Vec3::from_slice(row)),
                Stage::Features => skeleton.features[point] = row.into(),
            }
        }
        worker.advance(0.15);
        Ok(())
    }
}
