//! What to make.

mod edit;
mod settings;
mod source;

pub use edit::{Edit, Part, Regenerate};
pub(crate) use settings::{DEFAULT_TRIANGLES, check_sampling, check_size, within};
pub use settings::{Quality, Sampler, Settings};
pub(crate) use source::{Parent, Source};

use crate::record::Record;
use crate::{Collider, PointCloud, Prop, Result, SourceMesh, import};
use serde::Serialize;

const RECONSTRUCTION_TRIANGLES: usize = 20_000;

/// One prop to make. Equal requests give equal props.
///
/// A request that starts from a prop inherits its options, and answers in its frame and units.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[must_use]
pub struct Request {
    pub(crate) settings: Settings,
    pub(crate) source: Source,
}

impl Request {
    /// A prop of one of the pack's classes, from seed 0.
    pub fn new(class: impl Into<String>) -> Self {
        Self { settings: Settings::new(class.into()), source: Source::Seed }
    }

    /// A low-poly prop of flat n-gons, of one of the low-poly pack's classes. With an empty name, it is of any.
    #[cfg(feature = "lowpoly")]
    pub fn lowpoly(class: impl Into<String>) -> Self {
        Self { settings: Settings::new(class.into()), source: Source::Lowpoly(None) }
    }

    /// A low-poly prop that follows a guide. [`Request::class`] helps it. For a picture or voxels, it is the closest
    /// of 1, 4 or 16 draws, by [`Request::quality`].
    #[cfg(feature = "lowpoly")]
    pub fn lowpoly_from(guide: &crate::lowpoly::Guide) -> Self {
        Self { settings: Settings::new(String::new()), source: Source::Lowpoly(Some(guide.clone())) }
    }

    /// A prop with its control points changed. An empty edit gives the same geometry.
    pub fn edit(prop: &Prop, edit: Edit) -> Self {
        Self { settings: prop.settings().inherited(), source: Source::Edit(Parent(prop.clone()), edit) }
    }

    /// A prop between two others: exactly the first at 0, and the second at 1.
    pub fn blend(from: &Prop, to: &Prop, at: f32) -> Self {
        let source = Source::Blend { from: Parent(from.clone()), to: Parent(to.clone()), at, only: None };
        Self { settings: if at == 1.0 { to } else { from }.settings().inherited(), source }
    }

    /// The first prop with only some of its points, and their mirror images in a symmetric class, blended.
    pub fn blend_only(from: &Prop, to: &Prop, at: f32, points: &[usize]) -> Self {
        let source =
            Source::Blend { from: Parent(from.clone()), to: Parent(to.clone()), at, only: Some(points.into()) };
        Self { settings: from.settings().inherited(), source }
    }

