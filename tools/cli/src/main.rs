//! The `propsmith` command.

mod bake;
mod dataset;
mod edit;
mod encode;
mod eval;
mod generate;
mod lowpoly;
mod options;
mod render;
mod runtime;
mod sheet;
mod values;

use clap::{Parser, Subcommand};
use indicatif::{ProgressBar, ProgressStyle};
use std::io::Write;
use std::process::ExitCode;

/// Generates 3D game props from small diffusion models, offline.
#[derive(Parser)]
#[command(name = "propsmith", version)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    runtime: runtime::Runtime,
}

#[derive(Subcommand)]
enum Command {
    /// List the pack's classes, one a line
    Classes(runtime::WhichPack),
    /// Print the credits for the pack's training data
    Credits(runtime::WhichPack),
    /// Generate props of a class
    Generate(generate::Generate),
    /// Print a prop's control points as JSON
    Points(edit::Points),
    /// Move or stretch a prop's control points
    Edit(edit::Edit),
    /// Make a prop between two others
    Blend(edit::Blend),
    /// Join parts of several props
    Combine(edit::Combine),
    /// Turn a mesh into a prop that can be edited
    Encode(encode::Encode),
    /// Make variations of a mesh or a prop
    Vary(encode::Vary),
    /// Turn a point cloud into a mesh
    Reconstruct(encode::Reconstruct),
    /// Generate low-poly props of flat n-gons, from a class, an image, voxels or vertices
    Lowpoly(lowpoly::Lowpoly),
    /// Build the props that a manifest lists, skipping those that are current
    Bake(bake::Bake),
    /// Draw mesh files on a lit contact sheet
    Render(render::Render),
    /// Turn a folder of class subfolders of meshes into training data
    Dataset(dataset::Dataset),
    /// Score a folder of generated meshes against a folder of real ones
    Eval(eval::Eval),
}

fn run(Arguments { command, runtime }: Arguments) -> anyhow::Result<()> {
    match command {
        Command::Classes(which) => {
            print(runtime.pack(which.lowpoly)?.classes().iter().map(|class| class.name.as_str()))
        }
        Command::Credits(which) => print(runtime.pack(which.lowpoly)?.credits().lines()),
        Command::Generate(generate) => generate.run(&runtime.context()?),
        Command::Points(points) => points.run(&runtime.context()?),
        Command::Edit(edit) => edit.run(&runtime.context()?),
        Command::Blend(blend) => blend.run(&runtime.context()?),
        Command::Combine(combine) => combine.run(&runtime.context()?),
        Command::Encode(encode) => encode.run(&runtime.context()?),
        Command::Vary(vary) => vary.run(&runtime.context()?),
        Command::Reconstruct(reconstruct) => reconstruct.run(&runtime.context()?),
        Command::Lowpoly(lowpoly) => lowpoly.run(&runtime.lowpoly_context()?),
        Command::Bake(bake) => bake.run(&runtime.context()?),
        Command::Render(render) => runtime.on_threads(|| render.run()),
        Command::Dataset(dataset) => runtime.on_threads(|| dataset.run()),
        Command::Eval(eval) => runtime.on_threads(|| eval.run()),
    }
}

fn print<'a>(mut lines: impl Iterator<Item = &'a str>) -> anyhow::Result<()> {
    match lines.try_for_each(|line| writeln!(std::io::stdout(), "{line}")) {
        // A reader such as `head` has seen enough.
        Err(error) if error.kind() == std::io::ErrorKind::BrokenPipe => Ok(()),
        result => Ok(result?),
    }
}

/// A bar on standard error, which shows only on a terminal.
fn progress_bar(length: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len}, {eta} left").expect("the template is valid");
    ProgressBar::new(length).with_style(style).with_finish(indicatif::ProgressFinish::AndClear)
}

fn one_line(text: &str) -> String {
    text.lines().map(str::trim).collect::<Vec<_>>().join(" ")
}

fn main() -> ExitCode {
    let (message, code) = match Arguments::try_parse().map(run) {
        Ok(Ok(())) => return ExitCode::SUCCESS,
        Ok(Err(error)) => (format!("error: {error:#}"), 1),
        Err(error) if !error.to_string().starts_with("error") => error.exit(),
        // clap's first paragraph names the cause; the usage follows it.
        Err(error) => (error.to_string().split("\n\n").next().unwrap_or_default().into(), 2),
    };
    eprintln!("{}", one_line(&message));
    ExitCode::from(code)
}
