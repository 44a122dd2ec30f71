//! Draws a prop until it is sound and whole.

use super::limits;
use super::resample::{Prior, Resample};
use super::skeleton::Skeleton;
use crate::finishing::{Accepted, Raw};
use crate::geometry::Bounds;
use crate::jobs::Worker;
use crate::meshing::{self, Net, ONE_PIECE};
use crate::network::{Decoded, Extent, Recipe, Stage, identity};
use crate::placement::Framing;
use crate::record::Latent;
use crate::{Error, Prop, Quality, Result, Settings};
use glam::Vec3;
use propsmith_kernels::Sides;
use propsmith_kernels::noise::words;

/// A request is drawn at most this many times before the best draw is delivered, or an error.
const MAX_DRAWS: u32 = 6;
/// No network draws noise from this stream.
const REDRAW_STREAM: u32 = u32::MAX;
/// How much more noise each redraw starts from.
const REPAIR_STEP: f32 = 0.14;

/// How the points give way from the second redraw on, since no features can join pieces that lie too far apart.
pub enum Slack {
    None,
    /// Each point makes this move, a third more of it each time.
    Along(Vec<Vec3>),
    /// All are noised and denoised, more each time.
    Resampled,
}

/// How to get a latent, and what to do with its surface.
pub struct Plan {
    /// With none, everything comes from noise, in one program.
    pub skeleton: Option<Skeleton>,
    pub positions: Option<Resample>,
    pub features: Option<Resample>,
    /// The features that a redraw adds noise to, and how much more each time, where `features` does not.
    pub repair: Option<Resample>,
    pub slack: Slack,
    /// Whether a redraw takes other noise, or only more of the same, which keeps neighbouring requests alike.
    pub reseeds: bool,
    pub wide: bool,
    pub limits: Option<Bounds>,
    pub framing: Framing,
    /// The share of the area that the largest part must have, for a draw to be delivered at once.
    pub wholeness: f32,
}

struct Draw {
    number: u32,
    latent: Latent,
    patches: Sides<Vec<f32>>,
    net: Net,
    wholeness: f32,
}

pub fn derived_seed(seed: u64, draw: u32) -> u64 {
    let [low, high, ..] = words(seed, REDRAW_STREAM, draw);
    if draw == 0 { seed } else { u64::from(high) << 32 | u64::from(low) }
}

impl Plan {
    pub fn from_noise(metres: f32) -> Self {
        let framing = Framing::standing(metres);
        Self {
            skeleton: None,
            positions: None,
            features: None,
            repair: None,
            slack: Slack::None,
            reseeds: true,
            wide: false,
            limits: None,
            framing,
            wholeness: ONE_PIECE,
        }
    }

    pub fn of(skeleton: Skeleton, framing: Framing) -> Self {
        let repair = Some(Resample::all(&skeleton, REPAIR_STEP));
        Self { skeleton: Some(skeleton), repair, framing, ..Self::from_noise(1.0) }
    }

    /// The latent as it is, in however many pieces. Only if that is not sound is it nudged.
    pub fn exact(latent: &Latent) -> Self {
        let skeleton = Skeleton::of(latent);
        let repair = Some(Resample::all(&skeleton, 0.02));
        let Latent { wide, limits, placement, .. } = *latent;
        Self { repair, wide, limits, wholeness: 0.0, ..Self::of(skeleton, Framing::kept(placement)) }
    }

    /// Lets redraws touch only these features.
    pub fn repairing(self, free: Vec<bool>) -> Self {
        Self { repair: Some(Resample { free, strength: REPAIR_STEP }), ..self }
    }

    /// Asks for no more wholeness than a source had.
    pub fn no_wholer_than(self, wholeness: f32) -> Self {
        Self { wholeness: self.wholeness.min(if wholeness < ONE_PIECE { wholeness - 0.05 } else { ONE_PIECE }), ..self }
    }

    pub async fn carry_out(&self, worker: &Worker, settings: &Settings) -> Result<Prop> {
        // A preview must show the points as they are, and quickly.
        let is_preview = settings.quality == Quality::Draft && self.skeleton.is_some();
        // The most complete come first.
        let mut in_pieces: Vec<Draw> = Vec::new();
        for number in 0..MAX_DRAWS {
            match self.draw(worker, settings, number).await? {
                Some(draw) if draw.wholeness < self.wholeness && !is_preview => {
                    in_pieces.insert(in_pieces.partition_point(|other| other.wholeness >= draw.wholeness), draw);
                }
                Some(draw) => {
                    if let Some(prop) = self.deliver(worker, settings, draw).await {
                        return prop;
                    }
                }
                None => {}
            }
        }
        for draw in in_pieces {
            if let Some(prop) = self.deliver(worker, settings, draw).await {
                return prop;
            }
        }
        Err(Error::NoSoundDraw { class: settings.class.clone(), seed: settings.seed })
    }

