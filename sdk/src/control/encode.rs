//! Turns a mesh into a latent, and judges how much of it survived.

use super::given::{in_slots, pin};
use super::limits;
use super::plan::Plan;
use super::recognise::guess_class;
use super::skeleton::{Skeleton, mirrored};
use crate::geometry::{Cloud, Scan, SurfacePoint, TriangleMesh, by_area, f_score};
use crate::jobs::{Worker, pause};
use crate::network::Recipe;
use crate::record::Latent;
use crate::{Error, Prop, Result, Settings, SourceMesh};
use bytemuck::Zeroable;
use glam::Vec3;
use propsmith_kernels::noise::Random;

/// The fit score is an F-score at this distance, on a shape of size 2, from this many samples of each surface.
const FIT_DISTANCE: f32 = 0.04;
const FIT_SAMPLES: usize = 2000;
/// A mesh with this share of its surface mirrored is encoded as one half.
const SYMMETRIC: f32 = 0.995;
/// No given point may lie farther outside the mesh's box, in half lengths.
const STRAY: f32 = 0.25;
/// Features gain this share of what a round trip takes from them. More than a half adds blotches.
const CORRECTION: f32 = 0.4;

pub async fn make(worker: &Worker, mesh: &SourceMesh, settings: &Settings) -> Result<Prop> {
    let points = settings.points.as_deref().map(bytemuck::cast_slice);
    encode(worker, mesh, points, None, settings).await
}

/// Encodes a prop of another pack at its own control points, or at new ones if this pack has fewer.
pub async fn again(worker: &Worker, latent: &Latent, mesh: &SourceMesh, settings: &Settings) -> Result<Prop> {
    let offset = (latent.placement.origin - glam::DVec3::from(mesh.origin())).as_vec3();
    let points: Vec<Vec3> = latent.points().map(|point| latent.placement.outwards(point) + offset).collect();
    let points = Some(&points[..]).filter(|points| points.len() <= 2 * worker.pack().networks().control_points);
    let class = worker.pack().class(&settings.class).map_or(String::new(), |class| class.name.clone());
    let settings =
        Settings { class, quality: settings.quality, size: settings.size, lowest_fit: 0.0, ..settings.inherited() };
    let prop =
        encode(worker, &mesh.clone().up(latent.placement.up), points, Some(latent.halves == 1), &settings).await?;
    Ok(prop.changed(|prop| prop.outcome.reencoded = true))
}

/// A stored prop says whether it is `symmetric`, and its points are trusted.
async fn encode(
    worker: &Worker,
    mesh: &SourceMesh,
    given: Option<&[Vec3]>,
    symmetric: Option<bool>,
    settings: &Settings,
) -> Result<Prop> {
    let (placement, networks) = (mesh.geometry.0.placement(mesh.up), worker.pack().networks());
    let mut upright = mesh.surface().clone();
    upright.positions.iter_mut().for_each(|position| *position = placement.inwards(*position));
    let (scan, mut random) = (Scan::of_in_steps(upright).await?, Random::new(0, 0));
    worker.advance(0.2);
    let survey = scan.survey_in_steps(&mut random).await?;
    pause().await;
    let cloud = scan.cloud(&survey, &mut random);
    pause().await;
    let is_symmetric = symmetric.unwrap_or_else(|| is_mirror_image(&scan, &survey.surface));

    let [right, left] = [false, !is_symmetric].map(|left| cloud.half(left).control_points(networks.control_points));
    let points = right.into_iter().chain(left.into_iter().map(mirrored)).collect();
    let mut skeleton = Skeleton::bare(points, networks.feature_denoiser.channels);
    if let Some(given) = given {
        let (given, bounds): (Vec<Vec3>, _) =
            (given.iter().map(|&point| placement.inwards(point)).collect(), scan.mesh().bounds());
        let strays = |point: &Vec3| symmetric.is_none() && point.clamp(bounds.min, bounds.max).distance(*point) > STRAY;
        if let Some(stray) = given.iter().position(strays) {
            return Err(Error::InvalidOption(format!(
                "point {stray} lies outside the mesh; points are in the mesh's own frame"
            )));
        }
        if given.len() == skeleton.len() {
            skeleton.points = if symmetric.is_some() { given } else { in_slots(given) };
        } else {
            pin(&mut skeleton, &given, is_symmetric)?;
        }
    }
    let [right, left] = skeleton.halves();
    let is_symmetric =
        is_symmetric && right.zip(left).all(|(right, left)| skeleton.seen(right).distance(skeleton.seen(left)) < 0.01);
    let mut skeleton = read(worker, &cloud, skeleton, is_symmetric).await?;

    let mut settings = settings.clone();
    if settings.class.is_empty() {
        settings.class = guess_class(worker, &skeleton).await?;
    }
    // The caller's options must not shape the latent.
    let plain = Settings::new(settings.class.clone());
    if let Ok(trial) = Plan::exact(&skeleton.latent(false, placement)).carry_out(worker, &plain).await {
        let cloud = cloud_in_place(inner_surface(&trial)?, &mut random).await?;
        let again = read(worker, &cloud, skeleton.clone(), is_symmetric).await?;
        for (feature, again) in skeleton.features.iter_mut().flatten().zip(again.features.iter().flatten()) {
            *feature += CORRECTION * (*feature - again);
        }
    }

    let latent = Latent { limits: Some(limits::around(scan.mesh())), ..skeleton.latent(false, placement) };
    let prop = match Plan::exact(&latent).carry_out(worker, &settings).await {
        Err(Error::NoSoundDraw { .. }) => return Err(Error::PoorFit { score: 0.0, lowest: settings.lowest_fit }),
        result => result?,
    };
    let surface = inner_surface(&prop)?;
    let ours: Vec<Vec3> = by_area(&surface, FIT_SAMPLES, &mut random).map(|(_, point)| point).collect();
    let theirs: Vec<Vec3> = survey.surface.iter().take(FIT_SAMPLES).map(|sample| sample.position).collect();
    pause().await;
    match f_score((&surface, &ours), (scan.mesh(), &theirs), FIT_DISTANCE) {
        score if score < settings.lowest_fit => Err(Error::PoorFit { score, lowest: settings.lowest_fit }),
        score => Ok(prop.changed(|prop| prop.record.fit_score = Some(score))),
    }
}

