//! `propsmith lowpoly`.

use crate::options::Options;
use crate::values::UpName;
use anyhow::{Context as _, Result};
use propsmith::lowpoly::{Guide, Picture, Voxels};
use propsmith::{Context, Request, SourceMesh};
use std::path::PathBuf;

#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub struct Lowpoly {
    /// One of `propsmith classes --lowpoly` [default: any]
    class: Option<String>,
    /// The .glb, .gltf, .obj or .ply file to write; with --count, the folder that gets CLASS-SEED.glb
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// Generate this many props, from consecutive seeds
    #[arg(long, value_name = "N")]
    count: Option<std::num::NonZeroU64>,
    /// A PNG or JPEG of one object on a plain or transparent background
    #[arg(long, value_name = "FILE", group = "guide")]
    image: Option<PathBuf>,
    /// A MagicaVoxel file, or a mesh to rebuild
    #[arg(long, value_name = "FILE", group = "guide")]
    voxels: Option<PathBuf>,
    /// A mesh, an XYZ file or a JSON array of [x, y, z], whose vertices get new faces
    #[arg(long, value_name = "FILE", group = "guide")]
    vertices: Option<PathBuf>,
    /// Some parts of a prop, standing where they would in the finished one
    #[arg(long, value_name = "FILE", group = "guide")]
    complete: Option<PathBuf>,
    /// The vertical axis of a mesh or of vertices
    #[arg(long, value_name = "AXIS", value_enum, ignore_case = true, default_value = "y")]
    up: UpName,
    /// Below 1, props are more typical [default: the pack's]
    #[arg(long, value_name = "T")]
    temperature: Option<f32>,
    /// Draw only the likeliest tokens, up to this total probability [default: the pack's]
    #[arg(long, value_name = "P")]
    nucleus: Option<f32>,
    #[command(flatten)]
    options: Options,
}

impl Lowpoly {
    pub fn run(&self, context: &Context) -> Result<()> {
        let class = self.class.clone().unwrap_or_default();
        let mut request =
            self.guide()?.map_or(Request::lowpoly(""), |guide| Request::lowpoly_from(&guide)).class(class);
        (request.settings_mut().temperature, request.settings_mut().nucleus) = (self.temperature, self.nucleus);
        self.options.make_series(context, request, self.count, &self.output)
    }

    fn guide(&self) -> Result<Option<Guide>> {
        let up = self.up.into();
        Ok(Some(match self {
            Self { image: Some(path), .. } => Picture::read(path)?.into(),
            Self { voxels: Some(path), .. } => Voxels::read(path, up)?.into(),
            Self { vertices: Some(path), .. } => Guide::read_vertices(path, up)?,
            Self { complete: Some(path), .. } => {
                Guide::partial(&SourceMesh::read(path)?.up(up)).with_context(|| format!("cannot complete {path:?}"))?
            }
            _ => return Ok(None),
        }))
    }
}
