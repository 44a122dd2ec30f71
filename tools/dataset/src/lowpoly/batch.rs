//! Padded arrays of examples, with the masks and features that the runtime would compute at each step.

use super::example::Example;
use super::{Collection, photograph};
use anyhow::Result;
use bytemuck::{NoUninit, Zeroable};
use propsmith::geometry::Colour;
use propsmith::lowpoly::{CONTEXT_TOKENS, Layout, Picture, Voxels, nearest_entry, packed};
use propsmith_kernels::noise::Random;
use propsmith_kernels::tokens::{Choice, Draw, FaceSequence, VertexSequence};
use rayon::prelude::*;
use safetensors::Dtype;
use safetensors::tensor::TensorView;
use serde::Deserialize;

/// The share of regular examples whose vertices do not say which part they belong to.
const LOOSE_SHARE: f32 = 0.15;
/// The share of the face model's regular examples whose vertices are a little off.
const ROUGH_SHARE: f32 = 0.3;
const PHOTO_SIDE: usize = 100;
/// Lengths are rounded up to this, because PyTorch compiles its matrix products anew for each size.
const PADDING: usize = 16;

/// What the vertex model sees beside a class.
#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Eq)]
#[serde(rename_all = "lowercase")]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Condition {
    None,
    Picture,
    Voxels,
}

/// Examples to draw.
#[derive(Deserialize)]
pub struct Order {
    /// The meshes, by their place in the collection.
    pub shapes: Vec<usize>,
    /// Without a seed, meshes are not augmented.
    pub seed: Option<u64>,
    /// For the vertex model, its condition. For the face model, nothing.
    pub condition: Option<Condition>,
    /// The most steps in one batch, over all of its meshes.
    pub tokens: usize,
    /// The pack's colours.
    pub palette: Vec<Colour>,
}

