//! The commands that start from prop files: `points`, `edit`, `blend` and `combine`.

use crate::options::Options;
use crate::values::{self, Indices, open_prop};
use anyhow::{Result, ensure};
use propsmith::{Context, Part, Regenerate, Request};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Points {
    /// A .glb or .gltf file from Propsmith
    prop: PathBuf,
}

impl Points {
    pub fn run(&self, context: &Context) -> Result<()> {
        let prop = open_prop(context, &self.prop)?;
        let coordinate = |(offset, origin): (&f32, f64)| {
            if origin == 0.0 { offset.to_string() } else { (origin + f64::from(*offset)).to_string() }
        };
        let row = |point: &[f32; 3]| {
            format!("  [{}]", point.iter().zip(prop.origin()).map(coordinate).collect::<Vec<_>>().join(", "))
        };
        crate::print(["[", &prop.control_points().iter().map(row).collect::<Vec<_>>().join(",\n"), "]"].into_iter())
    }
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum RegenerateName {
    /// The moved points' features, to suit the others
    Moved,
    /// All of them: a new prop on the edited points
    All,
}

#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub struct Edit {
    /// A .glb or .gltf file from Propsmith
    prop: PathBuf,
    /// The .glb, .gltf, .obj or .ply file to write
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// Move control point I, counting from 0, in the prop's own units; may be repeated
    #[arg(long = "move", value_name = "I:DX,DY,DZ", value_parser = values::shift)]
    moves: Vec<(usize, [f32; 3])>,
    /// Multiply the prop's sides by these factors
    #[arg(long, value_name = "X,Y,Z", value_parser = values::vector, allow_hyphen_values = true)]
    stretch: Option<[f32; 3]>,
    /// Stretch only these points, about their middle
    #[arg(long, value_name = "I,J,...", value_parser = values::indices, requires = "stretch")]
    only: Option<Indices>,
    /// Draw features anew [default: keep them]
    #[arg(long, value_name = "WHICH", value_enum)]
    regenerate: Option<RegenerateName>,
    /// Leave each point's mirror image where it is
    #[arg(long)]
    no_mirror: bool,
    #[command(flatten)]
    options: Options,
}

impl Edit {
    pub fn run(&self, context: &Context) -> Result<()> {
        let edit = propsmith::Edit::default().mirror(!self.no_mirror).regenerate(match self.regenerate {
            None => Regenerate::None,
            Some(RegenerateName::Moved) => Regenerate::Moved,
            Some(RegenerateName::All) => Regenerate::All,
        });
        let edit = self.moves.iter().fold(edit, |edit, &(point, by)| edit.shift(point, by));
        let edit = match (self.stretch, &self.only) {
            (Some(factors), Some(points)) => edit.stretch_only(factors, points),
            (Some(factors), None) => edit.stretch(factors),
            (None, _) => edit,
        };
        self.options.make(context, Request::edit(&open_prop(context, &self.prop)?, edit), &self.output).map(drop)
    }
}

#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub struct Blend {
    /// The prop at 0
    a: PathBuf,
    /// The prop at 1
    b: PathBuf,
    /// From 0 to 1
    #[arg(long, value_name = "T")]
    at: f32,
    /// Blend only these points of A
    #[arg(long, value_name = "I,J,...", value_parser = values::indices)]
    only: Option<Indices>,
    /// The .glb, .gltf, .obj or .ply file to write
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    #[command(flatten)]
    options: Options,
}

impl Blend {
    pub fn run(&self, context: &Context) -> Result<()> {
        let (from, to) = (open_prop(context, &self.a)?, open_prop(context, &self.b)?);
        let request = match &self.only {
            Some(points) => Request::blend_only(&from, &to, self.at, points),
            None => Request::blend(&from, &to, self.at),
        };
        self.options.make(context, request, &self.output).map(drop)
    }
}

#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub struct Combine {
    /// From 2 to 16 prop files. The first gives the class, the size and the frame
    #[arg(required = true, num_args = 2..=16, value_name = "PROP")]
    props: Vec<PathBuf>,
    /// One prop gives what lies below this plane, and the next what lies above; once between each two props
    #[arg(long, value_name = "AXIS:FRACTION", value_parser = values::split, required_unless_present = "take")]
    split: Vec<(usize, f32)>,
    /// The points that a prop gives; once for each prop
    #[arg(long, value_name = "I,J,...", value_parser = values::indices, conflicts_with = "split")]
    take: Vec<Indices>,
    /// The .glb, .gltf, .obj or .ply file to write
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    #[command(flatten)]
    options: Options,
}

impl Combine {
    pub fn run(&self, context: &Context) -> Result<()> {
        let count = self.props.len();
        let parts: Vec<Part> = if let Some(&(axis, _)) = self.split.first() {
            ensure!(
                self.split.len() == count - 1,
                "{count} props need {} --split, not {}",
                count - 1,
                self.split.len()
            );
            ensure!(self.split.iter().all(|split| split.0 == axis), "every --split must name the same axis");
            let planes: Vec<f32> =
                [0.0].into_iter().chain(self.split.iter().map(|split| split.1)).chain([1.0]).collect();
            planes.windows(2).map(|pair| Part::Slab { axis, from: pair[0], to: pair[1] }).collect()
        } else {
            ensure!(self.take.len() == count, "{count} props need {count} --take, not {}", self.take.len());
            self.take.iter().cloned().map(Part::Points).collect()
        };
        let props = self.props.iter().map(|path| open_prop(context, path)).collect::<Result<Vec<_>>>()?;
        self.options.make(context, Request::combine(props.iter().zip(parts)), &self.output).map(drop)
    }
}
