//! Our side of `benchmark.py`. It takes a thread count, and optionally `cpu` or `gpu` and a pack's file. Then it reads
//! one command a line, with tabs between the words, and answers each with a line of numbers, of which the first is
//! mostly seconds.

mod device;
mod features;
mod kernel;
mod programs;

use anyhow::{Context as _, Result};
use propsmith::geometry::{Scan, TriangleMesh};
use propsmith::{Backend, Context, Options, Pack, SourceMesh};
use propsmith_bench::{barrel, ply};
use propsmith_dataset::families::FAMILIES;
use propsmith_eval::{Specimen, f_score};
use propsmith_kernels::noise::Random;
use std::time::Instant;

fn timed<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let started = Instant::now();
    (work(), started.elapsed().as_secs_f64())
}

fn main() -> Result<()> {
    let threads = std::env::args().nth(1).context("pass a thread count")?.parse()?;
    let backend = if std::env::args().nth(2).is_some_and(|word| word == "gpu") { Backend::Gpu } else { Backend::Cpu };
    let pack = match std::env::args().nth(3) {
        Some(file) => Pack::from_bytes(&std::fs::read(file)?)?,
        None => Pack::builtin()?,
    };
    let mut device = device::Device::default();
    let context = Context::with_pack(pack, Options::default().threads(threads).backend(backend))?;
    let (programs, mut latest) = (programs::Programs::new(threads)?, TriangleMesh::default());
    let read = |file: &str| anyhow::Ok(Specimen::of(SourceMesh::read(file)?.surface())?);
    for line in std::io::stdin().lines() {
        let numbers = match *line?.split('\t').collect::<Vec<_>>() {
            ["networks", class, seed] => programs.slide(context.pack(), class, seed.parse()?)?,
            ["tokens", dataset, index] => programs.polygen(context.lowpoly_pack()?, dataset, index.parse()?)?,
            ["product", rows, inputs, outputs, kind] => {
                programs.product([rows.parse()?, inputs.parse()?, outputs.parse()?], kind == "integers")?
            }
            ["peak"] => vec![kernel::peak(threads)],
            ["device", stage, class, items] => device.measure(&context, stage, class, items.parse()?)?,
            ["sample", class, points, cloud, mesh] => sample(class, points.parse()?, cloud, mesh)?,
            ["barrel", triangles, file] => {
                std::fs::write(file, ply(&barrel(triangles.parse()?), &[])).map(|()| vec![0.0])?
            }
            ["score", file, reference] => vec![f_score(&read(file)?, &read(reference)?).into()],
            ["compare", file] => vec![f_score(&Specimen::of(&latest)?, &read(file)?).into()],
            ["save", file] => std::fs::write(file, ply(&latest, &[])).map(|()| vec![0.0])?,
            [feature, class, seed, count, file] => {
                let (seconds, props) = features::time(&context, feature, class, seed.parse()?, count.parse()?, file)?;
                latest = props[0].model().surface(0);
                let finishing = props.iter().map(|prop| prop.finishing_time().as_secs_f64()).sum();
                vec![seconds, finishing, props[0].redraws().into()]
            }
            ref command => anyhow::bail!("unknown command {command:?}"),
        };
        println!("{}", Vec::from_iter(numbers.iter().map(f64::to_string)).join(" "));
    }
    Ok(())
}

/// Writes a procedural shape that no pack was trained on, and oriented points of its surface.
fn sample(class: &str, points: usize, cloud: &str, mesh: &str) -> Result<Vec<f64>> {
    let shape = FAMILIES.iter().find(|family| family.class == class).context("no such family")?.mesh(1 << 40);
    let samples = Scan::of(&shape)?.visible(points, &mut Random::new(0, 0))?;
    let (positions, normals): (Vec<_>, Vec<_>) = samples.iter().map(|sample| (sample.position, sample.normal)).unzip();
    std::fs::write(cloud, ply(&TriangleMesh { positions, ..Default::default() }, &normals))?;
    std::fs::write(mesh, ply(&shape, &[]))?;
    Ok(vec![0.0])
}
