//! From a request to a prop. Each operation of SLIDE's section 5.2 becomes a [`plan::Plan`], and one loop draws them all.

mod blend;
mod combine;
mod edit;
mod encode;
mod given;
mod limits;
mod plan;
mod recognise;
mod resample;
mod skeleton;

use crate::jobs::Worker;
use crate::placement::{Framing, Goal};
use crate::record::Latent;
use crate::request::{Parent, Source};
use crate::{Prop, Request, Result, Settings, reconstruct};
use plan::Plan;
#[cfg(feature = "lowpoly")]
pub use plan::derived_seed;
use resample::Resample;

/// The request must have been checked.
pub async fn make(worker: &Worker, request: &Request) -> Result<Prop> {
    let settings = &request.settings;
    let plan = match &request.source {
        #[cfg(feature = "lowpoly")]
        Source::Lowpoly(guide) => return crate::lowpoly::make(worker, guide.as_ref(), settings).await,
        #[cfg(feature = "lowpoly")]
        Source::Stored(record, _) if record.polygons.is_some() => {
            return crate::lowpoly::reopen(worker, record, settings).await;
        }
        Source::Reconstruct(cloud, resolution) => return reconstruct::make(worker, cloud, *resolution, settings).await,
        Source::Encode(mesh) => return encode::make(worker, mesh, settings).await,
        Source::Stored(record, Some(Ok(mesh))) if record.pack != worker.pack().id() => {
            return encode::again(worker, record.latent()?, mesh, settings).await;
        }
        Source::Stored(record, _) => {
            let prop = Plan::exact(record.latent()?).carry_out(worker, settings).await?;
            return Ok(
                prop.changed(|prop| (prop.record.redraws, prop.record.fit_score) = (record.redraws, record.fit_score))
            );
        }
        Source::Seed => from_seed(worker, settings).await?,
        Source::Edit(parent, change) => edit::plan(&Origin::of(worker, parent)?, change),
        Source::Blend { from, to, at, only } => {
            blend::plan(&Origin::of(worker, from)?, &Origin::of(worker, to)?, *at, only.as_deref())
        }
        Source::Combine(parts) => {
            let parts = parts.iter().map(|(parent, part)| Ok((Origin::of(worker, parent)?, part)));
            combine::plan(&parts.collect::<Result<Vec<_>>>()?)?
        }
        Source::Vary(parent, strength) => vary(&Origin::of(worker, parent)?, *strength),
    };
    plan.carry_out(worker, settings).await
}

async fn from_seed(worker: &Worker, settings: &Settings) -> Result<Plan> {
    let plan = match &settings.points {
        Some(points) => given::plan(worker, bytemuck::cast_slice(points), settings).await?,
        None => Plan::from_noise(worker.pack().class(&settings.class)?.metres),
    };
    let Some(sides) = settings.fit else { return Ok(plan) };
    // Only a finished surface tells how far it reaches beyond its control points.
    let plain = Settings {
        sampler: settings.sampler,
        steps: settings.steps,
        seed: settings.seed,
        ..Settings::new(settings.class.clone())
    };
    let unfitted = Parent(plan.carry_out(worker, &plain).await?);
    Ok(edit::fitted(&Origin::of(worker, &unfitted)?, sides.into()))
}

/// Noise that hides less than all of a latent leads back to a prop like it (Meng et al. 2022, "SDEdit").
fn vary(origin: &Origin, strength: f32) -> Plan {
    if strength == 0.0 {
        return Plan::exact(origin.latent);
    }
    let (sides, foot) = origin.latent.placement.stance(origin.bounds);
    let (mut skeleton, placement) = origin.skeleton().normalised(origin.bounds, origin.latent.placement);
    // Halves that are drawn apart, from little that they share, would not match.
    if origin.symmetric && strength > 0.5 {
        skeleton.keep_right();
    }
    // Positions give way to far less noise than features do, and old features do not suit points that have moved far.
    let [positions, features] =
        [strength * strength * strength, (1.7 * strength).min(1.0)].map(|time| Some(Resample::all(&skeleton, time)));
    let framing = Framing { placement, goal: Goal::Standing(sides.max_element(), foot) };
    Plan { positions, features, ..Plan::of(skeleton, framing) }
}

/// A prop that an operation starts from.
struct Origin<'a> {
    latent: &'a Latent,
    /// Of its surface, in the networks' frame.
    bounds: crate::geometry::Bounds,
    wholeness: f32,
    /// Whether its class is.
    symmetric: bool,
}

impl<'a> Origin<'a> {
    fn of(worker: &Worker, Parent(prop): &'a Parent) -> Result<Self> {
        let (latent, outcome) = (prop.0.record.latent()?, &prop.0.outcome);
        let symmetric = worker.pack().class(&prop.settings().class)?.symmetric;
        Ok(Self { latent, bounds: outcome.bounds, wholeness: outcome.wholeness, symmetric })
    }

    fn skeleton(&self) -> skeleton::Skeleton {
        skeleton::Skeleton::of(self.latent)
    }

    /// Marks the listed points, and their twins where `mirror` and the class allow.
    fn selection(&self, points: &[usize], mirror: bool) -> Vec<bool> {
        let skeleton = self.skeleton();
        let mut selected = vec![false; skeleton.len()];
        for &point in points {
            selected[point] = true;
            skeleton.twin(point).filter(|_| mirror && self.symmetric).inspect(|&twin| selected[twin] = true);
        }
        selected
    }
}