    async fn draw(&self, worker: &Worker, settings: &Settings, number: u32) -> Result<Option<Draw>> {
        let class = worker.pack().class_index(&settings.class)?;
        let prior = Prior {
            class,
            seed: derived_seed(settings.seed, if self.reseeds { number } else { 0 }),
            sampling: settings.sampling(),
        };
        let extent = |halves| Extent { halves, quality: settings.quality, wide: self.wide };
        let (latent, mut decoded) = if let Some(skeleton) = &self.skeleton {
            let skeleton = self.sample(worker, prior, skeleton.clone(), number).await?;
            let latent = Latent { limits: self.limits, ..skeleton.latent(self.wide, self.framing.placement) };
            let (extent, inputs) = (extent(latent.halves), skeleton.words(0..latent.halves * skeleton.len() / 2));
            (latent, Decoded::take(extent, &mut worker.run(Recipe::Decode(extent), inputs).await?))
        } else {
            let extent = extent(if worker.pack().classes()[class].symmetric { 1 } else { 2 });
            let mut outputs =
                worker.run(Recipe::Generate(prior.sampling, extent), identity(prior.seed, class).into()).await?;
            let decoded = Decoded::take(extent, &mut outputs);
            let (features, positions) = (outputs.remove(1), outputs.remove(0));
            let (halves, placement) = (extent.halves, self.framing.placement);
            (Latent { halves, positions, features, wide: false, limits: None, placement }, decoded)
        };
        worker.advance(0.45);
        let extracted = meshing::extract_decoded(&mut decoded).await;
        Ok(extracted.map(|(net, wholeness)| Draw { number, latent, patches: decoded.patches, net, wholeness }))
    }

    async fn sample(&self, worker: &Worker, prior: Prior, mut skeleton: Skeleton, number: u32) -> Result<Skeleton> {
        let stronger = |Resample { free, strength }: &Resample| Resample {
            free: free.clone(),
            strength: (strength + number as f32 * REPAIR_STEP / 2.0).min(1.0),
        };
        let repair = self
            .repair
            .as_ref()
            .filter(|_| number > 0 && self.features.as_ref().is_none_or(|own| own.free.contains(&false)));
        let (lateness, mut loosening) = (number.saturating_sub(1) as f32, None);
        match &self.slack {
            Slack::Along(moves) if lateness > 0.0 => {
                skeleton.points.iter_mut().zip(moves).for_each(|(point, by)| *point += by * (lateness / 3.0).min(1.0));
            }
            Slack::Resampled if lateness > 0.0 => loosening = Some(Resample::all(&skeleton, lateness * REPAIR_STEP)),
            _ => {}
        }
        let steps = [
            (Stage::Positions, self.positions.as_ref().map(stronger)),
            (Stage::Positions, loosening),
            (Stage::Features, self.features.as_ref().map(stronger)),
            (
                Stage::Features,
                repair.map(|repair| Resample { strength: repair.strength * number as f32, ..repair.clone() }),
            ),
        ];
        for (stage, resample) in steps {
            if let Some(resample) = resample {
                resample.apply(worker, prior, stage, &mut skeleton).await?;
            }
        }
        Ok(skeleton)
    }

    /// `None` if the draw is not sound.
    async fn deliver(&self, worker: &Worker, settings: &Settings, draw: Draw) -> Option<Result<Prop>> {
        let Draw { number, latent, patches, net, wholeness } = draw;
        let mut mesh = meshing::shape(worker.cpu(), &net, &meshing::sample(worker.cpu(), &net, &patches).await).await;
        if let Some(limits) = latent.limits {
            limits::press(&mut mesh, limits);
        }
        let mut raw = Raw::standard(mesh, net.half);
        drop(net);
        raw.negligible *= match settings.quality {
            Quality::Draft => 7.0,
            Quality::Standard => 1.0,
            Quality::High => 0.6,
        };
        worker.advance(0.5);
        let accepted = Accepted::new(worker.cpu(), raw, self.framing).await?;
        worker.advance(0.7);
        let prop = accepted.into_prop(worker.pack(), settings, Some(latent)).await;
        Some(prop.map(|prop| prop.changed(|prop| (prop.record.redraws, prop.outcome.wholeness) = (number, wholeness))))
    }
}
