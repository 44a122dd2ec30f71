//! The options of a request.

use crate::arguments::{array, choice, constant, options, start, text};
use crate::handles::find;
use crate::request::PropsmithRequest;
use crate::status::Result;
use propsmith::{Collider, Quality, Request, Sampler, Settings};
use std::ffi::{CStr, c_char};

/// How the diffusion models go from noise to a prop.
pub type PropsmithSampler = u32;
/// Stochastic DPM-Solver++(2M), which needs few steps.
pub const PROPSMITH_SAMPLER_DPM: PropsmithSampler = 0;
/// The paper's sampler, which takes 1,000 steps.
pub const PROPSMITH_SAMPLER_ANCESTRAL: PropsmithSampler = 1;
const SAMPLERS: &[(u32, Sampler)] =
    &[(PROPSMITH_SAMPLER_DPM, Sampler::Dpm), (PROPSMITH_SAMPLER_ANCESTRAL, Sampler::Ancestral)];

/// How finely the surface is extracted.
pub type PropsmithQuality = u32;
/// A coarse grid, for previews while dragging.
pub const PROPSMITH_QUALITY_DRAFT: PropsmithQuality = 0;
/// The default.
pub const PROPSMITH_QUALITY_STANDARD: PropsmithQuality = 1;
/// A finer grid.
pub const PROPSMITH_QUALITY_HIGH: PropsmithQuality = 2;
const QUALITIES: &[(u32, Quality)] = &[
    (PROPSMITH_QUALITY_DRAFT, Quality::Draft),
    (PROPSMITH_QUALITY_STANDARD, Quality::Standard),
    (PROPSMITH_QUALITY_HIGH, Quality::High),
];

/// Which collider a prop gets. Each is one or more convex hulls.
pub type PropsmithCollider = u32;
/// None.
pub const PROPSMITH_COLLIDER_NONE: PropsmithCollider = 0;
/// The bounding box.
pub const PROPSMITH_COLLIDER_BOX: PropsmithCollider = 1;
/// One convex hull.
pub const PROPSMITH_COLLIDER_HULL: PropsmithCollider = 2;
/// Up to 24 convex hulls, which leave the space under a table open.
pub const PROPSMITH_COLLIDER_HULLS: PropsmithCollider = 3;
const COLLIDERS: &[(u32, Collider)] = &[
    (PROPSMITH_COLLIDER_NONE, Collider::None),
    (PROPSMITH_COLLIDER_BOX, Collider::Box),
    (PROPSMITH_COLLIDER_HULL, Collider::Hull),
    (PROPSMITH_COLLIDER_HULLS, Collider::Hulls),
];

/// The options of a request. Start from `propsmith_request_settings`.
#[repr(C)]
pub struct PropsmithSettings {
    /// The size of this struct.
    pub struct_size: u32,
    /// The most triangles that the prop may have, from 12 to 1,000,000.
    pub triangles: u32,
    /// Picks the prop.
    pub seed: u64,
    /// The class. When encoding, an empty one is guessed.
    pub class_name: *const c_char,
    /// Control points to generate on or to encode at, three floats each. With fewer than a prop has, the rest are
    /// filled in.
    pub points: *const f32,
    /// How many there are.
    pub point_count: usize,
    /// The longest side, from 0.001 to 10,000, or 0 for the class's or the source's own.
    pub metres: f32,
    /// The sides of a box that a new prop must fill, or zeros.
    pub fit: [f32; 3],
    /// The lowest fit score at which an encoded mesh is accepted, from 0 to 1.
    pub lowest_fit: f32,
    /// The sampler.
    pub sampler: PropsmithSampler,
    /// Denoising steps for each model, up to 1,000, or 0 for the sampler's own number.
    pub steps: u32,
    /// The grid.
    pub quality: PropsmithQuality,
    /// The most levels of detail, the full mesh included, from 1 to 8.
    pub lods: u32,
    /// The collider.
    pub collider: PropsmithCollider,
    /// Not 0 to add tangents.
    pub tangents: u32,
    /// Not 0 to add a second UV set in which no triangles overlap.
    pub lightmap_uvs: u32,
}

/// Borrows from both arguments.
pub(crate) fn view(settings: &Settings, class: &CStr) -> PropsmithSettings {
    let points = settings.points.as_deref().unwrap_or_default();
    let narrow = |count: usize| count.try_into().unwrap_or(u32::MAX);
    PropsmithSettings {
        struct_size: size_of::<PropsmithSettings>() as u32,
        triangles: narrow(settings.triangles),
        seed: settings.seed,
        class_name: class.as_ptr(),
        points: start(points),
        point_count: points.len(),
        metres: settings.size.unwrap_or(0.0),
        fit: settings.fit.unwrap_or_default(),
        lowest_fit: settings.lowest_fit,
        sampler: constant(settings.sampler, SAMPLERS),
        steps: settings.steps.map_or(0, narrow),
        quality: constant(settings.quality, QUALITIES),
        lods: narrow(settings.lods),
        collider: constant(settings.collider, COLLIDERS),
        tangents: settings.tangents.into(),
        lightmap_uvs: settings.lightmap_uvs.into(),
    }
}

/// A request with the caller's settings, if there are any.
pub(crate) unsafe fn applied(request: *const PropsmithRequest, given: *const PropsmithSettings) -> Result<Request> {
    let mut request = find(request, "request")?.request.clone();
    if given.is_null() {
        return Ok(request);
    }
    let (given, settings) = (options(given, "settings")?, request.settings_mut());
    let points = array(given.points.cast(), given.point_count, "points")?;
    settings.triangles = given.triangles as usize;
    settings.seed = given.seed;
    settings.class = text(given.class_name, "class_name")?.into();
    settings.points = (!points.is_empty()).then(|| points.into());
    settings.size = (given.metres != 0.0).then_some(given.metres);
    settings.fit = (given.fit != [0.0; 3]).then_some(given.fit);
    settings.lowest_fit = given.lowest_fit;
    settings.sampler = choice(given.sampler, SAMPLERS, "sampler")?;
    settings.steps = (given.steps != 0).then_some(given.steps as usize);
    settings.quality = choice(given.quality, QUALITIES, "quality")?;
    settings.lods = given.lods as usize;
    settings.collider = choice(given.collider, COLLIDERS, "collider")?;
    (settings.tangents, settings.lightmap_uvs) = (given.tangents != 0, given.lightmap_uvs != 0);
    Ok(request)
}
