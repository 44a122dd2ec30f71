//! A surface from a point cloud, by spectral Poisson reconstruction. No network takes part.

mod level;
mod normals;
mod samples;

use crate::finishing::{Accepted, Raw};
use crate::geometry::PointIndex;
use crate::input::invalid;
use crate::jobs::{Worker, pause};
use crate::network::Recipe;
use crate::placement::Framing;
use crate::{PointCloud, Prop, Result, Settings, meshing};
use propsmith_kernels::Grid;
use propsmith_kernels::cpu::SurfaceSample;
use samples::Samples;

/// The grid is periodic, so it leaves room around a cloud of size 2.
const REACH: f32 = 1.2;
/// A part with a smaller share of the area is noise.
const CRUMB: f32 = 0.002;
/// No sample stands for more than this many times the mean area, so that a stray one does little harm.
const HEAVIEST: f32 = 8.0;

pub async fn make(worker: &Worker, cloud: &PointCloud, resolution: usize, settings: &Settings) -> Result<Prop> {
    let (placement, spacing) = (cloud.geometry.0.placement(cloud.up), 2.0 * REACH / resolution as f32);
    let grid = Grid { origin: [spacing / 2.0 - REACH; 3], spacing, size: [resolution; 3] };
    let mut samples = Samples::thinned(&cloud.geometry.0, placement, spacing).await;
    if samples.positions.len() < PointCloud::FEWEST {
        return Err(invalid("nearly all of the cloud's points lie in a few places; remove its far outliers"));
    }
    let index = PointIndex::new(&samples.positions);
    let neighbours = samples.neighbours(worker, &index).await;
    if samples.normals.is_empty() {
        samples.normals = normals::estimate(&samples.positions, &neighbours).await;
    }
    worker.advance(0.25);

    let areas = samples.areas(&neighbours);
    drop(neighbours);
    let mean_area = areas.iter().sum::<f32>() / areas.len() as f32;
    let weights: Vec<f32> = areas.iter().map(|area| (area / mean_area).min(HEAVIEST)).collect();
    let gap = mean_area.sqrt() / spacing;
    // The filter is sigma / π cells wide, and must bridge the gaps between samples.
    let (sigma, points) = ((1.5 * gap).round().clamp(2.0, 32.0), weights.len().next_power_of_two());
    let oriented = samples
        .positions
        .iter()
        .zip(&samples.normals)
        .zip(&weights)
        .flat_map(|((&at, normal), weight)| [at, normal * weight]);
    let mut inputs: Vec<u32> = oriented.flat_map(|vector| vector.to_array().map(f32::to_bits)).collect();
    inputs.resize(6 * points, 0);
    let mut field = worker.run(Recipe::Poisson { grid, points, sigma }, inputs).await?.swap_remove(0);
    worker.advance(0.3);
    // The grid's corner is outside, whichever way the normals point.
    if field[0] < 0.0 {
        field.iter_mut().for_each(|value| *value = -*value);
    }
    level::follow_samples(&mut field, grid, &samples.positions, &weights, gap).await;

    let no_surface = || invalid("the points enclose no sound solid; try a lower resolution, or more triangles");
    let (net, wholeness) = meshing::extract(&field, grid, false, CRUMB).await.ok_or_else(no_surface)?;
    let mut surface = Vec::with_capacity(net.crossings.len());
    for crossings in net.crossings.chunks(4096) {
        pause().await;
        surface.extend(crossings.iter().map(|&point| SurfaceSample {
            normal: level::gradient(&field, grid, point).into(),
            colour: samples.colour(|| index.nearest::<1>(point)[0].1).into(),
            ..SurfaceSample::default()
        }));
    }
    drop(field);
    let raw = Raw {
        mesh: meshing::shape(worker.cpu(), &net, &surface).await,
        half: false,
        budget: settings.triangles,
        negligible: 0.12 * spacing,
    };
    worker.advance(0.4);
    let accepted = Accepted::new(worker.cpu(), raw, Framing::kept(placement)).await.ok_or_else(no_surface)?;
    let prop = accepted.into_prop(worker.pack(), settings, None).await?;
    Ok(prop.changed(|prop| prop.outcome.wholeness = wholeness))
}
