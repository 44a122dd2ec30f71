//! The shader, parameters and workgroups of each op.

use crate::op::{Grid, HEAD_WIDTH, Node, Op, Step};

/// Invocations in a workgroup of a shader that numbers them with `invocation()`.
const WORKGROUP: usize = 64;
/// Workgroups along x before they wrap into y. `shared/invocation.wgsl` has the same number.
const WRAP: usize = 32_768;

/// The most rows, and the columns, that a workgroup of `linear.wgsl` makes.
pub const TILE: [usize; 2] = [8, 32];
/// The inputs that it takes in a round, and the most that it takes at once.
const ROUND: usize = 64;
pub const INPUTS_AT_ONCE: usize = 6 * ROUND;
/// The queries that a workgroup of `attention.wgsl` serves.
const QUERIES: usize = 8;

pub struct Shader {
    pub name: &'static str,
    pub source: &'static str,
    /// The values of its `override` declarations. Each set of them is a pipeline to compile.
    pub constants: Vec<(&'static str, usize)>,
}

#[derive(Clone, Copy)]
enum Value {
    Whole(u32),
    Real(f32),
}

impl From<usize> for Value {
    fn from(value: usize) -> Self {
        Self::Whole(value as u32)
    }
}

impl From<f32> for Value {
    fn from(value: f32) -> Self {
        Self::Real(value)
    }
}

pub struct Launch {
    pub shader: Shader,
    /// The members of the shader's `Params`, by name and in order.
    parameters: Vec<(&'static str, Value)>,
    pub workgroups: [u32; 2],
}

/// `launch!(shader + shared files, workgroups, member = value, ...)`.
macro_rules! launch {
    ($name:literal $(+ $shared:literal)*, $workgroups:expr $(, $member:ident = $value:expr)* $(,)?) => {{
        let workgroups: usize = $workgroups;
        Launch {
            shader: Shader {
                name: $name,
                source: concat!(
                    include_str!(concat!("shaders/", $name, ".wgsl")),
                    include_str!("shaders/shared/invocation.wgsl"),
                    $(include_str!(concat!("shaders/shared/", $shared, ".wgsl")),)*
                ),
                constants: Vec::new(),
            },
            parameters: vec![$((stringify!($member), Value::from($value))),*],
            workgroups: [workgroups.min(WRAP) as u32, workgroups.div_ceil(WRAP) as u32],
        }
    }};
}

impl Launch {
    pub fn of(node: &Node) -> Self {
        let (rows, columns, length) = (node.output.rows, node.output.columns, node.output.len());
        let each = |invocations: usize| invocations.div_ceil(WORKGROUP);
        let whole = |value: u32| value as usize;
        match node.op {
            Op::Linear { input, residual, activation, normalisation, .. } => {
                let (height, parts) = (if rows == 1 { 1 } else { TILE[0] }, input.columns.div_ceil(INPUTS_AT_ONCE));
                launch!(
                    "linear",
                    rows.div_ceil(height) * columns.div_ceil(TILE[1]),
                    rows = rows,
                    inputs = input.columns,
                    outputs = columns,
                    has_residual = usize::from(residual.is_some()),
                    activation = activation as usize,
                    table_rows = normalisation.and_then(|first| first.modulation).map_or(0, |(table, _)| table.rows),
                )
                .with_constants(&[
                    ("ROUNDS", input.columns.div_ceil(parts * ROUND)),
                    ("ROWS", height),
                    ("IS_ALIGNED", input.columns.is_multiple_of(4).into()),
                    ("NORMALISES", normalisation.is_some().into()),
                ])
            }
            Op::Normalise { modulation, .. } => launch!(
                "normalise",
                rows,
                rows = rows,
                columns = columns,
                table_rows = modulation.map_or(0, |(table, _)| table.rows),
            ),
            Op::Attention { positions, falloff, .. } => launch!(
                "attention",
                rows.div_ceil(QUERIES) * columns / HEAD_WIDTH,
                rows = rows,
                width = columns,
                falloff = positions.map_or(0.0, |_| falloff),
            ),
            Op::Fourier { .. } => launch!("fourier", each(length), rows = rows, columns = columns),
            Op::Fps { points } => launch!("fps", 1, points = points.rows, count = rows),
            Op::Knn { sources, .. } => {
                launch!("knn", each(rows), queries = rows, sources = sources.rows, count = columns)
            }
            Op::Gather { table, .. } => {
                launch!("gather", each(length), rows = rows, columns = columns, table_rows = table.rows)
            }
            Op::Combine { second, factors, .. } => launch!(
                "combine",
                each(length),
                length = length,
                columns = columns,
                run = rows / second.rows,
                first_factor = factors[0],
                second_factor = factors[1],
            ),
            Op::MaxPool { input } => {
                launch!("max_pool", each(length), length = length, columns = columns, group = input.rows / rows)
            }
            Op::Concat { first, .. } => launch!("concat", each(length), length = length, first_length = first.len()),
            Op::Copy { .. } => launch!("copy", each(length), length = length),
            Op::Zero => launch!("zero", each(length), length = length),
            Op::Count => launch!("count", each(length), length = length),
            Op::Noise { stream, .. } => {
                launch!("noise" + "gaussian", each(length), length = length, stream = whole(stream))
            }
            Op::Mix { table, stream, .. } => {
                launch!(
                    "mix" + "gaussian",
                    each(length),
                    length = length,
                    table_rows = table.rows,
                    stream = whole(stream)
                )
            }
            Op::Step(Step { tables, streams, guidance, .. }) => launch!(
                "step" + "gaussian",
                1,
                length = length,
                table_rows = tables[0].rows,
                estimate_stream = whole(streams[0]),
                update_stream = whole(streams[1]),
                is_paired = usize::from(guidance.is_some()),
                first_factor = guidance.map_or(1.0, |factors| factors[0]),
                second_factor = guidance.map_or(0.0, |factors| factors[1]),
            ),
            Op::Remember { input, turn, first_row, rotated } => launch!(
                "remember" + "rotary",
                each(input.rows * columns),
                rows = input.rows,
                input_columns = input.columns,
                cache_rows = rows,
                columns = columns,
                has_turn = usize::from(turn.is_some()),
                first_row = first_row,
                rotated = rotated,
            ),
            Op::Recall { cache, first_row, .. } => {
                launch!(
                    "recall" + "rotary",
                    columns / HEAD_WIDTH,
                    width = columns,
                    cache_rows = cache.rows,
                    first_row = first_row
                )
            }
            Op::DescribeVertex { .. } => {
                launch!("describe_vertex" + "draw" + "vertices", each(length), length = length)
            }
            Op::PickVertex { scores, keys } => launch!(
                "pick_vertex" + "draw" + "vertices" + "choose" + "gaussian",
                1,
                scores = scores.len(),
                keys = keys.map_or(0, |keys| keys.len()),
            ),
            Op::DescribeFace { encoded, .. } => {
                launch!(
                    "describe_face" + "draw" + "faces",
                    each(length),
                    length = length,
                    rows = encoded.rows,
                    width = encoded.columns
                )
            }
            Op::PickFace { keys, .. } => {
                launch!("pick_face" + "draw" + "faces" + "choose" + "gaussian", 1, keys = keys.len())
            }
            Op::PreparePatches { .. } => launch!("prepare_patches", each(length), rows = rows),
            Op::Project { patches, .. } => {
                launch!("project" + "patches", each(rows), points = rows, patches = patches.right.rows)
            }
            Op::AreaWeights { radius, .. } => launch!("area_weights", rows.div_ceil(4), points = rows, radius = radius),
            Op::Splat { points, grid } => {
                launch!("splat" + "cube", each(points.rows), points = points.rows).on_cube(grid)
            }
            Op::Fft { twiddles, inverse, fixed_point, .. } => launch!(
                "fft",
                rows / (2 * twiddles.rows),
                length = rows,
                size = 2 * twiddles.rows,
                is_fixed_point = usize::from(fixed_point),
                direction = if inverse { 1.0 } else { -1.0 },
            ),
            Op::Poisson { resolution, sigma, .. } => launch!("poisson", each(rows), size = resolution, sigma = sigma),
            Op::Level { points, grid, .. } => launch!("level" + "cube", 1, points = points.rows).on_cube(grid),
            Op::Indicator { .. } => launch!("indicator", each(length), length = length),
            Op::Field { patches, indicator_grid, grid, blocks, .. } => launch!(
                "field" + "patches" + "cube",
                each(length),
                patches = patches.right.rows,
                has_blocks = usize::from(blocks.is_some()),
                origin_x = grid.origin[0],
                origin_y = grid.origin[1],
                origin_z = grid.origin[2],
                spacing = grid.spacing,
                width = grid.size[0],
                height = grid.size[1],
                depth = grid.size[2],
            )
            .on_cube(indicator_grid),
        }
    }