    /// Parts of 2 to 16 props, each fitted to the first one's box, with the seams healed.
    pub fn combine<'a>(parts: impl IntoIterator<Item = (&'a Prop, Part)>) -> Self {
        let parts: Vec<_> = parts.into_iter().map(|(prop, part)| (Parent(prop.clone()), part)).collect();
        let settings =
            parts.first().map_or_else(|| Settings::new(String::new()), |(first, _)| first.0.settings().inherited());
        Self { settings, source: Source::Combine(parts) }
    }

    /// The pack's closest likeness of a mesh, in that mesh's frame, ready to edit or vary. Its class is guessed unless
    /// [`Request::class`] gives it. A poor likeness is refused with [`crate::Error::PoorFit`].
    pub fn encode(mesh: &SourceMesh) -> Self {
        Self { settings: Settings::new(String::new()), source: Source::Encode(mesh.clone()) }
    }

    /// A variation of a prop, of its size and in its place: a copy at `strength` 0, and a new prop of its class at 1.
    pub fn vary(prop: &Prop, strength: f32) -> Self {
        Self { settings: prop.settings().inherited(), source: Source::Vary(Parent(prop.clone()), strength) }
    }

    /// The surface through a point cloud, in that cloud's frame, on a grid of 64, 128 or 256 nodes a side. It may have
    /// 20,000 triangles unless told otherwise.
    pub fn reconstruct(cloud: &PointCloud, resolution: usize) -> Self {
        let settings = Settings { triangles: RECONSTRUCTION_TRIANGLES, ..Settings::new("reconstruction".into()) };
        Self { settings, source: Source::Reconstruct(cloud.clone(), resolution) }
    }

    /// The prop in a GLB or glTF file that Propsmith wrote. With another pack, it is encoded anew from its own mesh at
    /// its own control points, and [`Prop::reencoded`] says so. A low-poly prop opens as it is, with any pack.
    pub fn open(file: &[u8]) -> Result<Self> {
        let (record, mesh) = import::prop_file(file)?;
        let mesh = mesh.map_err(|cause| format!("it comes from another pack, and its mesh cannot be read: {cause}"));
        Ok(Self { settings: record.request.clone(), source: Source::Stored(record.into(), Some(mesh)) })
    }

    /// The prop of [`Prop::latent_bytes`]. Another pack refuses it.
    pub fn from_latent(bytes: &[u8]) -> Result<Self> {
        let record = Record::from_bytes(bytes)?;
        Ok(Self { settings: record.request.clone(), source: Source::Stored(record.into(), None) })
    }

    /// The options as they stand.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// The options, to change in place.
    pub fn settings_mut(&mut self) -> &mut Settings {
        &mut self.settings
    }

    /// A key to share props by. Two requests that [`crate::Context::check`] accepts have the same one only if they are
    /// equal. It may change between releases.
    pub fn fingerprint(&self) -> u128 {
        xxhash_rust::xxh3::xxh3_128(&serde_json::to_vec(self).expect("requests have only string keys"))
    }

    fn with(mut self, change: impl FnOnce(&mut Settings)) -> Self {
        change(&mut self.settings);
        self
    }

    /// Names the class of a mesh to encode, or the class that new features of an edit or a variation should suit.
    pub fn class(self, class: impl Into<String>) -> Self {
        self.with(|settings| settings.class = class.into())
    }

    /// Picks the prop.
    pub fn seed(self, seed: u64) -> Self {
        self.with(|settings| settings.seed = seed)
    }

    /// Picks the sampler.
    pub fn sampler(self, sampler: Sampler) -> Self {
        self.with(|settings| settings.sampler = sampler)
    }

    /// Denoising steps for each of the two models, from 1 to 1,000. The default depends on the sampler.
    pub fn steps(self, steps: usize) -> Self {
        self.with(|settings| settings.steps = Some(steps))
    }

    /// For a low-poly prop, from 0.05 to 2. Below 1, it is more typical. The default is the pack's.
    pub fn temperature(self, temperature: f32) -> Self {
        self.with(|settings| settings.temperature = Some(temperature))
    }

    /// For a low-poly prop, only the likeliest tokens are drawn, up to this total probability. The default is the pack's.
    pub fn nucleus(self, probability: f32) -> Self {
        self.with(|settings| settings.nucleus = Some(probability))
    }

    /// How finely the surface is extracted.
    pub fn quality(self, quality: Quality) -> Self {
        self.with(|settings| settings.quality = quality)
    }

    /// Control points to generate on, or to encode at. With fewer than a prop has, the rest are filled in.
    ///
    /// To generate, a full set may have any size and place. A partial one is in the frame that the prop would have
    /// anyway: standing on the origin, with the size of its class or of [`Request::size`].
    pub fn points(self, points: &[[f32; 3]]) -> Self {
        self.with(|settings| settings.points = Some(points.into()))
    }

    /// Makes the prop fill a box with these sides along X, Y and Z, none over 20 times another.
    pub fn fit(self, sides: [f32; 3]) -> Self {
        self.with(|settings| settings.fit = Some(sides))
    }

    /// The lowest [`Prop::fit_score`] at which an encoded mesh is accepted. The default is 0.8.
    pub fn lowest_fit(self, score: f32) -> Self {
        self.with(|settings| settings.lowest_fit = score)
    }

    /// The most triangles that the prop may have, from 12 to 1,000,000. The default is 2,000.
    pub fn triangles(self, triangles: usize) -> Self {
        self.with(|settings| settings.triangles = triangles)
    }

    /// The longest side in metres, from 0.001 to 10,000. The default is typical of the class, or the source's own.
    pub fn size(self, metres: f32) -> Self {
        self.with(|settings| settings.size = Some(metres))
    }

    /// The most levels of detail, the full mesh included, from 1 (the default) to 8. Each has about half the triangles
    /// of the one before. The chain ends early where a level would lose part of the shape.
    pub fn lods(self, lods: usize) -> Self {
        self.with(|settings| settings.lods = lods)
    }

    /// Adds a collider.
    pub fn collider(self, collider: Collider) -> Self {
        self.with(|settings| settings.collider = collider)
    }

    /// Adds [`crate::Mesh::tangents`].
    pub fn tangents(self, tangents: bool) -> Self {
        self.with(|settings| settings.tangents = tangents)
    }

    /// Adds [`crate::Mesh::lightmap_uvs`].
    pub fn lightmap_uvs(self, lightmap_uvs: bool) -> Self {
        self.with(|settings| settings.lightmap_uvs = lightmap_uvs)
    }
}
