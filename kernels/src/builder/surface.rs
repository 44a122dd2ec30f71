//! The ops that turn points and patches into a field on a grid.

use super::layers::require_columns;
use super::{Builder, Result, require};
use crate::cpu::{BLENDED_PATCHES, MAX_FFT_SIZE, MAX_PATCHES};
use crate::op::{Grid, Node, Op, PATCH_CHANNELS, PREPARED_CHANNELS, Sides, Tensor};

fn require_sides(patches: Sides<Tensor>) -> Result<()> {
    require_columns(patches.right, PREPARED_CHANNELS, "prepared patches")?;
    require_columns(patches.left, PREPARED_CHANNELS, "prepared patches")?;
    require!(patches.right.rows == patches.left.rows, "the two sides differ in their number of patches");
    Ok(())
}

impl Builder {
    /// Joins rows of [`PATCH_CHANNELS`] to their anchors, in the form that [`crate::cpu::Surface`] evaluates.
    pub fn prepare_patches(&mut self, anchors: Tensor, patches: Tensor) -> Result {
        require_columns(anchors, 3, "anchors")?;
        require_columns(patches, PATCH_CHANNELS, "patches")?;
        require!(anchors.rows == patches.rows, "{} anchors do not fit {} patches", anchors.rows, patches.rows);
        let allowed = BLENDED_PATCHES + 1..=MAX_PATCHES;
        require!(allowed.contains(&patches.rows), "the number of patches must be in {allowed:?}");
        self.record(Op::PreparePatches { anchors, patches }, patches.rows, PREPARED_CHANNELS)
    }

    /// Moves points onto the patches' surface by one Newton step. Rows hold a position and a unit normal.
    pub fn project(&mut self, points: Tensor, patches: Sides<Tensor>) -> Result {
        require_columns(points, 3, "points")?;
        require_sides(patches)?;
        self.record(Op::Project { points, patches }, points.rows, 6)
    }

    /// Divides each oriented point's normal by the density, within `radius`, of the points that face its way.
    pub fn area_weights(&mut self, points: Tensor, radius: f32) -> Result {
        require_columns(points, 6, "oriented points")?;
        self.record(Op::AreaWeights { points, radius }, points.rows, 6)
    }

    /// Spectral Poisson reconstruction (Peng et al. 2021) on a periodic, cubic grid. The result is 0 on the surface,
    /// 0.5 at node (0, 0, 0), which must be outside, and about -0.5 inside. A normal's length is its weight.
    pub fn poisson(&mut self, points: Tensor, grid: Grid, sigma: f32) -> Result {
        let resolution = grid.size[0];
        let field = self.splat(points, grid)?;
        // Each two neighbours along z pass for one complex number, which halves the work and the memory.
        let sides = [resolution, resolution, resolution / 2];
        let spectrum = self.transform(self.reshape(field, 2)?, sides, false, true)?;
        let solved = self.record(Op::Poisson { spectrum, resolution, sigma }, spectrum.rows, 2)?;
        let solution = self.fft(solved, sides, true)?;
        let level = self.record(Op::Level { solution, points, grid }, 1, 1)?;
        self.record(Op::Indicator { solution, level }, grid.nodes(), 1)
    }

    /// The divergence of the normals, each component of which is spread over the eight nearest midpoints of grid edges
    /// along its axis. Sums are `i32`, in fixed point, so that the order of the points does not matter.
    pub fn splat(&mut self, points: Tensor, grid: Grid) -> Result {
        require_columns(points, 6, "oriented points")?;
        require!(grid.size == [grid.size[0]; 3] && grid.size[0].is_power_of_two(), "the grid must be a cube of 2^n");
        require!(self.open_loop.is_none(), "a splat cannot be inside a loop");
        let output = self.zero(grid.nodes(), 1)?;
        self.nodes.push(Node { op: Op::Splat { points, grid }, output });
        Ok(output)
    }

    /// The unnormalised 3D Fourier transform of a box of complex rows, whose last side is the fastest.
    pub fn fft(&mut self, input: Tensor, sides: [usize; 3], inverse: bool) -> Result {
        self.transform(input, sides, inverse, false)
    }

    fn transform(&mut self, mut input: Tensor, sides: [usize; 3], inverse: bool, mut fixed_point: bool) -> Result {
        require_columns(input, 2, "complex numbers")?;
        require!(input.rows == sides.iter().product(), "{} values are no box of {sides:?}", input.rows);
        for size in sides {
            let supported = size.is_power_of_two() && (8..=MAX_FFT_SIZE).contains(&size);
            require!(supported, "a transform's size must be a power of two from 8 to {MAX_FFT_SIZE}, not {size}");
            let angles = (0..size / 2).map(|step| std::f64::consts::TAU * step as f64 / size as f64);
            let twiddles: Vec<[f32; 2]> = angles.map(|a| [libm::cos(a) as f32, libm::sin(a) as f32]).collect();
            let (twiddles, fixed_point) = (self.constant(&twiddles, 2)?, std::mem::take(&mut fixed_point));
            input = self.record(Op::Fft { input, twiddles, inverse, fixed_point }, input.rows, 2)?;
        }
        Ok(input)
    }

    /// The signed distance at each node of `grid`: from the patches near their anchors, and from a Poisson `indicator`
    /// away from them. A block that is far from the surface takes the value at its centre.
    pub fn field(&mut self, patches: Sides<Tensor>, indicator: Tensor, indicator_grid: Grid, grid: Grid) -> Result {
        require_sides(patches)?;
        require!(indicator.len() == indicator_grid.nodes(), "the indicator does not fill its grid");
        let step = Grid::BLOCK * Grid::BLOCK;
        require!(grid.size.iter().all(|nodes| nodes.is_multiple_of(step)), "grid sizes must be multiples of {step}");
        let op = |grid, blocks| Op::Field { patches, indicator, indicator_grid, grid, blocks };
        let blocks = self.record(op(grid.blocks(), None), grid.blocks().nodes(), 1)?;
        self.record(op(grid, Some(blocks)), grid.nodes(), 1)
    }
}
