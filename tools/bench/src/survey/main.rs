//! Prints the measured tables of the manual.

mod compare;
mod control;
mod corpus;
mod imports;
mod jobs;
mod lowpoly;
mod seeds;

use anyhow::Result;
use clap::{Parser, Subcommand};
use propsmith::{Context, Options, Pack};
use std::path::PathBuf;

/// Prints the measured tables of the manual.
#[derive(Parser)]
struct Arguments {
    #[command(subcommand)]
    survey: Survey,
    /// A pack to use instead of the built-in one
    #[arg(long, global = true)]
    pack: Option<PathBuf>,
    /// Only these classes
    #[arg(long, global = true, value_delimiter = ',')]
    classes: Vec<String>,
}

#[derive(Subcommand)]
enum Survey {
    /// Counts the props that are sound, whole and drawn first time
    Seeds(seeds::Seeds),
    /// Encodes held-out meshes, and compares generated props with them
    Corpus(corpus::Corpus),
    /// Edits, blends and combines props
    Control(control::Control),
    /// Times reading, encoding and reconstructing large inputs
    Imports(imports::Imports),
    /// Times cancelling and pumping, and soaks the queue
    Jobs(jobs::Jobs),
    /// Measures the low-poly pack
    #[command(subcommand)]
    Lowpoly(lowpoly::Lowpoly),
}

fn main() -> Result<()> {
    let Arguments { survey, pack, mut classes } = Arguments::parse();
    let pack = match pack {
        Some(path) => Pack::from_bytes(&std::fs::read(path)?)?,
        None if matches!(survey, Survey::Lowpoly(_)) => Pack::builtin_lowpoly()?,
        None => Pack::builtin()?,
    };
    if classes.is_empty() {
        classes.extend(pack.classes().iter().map(|class| class.name.clone()));
    }
    let context = Context::with_pack(pack, Options::default())?;
    match survey {
        Survey::Seeds(seeds) => seeds.run(&context, &classes),
        Survey::Corpus(corpus) => corpus.run(&context, &classes),
        Survey::Control(control) => control.run(&context, &classes),
        Survey::Imports(imports) => imports.run(&context),
        Survey::Lowpoly(lowpoly) => lowpoly.run(&context, &classes),
        Survey::Jobs(jobs) => jobs.run(context, &classes),
    }
}

/// Prints the head of a Markdown table.
fn heading(columns: &[&str]) {
    println!("\n| {} |\n|{}", columns.join(" | "), "---|".repeat(columns.len()));
}

/// The value that this share of the values does not exceed.
fn quantile(values: &[f32], share: f32) -> f32 {
    let mut sorted = values.to_vec();
    sorted.sort_by(f32::total_cmp);
    sorted.get(((sorted.len() as f32 - 1.0) * share).round() as usize).copied().unwrap_or(f32::NAN)
}

fn milliseconds<T>(work: impl FnOnce() -> T) -> (T, f32) {
    let started = std::time::Instant::now();
    (work(), started.elapsed().as_secs_f32() * 1000.0)
}

/// A line of `/proc/self/status`, such as `VmRSS`.
fn megabytes(line: &str) -> Result<f32> {
    let status = std::fs::read_to_string("/proc/self/status")?;
    let kilobytes =
        status.lines().find_map(|text| text.strip_prefix(line)?.split_whitespace().nth(1)).unwrap_or_default();
    Ok(kilobytes.parse::<f32>()? / 1024.0)
}