fn is_mirror_image(scan: &Scan, samples: &[crate::geometry::Sample]) -> bool {
    let images: Vec<Vec3> = samples.iter().take(FIT_SAMPLES).map(|sample| mirrored(sample.position)).collect();
    crate::geometry::share_near(&images, scan.mesh(), 0.015) >= SYMMETRIC
}

/// In the networks' frame.
fn inner_surface(prop: &Prop) -> Result<TriangleMesh> {
    let (mut surface, placement) = (prop.model().surface(0), prop.0.record.latent()?.placement);
    surface.positions.iter_mut().for_each(|position| *position = placement.inwards(*position));
    Ok(surface)
}

/// A scan centres and scales its mesh, which this undoes.
async fn cloud_in_place(mesh: TriangleMesh, random: &mut Random) -> Result<Cloud> {
    let (bounds, scan) = (mesh.bounds(), Scan::of_in_steps(mesh).await?);
    let survey = scan.survey_in_steps(random).await?;
    pause().await;
    let place = |position: Vec3| position * bounds.size().max_element() / 2.0 + bounds.centre();
    Ok(scan.cloud(&survey, random).map(|point| SurfacePoint { position: place(point.position), ..point }))
}

/// The skeleton, with the features that the encoder reads from a cloud at its points.
async fn read(worker: &Worker, cloud: &Cloud, mut skeleton: Skeleton, is_symmetric: bool) -> Result<Skeleton> {
    let channels = worker.pack().networks().feature_denoiser.channels;
    for (left, points) in [false, true].into_iter().zip(skeleton.halves()).take(if is_symmetric { 1 } else { 2 }) {
        let features = features(worker, &cloud.half(left), &skeleton.positions(points.clone())).await?;
        points.zip(features.chunks(channels)).for_each(|(point, row)| skeleton.features[point] = row.into());
    }
    if is_symmetric {
        skeleton.keep_right();
    }
    Ok(skeleton)
}

async fn features(worker: &Worker, half: &Cloud, control: &[f32]) -> Result<Vec<f32>> {
    let networks = worker.pack().networks();
    let mut points = vec![SurfacePoint::zeroed(); networks.cloud_points];
    half.fill(&mut points, networks.edge_points, 0);
    let positions = points.iter().flat_map(|point| point.position.to_array());
    let others = points.iter().flat_map(|point| [point.normal, point.colour]).flat_map(|vector| vector.to_array());
    let inputs = positions.chain(others).chain(control.iter().copied()).map(f32::to_bits).collect();
    Ok(worker.run(Recipe::Encode, inputs).await?.swap_remove(0))
}
