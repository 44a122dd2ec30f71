//! Generates consecutive seeds of every class and prints the tables of `docs/quality.md`.

use anyhow::Result;
use clap::Parser;
use propsmith::geometry::Inspection;
use propsmith::{Backend, Context, Options, Pack, Prop, Request};
use propsmith_dataset::measure::f_score;
use std::path::PathBuf;

/// Counts the props that are sound, whole and drawn first time.
#[derive(Parser)]
struct Arguments {
    /// Seeds of each class, from 0
    #[arg(long, default_value_t = 100)]
    seeds: u64,
    /// How many of those to compare with the GPU's
    #[arg(long, default_value_t = 0)]
    gpu_seeds: usize,
    /// How many of those to compare with their unsimplified meshes
    #[arg(long, default_value_t = 0)]
    budget_seeds: u64,
    /// A pack to use instead of the built-in one
    #[arg(long)]
    pack: Option<PathBuf>,
}

fn main() -> Result<()> {
    let Arguments { seeds, gpu_seeds, budget_seeds, pack } = Arguments::parse();
    let pack = match pack {
        Some(path) => Pack::from_bytes(&std::fs::read(path)?)?,
        None => Pack::builtin()?,
    };
    let open = |backend| Context::with_pack(pack.clone(), Options::default().backend(backend));
    let (cpu, gpu) = (open(Backend::Cpu)?, open(if gpu_seeds > 0 { Backend::Gpu } else { Backend::Cpu })?);
    println!("{seeds} seeds a class; {gpu_seeds} compared with {}", gpu.adapter().unwrap_or("no GPU"));
    println!(
        "| Class | Sound | One piece | Redrawn | Mean triangles | GPU agrees | Lowest F-score |\n|---|---|---|---|---|---|---|"
    );
    for class in pack.classes() {
        let requests: Vec<Request> = (0..seeds).map(|seed| Request::new(&class.name).seed(seed)).collect();
        let props = cpu.generate_many(&requests);
        let surface = |prop: &Prop| prop.model().surface(0);
        let inspections: Vec<Inspection> = props.iter().flatten().map(|prop| Inspection::of(&surface(prop))).collect();
        let sound = inspections.iter().filter(|inspection| inspection.flaw.is_none()).count();
        let whole = inspections.iter().filter(|inspection| inspection.largest_part >= 0.99).count();
        let redrawn = props.iter().flatten().filter(|prop| prop.redraws() > 0).count();
        let triangles = props.iter().flatten().map(|prop| prop.mesh().indices.len() / 3).sum::<usize>() / sound.max(1);

        let on_gpu = gpu.generate_many(&requests[..gpu_seeds.min(requests.len())]);
        let score = |(cpu, gpu): (&Result<Prop, _>, &Result<Prop, _>)| match (cpu, gpu) {
            (Ok(cpu), Ok(gpu)) => f_score(&surface(cpu), &surface(gpu)),
            _ => 0.0,
        };
        let scores: Vec<f32> = props.iter().zip(&on_gpu).map(score).collect();
        let agreeing = scores.iter().filter(|&&score| score >= 0.98).count();
        let lowest = scores.into_iter().fold(f32::NAN, f32::min);
        println!("| {} | {sound} | {whole} | {redrawn} | {triangles} | {agreeing} | {lowest:.3} |", class.name);
    }
    if budget_seeds > 0 { budgets(&cpu, budget_seeds) } else { Ok(()) }
}

/// The mean F-score at two budgets. At a million triangles, only what is flat has been merged.
fn budgets(context: &Context, seeds: u64) -> Result<()> {
    println!("\n| Class | F-score at 2,000 | F-score at 500 |\n|---|---|---|");
    for class in context.pack().classes() {
        let mut totals = [0.0; 2];
        for request in (0..seeds).map(|seed| Request::new(&class.name).seed(seed)) {
            let props = context.generate_many(&[1_000_000, 2000, 500].map(|budget| request.clone().triangles(budget)));
            let surfaces = props.into_iter().map(|prop| Ok(prop?.model().surface(0))).collect::<Result<Vec<_>>>()?;
            for (total, surface) in totals.iter_mut().zip(&surfaces[1..]) {
                *total += f_score(surface, &surfaces[0]) / seeds as f32;
            }
        }
        println!("| {} | {:.3} | {:.3} |", class.name, totals[0], totals[1]);
    }
    Ok(())
}
