//! Consecutive seeds of every class.

use crate::heading;
use anyhow::Result;
use propsmith::geometry::Inspection;
use propsmith::{Backend, Context, Options, Prop, Request};
use propsmith_eval::{Specimen, f_score, mean};

#[derive(clap::Args)]
pub struct Seeds {
    /// Seeds of each class, from 0
    #[arg(long, default_value_t = 100)]
    seeds: u64,
    /// How many of those to compare with the GPU's
    #[arg(long, default_value_t = 0)]
    gpu_seeds: u64,
    /// How many of those to compare with their unsimplified meshes
    #[arg(long, default_value_t = 0)]
    budget_seeds: u64,
}

pub fn requests(class: &str, seeds: u64) -> Vec<Request> {
    (0..seeds).map(|seed| Request::new(class).seed(seed)).collect()
}

fn agreement(first: &propsmith::Result<Prop>, second: &propsmith::Result<Prop>) -> f32 {
    let specimen = |prop: &propsmith::Result<Prop>| Specimen::of(&prop.as_ref().ok()?.model().surface(0)).ok();
    specimen(first).zip(specimen(second)).map_or(0.0, |(first, second)| f_score(&first, &second))
}

impl Seeds {
    pub fn run(&self, context: &Context, classes: &[String]) -> Result<()> {
        heading(&["Class", "Sound", "One piece", "Redrawn", "Mean triangles"]);
        for class in classes {
            let props: Vec<Prop> = context.generate_many(&requests(class, self.seeds)).into_iter().flatten().collect();
            let inspections: Vec<_> = props.iter().map(|prop| Inspection::of(&prop.model().surface(0))).collect();
            let sound = inspections.iter().filter(|inspection| inspection.flaw.is_none()).count();
            let whole = inspections.iter().filter(|inspection| inspection.largest_part >= 0.99).count();
            let redrawn = props.iter().filter(|prop| prop.redraws() > 0).count();
            let triangles = mean(props.iter().map(|prop| prop.mesh().indices.len() as f32 / 3.0));
            println!("| {class} | {sound} | {whole} | {redrawn} | {triangles:.0} |");
        }
        if self.gpu_seeds > 0 {
            let gpu = Context::with_pack(context.pack().clone(), Options::default().backend(Backend::Gpu))?;
            let all: Vec<_> = classes.iter().flat_map(|class| requests(class, self.gpu_seeds)).collect();
            let scores: Vec<f32> = context
                .generate_many(&all)
                .iter()
                .zip(&gpu.generate_many(&all))
                .map(|(a, b)| agreement(a, b))
                .collect();
            let agreeing = scores.iter().filter(|&&score| score >= 0.98).count();
            println!(
                "\n{agreeing} of {} agree with {:?}; the lowest F-score is {:.3}",
                all.len(),
                gpu.adapter(),
                crate::quantile(&scores, 0.0)
            );
        }
        if self.budget_seeds > 0 {
            heading(&["Class", "F-score at 2,000", "F-score at 500"]);
            for class in classes {
                // At a million triangles, only what is flat has been merged.
                let at = |budget| {
                    context.generate_many(
                        &requests(class, self.budget_seeds)
                            .into_iter()
                            .map(|r| r.triangles(budget))
                            .collect::<Vec<_>>(),
                    )
                };
                let full = at(1_000_000);
                let [usual, small] =
                    [2000, 500].map(|budget| mean(at(budget).iter().zip(&full).map(|(a, b)| agreement(a, b))));
                println!("| {class} | {usual:.3} | {small:.3} |");
            }
        }
        Ok(())
    }
}
