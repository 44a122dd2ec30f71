//! Single programs on the CPU backend, on threads like a context's.

use anyhow::{Context as _, Result};
use half::f16;
use propsmith::lowpoly::{Lattice, LatticeMesh};
use propsmith::{Pack, stages};
use propsmith_dataset::Manifest;
use propsmith_dataset::lowpoly::Collection;
use propsmith_kernels::cpu::{Cpu, Isa, Workspace};
use propsmith_kernels::noise::Random;
use propsmith_kernels::tokens::Draw;
use propsmith_kernels::{Activation, Builder, Weights};

const PRODUCTS: usize = 200;

pub struct Programs {
    cpu: Cpu,
    pool: rayon::ThreadPool,
}

impl Programs {
    pub fn new(threads: usize) -> Result<Self> {
        Ok(Self {
            cpu: Cpu { isa: Isa::best(), threads },
            pool: rayon::ThreadPoolBuilder::new().num_threads(threads).build()?,
        })
    }

    /// The first output of the second run, as in a context that has made a prop before, and its seconds.
    fn run(&self, (program, inputs): stages::Run) -> (Vec<f32>, f64) {
        let mut workspace = Workspace::new(program.into());
        let mut run = || self.pool.install(|| workspace.run(self.cpu, &inputs)[0].to_vec());
        run();
        crate::timed(run)
    }

    /// Seconds, then the coordinates of the dense points.
    pub fn slide(&self, pack: &Pack, class: &str, seed: u64) -> Result<Vec<f64>> {
        let (points, seconds) = self.run(stages::slide(pack, class, seed, false)?);
        Ok([seconds].into_iter().chain(points.into_iter().map(f64::from)).collect())
    }

    /// The seconds, tokens and bits of the vertex model, and then of the face model, on a mesh of a dataset.
    pub fn polygen(&self, pack: &Pack, dataset: &str, index: usize) -> Result<Vec<f64>> {
        let class = Manifest::load(dataset.as_ref())?.shapes.swap_remove(index).class;
        let (style, mesh) = Collection::load(dataset.as_ref())?.meshes.swap_remove(index);
        let mesh = LatticeMesh::new(&mesh, Lattice::around(mesh.bounds()));
        let runs = stages::polygen(pack, &mesh, &class, style)?.context("the mesh is too large")?;
        let measure = |run| {
            let (sequence, seconds) = self.run(run);
            let draw = Draw::leading(&sequence);
            [seconds, draw.count.into(), draw.bits.into()]
        };
        Ok(runs.into_iter().flat_map(measure).collect())
    }

    /// Multiply-adds a second.
    pub fn product(&self, [rows, inputs, outputs]: [usize; 3], is_integer: bool) -> Result<Vec<f64>> {
        let (mut builder, mut random) = (Builder::default(), Random::new(0, 0));
        let matrix: Vec<f16> = (0..inputs * outputs).map(|_| f16::from_f32(random.gaussian() / 16.0)).collect();
        let weights = if is_integer { Weights::integer } else { Weights::new }(&matrix, &matrix[..outputs]).into();
        let input = builder.constant(&Vec::from_iter((0..rows * inputs).map(|_| random.gaussian())), inputs)?;
        let products = (0..PRODUCTS).map(|_| builder.linear(input, &weights, None, Activation::None));
        let last = products.last().context("no product")??;
        let (_, seconds) = self.run((builder.finish(&[last]), Vec::new()));
        Ok(vec![(PRODUCTS * rows * inputs * outputs) as f64 / seconds])
    }
}
