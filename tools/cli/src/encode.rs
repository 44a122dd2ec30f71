//! The commands that start from a user's geometry: `encode`, `vary` and `reconstruct`.

use crate::options::Options;
use crate::values::{self, UpName};
use anyhow::Result;
use propsmith::{Context, PointCloud, Prop, Request, SourceMesh};
use std::path::PathBuf;

#[derive(clap::Args)]
struct Source {
    /// A GLB, glTF, OBJ, PLY or STL file, of any size and position
    mesh: PathBuf,
    /// One of `propsmith classes` [default: a guess]
    #[arg(long)]
    class: Option<String>,
    /// Control points in the mesh's frame, as `propsmith points` prints them; fewer are filled in
    #[arg(long, value_name = "FILE")]
    points: Option<PathBuf>,
    /// Refuse a mesh whose fit score is lower [default: 0.8]
    #[arg(long, value_name = "SCORE")]
    lowest_fit: Option<f32>,
    /// The mesh's vertical axis
    #[arg(long, value_name = "AXIS", value_enum, ignore_case = true, default_value = "y")]
    up: UpName,
}

impl Source {
    fn request(&self) -> Result<Request> {
        let mesh = SourceMesh::read(&self.mesh)?.up(self.up.into());
        let request = self.class.iter().fold(Request::encode(&mesh), Request::class);
        let request = self.lowest_fit.into_iter().fold(request, Request::lowest_fit);
        values::with_points(request, self.points.as_deref(), mesh.origin())
    }
}

fn describe(prop: &Prop) -> Result<()> {
    let line = prop.fit_score().map(|score| format!("{}, fit score {score:.3}", prop.settings().class));
    crate::print(line.as_deref().into_iter())
}

#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub struct Encode {
    #[command(flatten)]
    source: Source,
    /// The .glb, .gltf, .obj or .ply file to write
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    #[command(flatten)]
    options: Options,
}

impl Encode {
    pub fn run(&self, context: &Context) -> Result<()> {
        describe(&self.options.make(context, self.source.request()?, &self.output)?)
    }
}

#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub struct Vary {
    #[command(flatten)]
    source: Source,
    /// From 0, a near copy, to 1, a new prop of the class
    #[arg(long, default_value_t = 0.5)]
    strength: f32,
    /// Make this many variations, from consecutive seeds
    #[arg(long, value_name = "N")]
    count: Option<std::num::NonZeroU64>,
    /// The .glb, .gltf, .obj or .ply file to write; with --count, the folder that gets CLASS-SEED.glb
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    #[command(flatten)]
    options: Options,
}

impl Vary {
    pub fn run(&self, context: &Context) -> Result<()> {
        let Source { mesh, class, points, .. } = &self.source;
        // A prop file holds its latent, which is better than any encoding of its mesh.
        let is_gltf = matches!(propsmith::Format::of(mesh), Ok(propsmith::Format::Glb | propsmith::Format::Gltf));
        let is_prop =
            is_gltf && points.is_none() && std::fs::read(mesh).is_ok_and(|bytes| Request::open(&bytes).is_ok());
        let opened = is_prop.then(|| values::open_prop(context, mesh)).transpose()?;
        // A low-poly prop has none.
        let prop = match opened.filter(|prop| !prop.control_points().is_empty()) {
            Some(prop) => prop,
            None => context.generate(&self.source.request()?)?,
        };
        let request = class.iter().fold(Request::vary(&prop, self.strength), Request::class);
        self.options.make_series(context, request, self.count, &self.output)?;
        describe(&prop)
    }
}

#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub struct Reconstruct {
    /// A PLY or XYZ file, with or without normals and colours
    cloud: PathBuf,
    /// Nodes along each side of the grid: 64, 128 or 256
    #[arg(long, value_name = "N", default_value_t = 128)]
    resolution: usize,
    /// The cloud's vertical axis
    #[arg(long, value_name = "AXIS", value_enum, ignore_case = true, default_value = "y")]
    up: UpName,
    /// The .glb, .gltf, .obj or .ply file to write. It may have 20,000 triangles unless --triangles says otherwise
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    #[command(flatten)]
    options: Options,
}

impl Reconstruct {
    pub fn run(&self, context: &Context) -> Result<()> {
        let cloud = PointCloud::read(&self.cloud)?.up(self.up.into());
        self.options.make(context, Request::reconstruct(&cloud, self.resolution), &self.output).map(drop)
    }
}