    fn with_constants(mut self, constants: &[(&'static str, usize)]) -> Self {
        self.shader.constants.extend(constants);
        self
    }

    /// Adds the members that `shared/cube.wgsl` reads.
    fn on_cube(mut self, Grid { origin: [x, y, z], spacing, size }: Grid) -> Self {
        let reals = [("cube_x", x), ("cube_y", y), ("cube_z", z), ("cube_spacing", spacing)];
        self.parameters.extend(reals.map(|(name, value)| (name, value.into())));
        self.parameters.push(("cube_size", size[0].into()));
        self
    }

    /// The contents of the uniform buffer.
    pub fn words(&self) -> Vec<u32> {
        let word = |&(_, value): &(_, Value)| match value {
            Value::Whole(whole) => whole,
            Value::Real(real) => real.to_bits(),
        };
        let mut words: Vec<u32> = self.parameters.iter().map(word).collect();
        words.resize(words.len().next_multiple_of(4), 0);
        words
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tokens::{FaceSequence, PALETTE, VertexSequence};
    use crate::{Activation, Builder, PATCH_CHANNELS, ShapeError, Sides, Weights};
    use std::collections::BTreeSet;
    use wgpu::naga;

    fn every_op() -> Result<Vec<Node>, ShapeError> {
        let mut b = Builder::default();
        let (points, seed, table) = (b.zero(8, 3)?, b.zero(1, 2)?, b.zero(1, 4)?);
        b.linear(points, &Weights::diagonal(&[1.0; 3]).into(), None, Activation::None)?;
        let (qkv, raw) = (b.noise(seed, 0, 8, 96)?, b.zero(8, PATCH_CHANNELS)?);
        b.normalise(qkv, None)?;
        b.attention(qkv, None, 0.0)?;
        b.fourier(points, 1)?;
        b.fps(points, 2)?;
        let nearest = b.knn(points, points, 2)?;
        b.gather(points, nearest)?;
        b.combine(points, points, [1.0; 2])?;
        b.max_pool(points, 2)?;
        b.concat(points, points)?;
        let open = b.begin_loop([points])?;
        let next = b.mix([open.state[0]; 3], table, open.turn, seed, 0)?;
        b.end_loop(open, [next], 2)?;
        let right = b.prepare_patches(points, raw)?;
        let (patches, grid) = (Sides { right, left: right }, Grid { origin: [0.0; 3], spacing: 1.0, size: [16; 3] });
        let oriented = b.project(points, patches)?;
        b.area_weights(oriented, 1.0)?;
        let indicator = b.poisson(oriented, grid, 1.0)?;
        b.field(patches, indicator, grid, grid)?;
        let (vertices, faces) =
            (b.zero(1, size_of::<VertexSequence>() / 4)?, b.zero(1, size_of::<FaceSequence>() / 4)?);
        let (cache, row, turn) = (b.cache(8, 64)?, b.zero(1, 96)?, b.zero(1, 1)?);
        b.attend(row, cache, turn, 0)?;
        b.describe_vertex(vertices)?;
        let (kinds, scores) = (b.zero(1, VertexSequence::KINDS)?, b.zero(1, FaceSequence::SCORES)?);
        b.pick_kind(vertices, kinds)?;
        let palette = b.zero(PALETTE, 1)?;
        b.describe_face(faces, cache, palette)?;
        b.pick_face(faces, scores, cache)?;
        let (tables, streams) = ([table; 2], [0; 2]);
        let step = Step { velocity: points, previous: points, tables, turn, seed, streams, guidance: None };
        Ok([b.finish(&[]).nodes, vec![Node { op: Op::Step(step), output: points }]].concat())
    }

    #[test]
    fn every_shader_is_valid_and_laid_out_as_it_is_launched() {
        let mut checked = BTreeSet::new();
        for node in every_op().unwrap() {
            let Launch { shader, parameters, .. } = Launch::of(&node);
            let module = naga::front::wgsl::parse_str(shader.source)
                .unwrap_or_else(|error| panic!("{}: {}", shader.name, error.emit_to_string(shader.source)));
            naga::valid::Validator::new(naga::valid::ValidationFlags::all(), naga::valid::Capabilities::default())
                .validate(&module)
                .unwrap_or_else(|error| panic!("{}: {error:?}", shader.name));

            let params = module.types.iter().find(|(_, ty)| ty.name.as_deref() == Some("Params")).unwrap().1;
            let naga::TypeInner::Struct { members, .. } = &params.inner else { panic!("Params is no struct") };
            let is_real = |member: &naga::StructMember| {
                module.types[member.ty].inner == naga::TypeInner::Scalar(naga::Scalar::F32)
            };
            let declared: Vec<_> = members.iter().map(|m| (m.offset, m.name.as_deref().unwrap(), is_real(m))).collect();
            let sent =
                (0..).step_by(4).zip(parameters).map(|(at, (name, value))| (at, name, matches!(value, Value::Real(_))));
            assert_eq!(declared, sent.collect::<Vec<_>>(), "{}", shader.name);

            for (name, size) in
                [("VertexSequence", size_of::<VertexSequence>()), ("FaceSequence", size_of::<FaceSequence>())]
            {
                let twin = module.types.iter().find(|(_, ty)| ty.name.as_deref() == Some(name));
                assert!(twin.is_none_or(|(_, ty)| ty.inner.size(module.to_ctx()) as usize == size), "{name}");
            }

            let bindings = module.global_variables.iter().filter(|(_, global)| global.binding.is_some()).count();
            let has_weights = matches!(node.op, Op::Linear { .. });
            assert_eq!(bindings, 2 + node.op.operands().len() + usize::from(has_weights), "{}", shader.name);
            checked.insert(format!("{}.wgsl", shader.name));
        }
        let folder = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/src/gpu/shaders")).unwrap();
        let files = folder.map(|entry| entry.unwrap().file_name().into_string().unwrap());
        assert_eq!(checked, files.filter(|name| name.ends_with(".wgsl")).collect());
    }
}
