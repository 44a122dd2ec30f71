//! Our side of `benchmark.py`, which passes a thread count and then one command a line:
//!
//! - `time CLASS SEED COUNT` prints the seconds that those props took, and the first one's redraws and finishing time.
//! - `compare FILE` prints the F-score of that first prop against a mesh file.

use anyhow::{Context as _, Result, bail};
use propsmith::geometry::TriangleMesh;
use propsmith::{Context, Options, Pack, Request, SourceMesh};
use propsmith_eval::{Specimen, f_score};
use std::time::Instant;

fn main() -> Result<()> {
    let threads = std::env::args().nth(1).context("pass a thread count")?.parse()?;
    let context = Context::with_pack(Pack::builtin()?, Options::default().threads(threads))?;
    let mut latest = TriangleMesh::default();
    for line in std::io::stdin().lines() {
        match *line?.split('\t').collect::<Vec<_>>() {
            ["time", class, seed, count] => {
                let (seed, count): (u64, u64) = (seed.parse()?, count.parse()?);
                let requests: Vec<_> = (seed..seed + count).map(|seed| Request::new(class).seed(seed)).collect();
                let started = Instant::now();
                let props = context.generate_many(&requests);
                let seconds = started.elapsed().as_secs_f64();
                let props = props.into_iter().collect::<Result<Vec<_>, _>>()?;
                latest = props[0].model().surface(0);
                println!("{seconds} {} {}", props[0].redraws(), props[0].finishing_time().as_secs_f64());
            }
            ["compare", file] => {
                println!("{}", f_score(&Specimen::of(&latest)?, &Specimen::of(SourceMesh::read(file)?.surface())?))
            }
            ref command => bail!("unknown command {command:?}"),
        }
    }
    Ok(())
}