/// Named arrays, as the bytes of a safetensors file.
#[derive(Default)]
struct Arrays(Vec<(&'static str, Dtype, Vec<usize>, Vec<u8>)>);

impl Arrays {
    /// Each example's values are padded with zeros up to `shape`.
    fn add<T: NoUninit>(&mut self, name: &'static str, dtype: Dtype, shape: &[usize], examples: &[Vec<T>]) {
        let length = shape.iter().product::<usize>() * dtype.bitsize() / 8;
        let mut bytes = vec![0; examples.len() * length];
        for (slot, values) in bytes.chunks_mut(length).zip(examples) {
            slot[..size_of_val(&values[..])].copy_from_slice(bytemuck::cast_slice(values));
        }
        self.0.push((name, dtype, [&[examples.len()], shape].concat(), bytes));
    }

    fn bytes(&self) -> Result<Vec<u8>> {
        let views =
            self.0.iter().map(|(name, dtype, shape, bytes)| Ok((name, TensorView::new(*dtype, shape.clone(), bytes)?)));
        Ok(safetensors::serialize(views.collect::<Result<Vec<_>>>()?, None)?)
    }
}

impl Collection {
    /// The arrays of an order, in batches of similar length. `polygen/` in the trainer reads them.
    pub fn batches(&self, order: &Order) -> Result<Vec<Vec<u8>>> {
        let stream = |number: usize| Random::new(order.seed.unwrap_or(0), number as u32);
        let script = |(place, &shape): (usize, &usize)| {
            let ((style, mesh), random) = (&self.meshes[shape], &mut stream(place));
            let (is_augmented, is_guided) =
                (order.seed.is_some(), order.condition.is_some_and(|kind| kind != Condition::None));
            let example = if is_augmented {
                Example::augmented(*style, mesh, is_guided, random)
            } else {
                Example::plain(*style, mesh.clone())
            };
            let is_loose = is_augmented && style.is_regular() && random.chance(LOOSE_SHARE);
            let is_rough =
                is_augmented && style.is_regular() && order.condition.is_none() && random.chance(ROUGH_SHARE);
            Script::new(shape, if is_rough { example.roughened(random) } else { example }, order, is_loose)
        };
        let (mut scripts, mut groups): (Vec<Script>, _) =
            (order.shapes.par_iter().enumerate().filter_map(script).collect(), Vec::new());
        scripts.sort_by_key(|script| script.tokens.len());
        while let Some(longest) = scripts.last() {
            let steps = match order.condition {
                Some(_) => longest.tokens.len().div_ceil(4).next_multiple_of(PADDING / 2),
                None => longest.tokens.len().next_multiple_of(PADDING),
            };
            groups.push((scripts.split_off(scripts.len().saturating_sub((order.tokens / steps).max(1))), steps));
        }
        let batch = |(place, (group, steps)): (usize, (Vec<Script>, usize))| {
            let mut arrays = match order.condition {
                Some(condition) => vertex_arrays(&group, steps, condition, &mut stream(order.shapes.len() + place)),
                None => face_arrays(&group, steps, &order.palette),
            };
            let about = |script: &Script| {
                vec![
                    [script.shape, script.example.style as usize, script.example.ordered.vertex_count()]
                        .map(|number| number as i64),
                ]
            };
            arrays.add("about", Dtype::I64, &[3], &Vec::from_iter(group.iter().map(about)));
            arrays.bytes()
        };
        groups.into_par_iter().enumerate().map(batch).collect()
    }
}

/// The tokens of an example for one of the models, with the stop.
struct Script {
    shape: usize,
    example: Example,
    layout: Layout,
    tokens: Vec<u32>,
}

impl Script {
    /// Augmentation now and then makes a mesh too long, or opens a regular one.
    fn new(shape: usize, example: Example, order: &Order, is_loose: bool) -> Option<Self> {
        let layout = Layout::by_part(&example.ordered)?;
        if order.condition.is_some() {
            let tokens = [example.ordered.vertex_script(), vec![VertexSequence::STOP]].concat();
            return Some(Self { shape, example, layout, tokens });
        }
        let layout = is_loose.then(|| Layout::loose(&example.ordered)).flatten().unwrap_or(layout);
        let is_closed = example.style.is_regular();
        let mut tokens =
            layout.face_script(|colour| if is_closed { nearest_entry(&order.palette, colour) } else { 0 })?;
        let is_usable = !is_closed || !tokens.contains(&Choice::Nothing.token(0));
        tokens.push(Choice::Nothing.token(0));
        is_usable.then_some(Self { shape, example, layout, tokens })
    }
}

fn vertex_arrays(scripts: &[Script], steps: usize, condition: Condition, random: &mut Random) -> Arrays {
    let (mut features, mut tokens, mut lowest, mut kinds, mut scored) = (vec![], vec![], vec![], vec![], vec![]);
    for Script { example: Example { given, .. }, tokens: script, .. } in scripts {
        let mut sequence = VertexSequence::new(Draw::zeroed(), script, *given);
        let (mut rows, mut bounds, mut allowed) = (vec![[0.0; VertexSequence::FEATURES]; script.len()], vec![], vec![]);
        for (&token, row) in script.iter().zip(&mut rows) {
            sequence.features(row);
            let allows = sequence.allows();
            bounds.push(i64::from((0..=token).find(|&value| allows(value)).unwrap_or(token)));
            if sequence.cursor().1 == 0 {
                allowed.extend((0..VertexSequence::KINDS as u32).map(|kind| allows(kind) || kind == token));
            }
            sequence.push(token);
        }
        features.push(rows);
        lowest.push(bounds);
        kinds.push(allowed);
        scored.push(Vec::from_iter((0..script.len()).map(|token| token >= 4 * given)));
        tokens.push(Vec::from_iter(script.iter().copied().map(i64::from)));
    }
    let mut arrays = Arrays::default();
    arrays.add("features", Dtype::F32, &[steps, 4, VertexSequence::FEATURES], &features);
    arrays.add("tokens", Dtype::I64, &[steps, 4], &tokens);
    arrays.add("lowest", Dtype::I64, &[steps, 4], &lowest);
    arrays.add("kinds", Dtype::BOOL, &[steps, VertexSequence::KINDS], &kinds);
    arrays.add("scored", Dtype::BOOL, &[steps, 4], &scored);
    let surfaces = scripts.iter().map(|script| script.example.polygons.triangulated());
    match condition {
        Condition::None => {}
        Condition::Picture => {
            let pictures =
                surfaces.map(|surface| Picture::new(PHOTO_SIDE, PHOTO_SIDE, &photograph(&surface, PHOTO_SIDE, random)));
            let tokens = pictures.map(|picture| picture.map(|picture| picture.tokens()).unwrap_or_default());
            arrays.add("picture", Dtype::F32, &[CONTEXT_TOKENS, Picture::TOKEN], &Vec::from_iter(tokens));
        }
        Condition::Voxels => {
            let voxels = surfaces.map(|surface| {
                let voxels = Voxels::of_surface(&surface);
                // Grids that people paint by hand are coarser.
                let cubes = random.range(5.0, 40.0);
                let coarse = voxels.cells().map(|(centre, _)| ((centre * cubes / 2.0).floor(), None));
                (cubes < 14.0).then(|| Voxels::of_cubes(coarse).ok()).flatten().unwrap_or(voxels.clone()).tokens()
            });
            arrays.add("voxels", Dtype::F32, &[CONTEXT_TOKENS, Voxels::TOKEN], &Vec::from_iter(voxels));
        }
    }
    arrays
}

fn face_arrays(scripts: &[Script], steps: usize, palette: &[Colour]) -> Arrays {
    let rows = scripts.iter().map(|script| script.layout.points.len()).max().unwrap_or(1).next_multiple_of(PADDING);
    let (mut positions, mut points, mut features, mut numbers) = (vec![], vec![], vec![], vec![]);
    let (mut hints, mut valid, packed) = (vec![], vec![], packed(palette));
    for Script { example, layout, tokens: script, .. } in scripts {
        let ((own_positions, own_points), is_closed) = (layout.encoder_inputs(rows), example.style.is_regular());
        let mut sequence = FaceSequence::new(Draw::zeroed(), &layout.points, script, is_closed);
        let (mut own_features, mut own_numbers) = (vec![[0.0; FaceSequence::FEATURES]; script.len()], vec![]);
        let (mut own_hints, mut own_valid) = (Vec::<u16>::new(), Vec::<bool>::new());
        for (&token, row) in script.iter().zip(&mut own_features) {
            sequence.features(&packed, row);
            let options = sequence.options();
            own_hints.extend(&options.hints[..rows]);
            own_valid.extend(options.valid[..rows].as_flattened());
            own_valid.push(options.may_skip);
            // Both colours count from 1, so that 0 is none.
            let is_coloured = is_closed && matches!(Choice::of(token), Choice::Close(_));
            let colours = [is_coloured.then_some((token >> 16) as u8), sequence.neighbour_colour()];
            own_numbers.extend(
                sequence
                    .focus()
                    .into_iter()
                    .chain([Choice::of(token).number().min(2 * rows), 1])
                    .map(|number| number as i64),
            );
            own_numbers.extend(colours.map(|colour| colour.map_or(0, |colour| i64::from(colour) + 1)));
            sequence.push(token);
        }
        positions.push(own_positions);
        points.push(own_points);
        features.push(own_features);
        numbers.push(own_numbers);
        hints.push(own_hints);
        valid.push(own_valid);
    }
    let mut arrays = Arrays::default();
    arrays.add("positions", Dtype::F32, &[rows, 3], &positions);
    arrays.add("points", Dtype::F32, &[rows, Layout::FEATURES], &points);
    arrays.add("features", Dtype::F32, &[steps, FaceSequence::FEATURES], &features);
    arrays.add("numbers", Dtype::I64, &[steps, 8], &numbers);
    arrays.add("hints", Dtype::I16, &[steps, rows], &hints);
    arrays.add("valid", Dtype::BOOL, &[steps, 2 * rows + 1], &valid);
    arrays
}
