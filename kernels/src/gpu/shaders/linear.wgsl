// activation(bias + input x matrix + residual), in f32 from packed halves. A workgroup makes up to 8 x 32 outputs.
// The inputs are dealt out to 16 slices in fours, so that even a few rows keep many lanes busy. Each slice sums in
// ascending order, and then the slices are added in order.

struct Params {
    rows: u32,
    inputs: u32,
    outputs: u32,
    has_residual: u32,
    activation: u32,
    table_rows: u32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read_write> output: array<f32>;
@group(0) @binding(2) var<storage> input: array<vec4f>;
@group(0) @binding(3) var<storage> residual: array<f32>;
@group(0) @binding(4) var<storage> table: array<vec4f>;
@group(0) @binding(5) var<storage> index: array<u32>;
@group(0) @binding(6) var<storage> weights: array<vec4u>;

// The quads of inputs that a slice takes at once. Being fixed, it lets all of their loads be under way together.
override ROUNDS: u32;
// The rows of a tile, up to `MOST_ROWS`. No sum depends on it.
override ROWS: u32;
// Whether the rows of the input are whole quads.
override IS_ALIGNED: bool;
// Whether to do the work of normalise.wgsl first. The rows must then be whole quads, and be taken at once.
override NORMALISES: bool;

const MOST_ROUNDS = 6u;
const MOST_ROWS = 8u;
const QUADS = 8u;
const SLICES = 16u;
const LANES = QUADS * SLICES;

// First the rows of inputs with each lane's sum of squares behind them, and in the end each lane's sums.
const SQUARES = MOST_ROWS * MOST_ROUNDS * SLICES;
var<workgroup> tile: array<vec4f, MOST_ROWS * LANES>;

fn input_value(at: u32) -> f32 {
    return input[at / 4u][at % 4u];
}

// Four values of a row, with zeros past its end.
fn input_quad(row: u32, quad: u32) -> vec4f {
    let columns = 4u * quad + vec4u(0u, 1u, 2u, 3u);
    let at = row * params.inputs + min(columns, vec4u(params.inputs - 1u));
    var values: vec4f;
    if IS_ALIGNED {
        values = input[at.x / 4u];
    } else {
        values = vec4f(input_value(at.x), input_value(at.y), input_value(at.z), input_value(at.w));
    }
    return select(vec4f(), values, columns < vec4u(params.inputs));
}

fn widen(halves: vec2u) -> vec4f {
    return vec4f(unpack2x16float(halves.x), unpack2x16float(halves.y));
}

// Puts the rows into the tile. Each is fetched by as many lanes as there are slices.
fn fetch_rows(item: u32, first_row: u32, first_quad: u32, lane: u32) {
    let slot = lane / SLICES;
    let own = lane % SLICES;
    let row = item * params.rows + min(first_row + slot, params.rows - 1u);
    var values: array<vec4f, MOST_ROUNDS>;
    var squares = vec4f();
    for (var round = 0u; round < ROUNDS; round++) {
        values[round] = input_quad(row, first_quad + round * SLICES + own);
        squares = fma(values[round], values[round], squares);
    }
    if NORMALISES {
        var shifts: array<vec4f, MOST_ROUNDS>;
        if params.table_rows != 0u {
            let quads = params.inputs / 4u;
            let start = 2u * quads * (item * params.table_rows + min(index[item], params.table_rows - 1u));
            for (var round = 0u; round < ROUNDS; round++) {
                let quad = round * SLICES + own;
                let at = start + min(quad, quads - 1u);
                values[round] *= 1.0 + table[at];
                shifts[round] = select(vec4f(), table[at + quads], quad < quads);
            }
        }
        tile[SQUARES + lane].x = dot(squares, vec4f(1.0));
        workgroupBarrier();
        var total = 0.0;
        for (var other = 0u; other < SLICES; other++) {
            total += tile[SQUARES + slot * SLICES + other].x;
        }
        let factor = inverseSqrt(total / f32(params.inputs) + 1e-5);
        for (var round = 0u; round < ROUNDS; round++) {
            values[round] = fma(values[round], vec4f(factor), shifts[round]);
        }
    }
    for (var round = 0u; round < ROUNDS; round++) {
        tile[(slot * ROUNDS + round) * SLICES + own] = values[round];
    }
    workgroupBarrier();
}

@compute @workgroup_size(LANES)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let across = (params.outputs + 4u * QUADS - 1u) / (4u * QUADS);
    let first_row = workgroup_number(group) / across * ROWS;
    if first_row >= params.rows {
        return;
    }
    let quad = workgroup_number(group) % across * QUADS + lane % QUADS;
    let slice = lane / QUADS;
    let input_quads = (params.inputs + 3u) / 4u;
    let line = across * QUADS;

    // In the end, the lanes of slice `n` finish row `n`.
    let finishes = slice < min(ROWS, params.rows - first_row);
    let start = (group.z * params.rows + first_row + slice) * params.outputs;
    let columns = 4u * quad + vec4u(0u, 1u, 2u, 3u);
    let bias = weights[quad].xy;
    var total = vec4f();
    if finishes && params.has_residual != 0u {
        let at = start + min(columns, vec4u(params.outputs - 1u));
        total = vec4f(residual[at.x], residual[at.y], residual[at.z], residual[at.w]);
    }

    var sums: array<vec4f, MOST_ROWS>;
    for (var first_quad = 0u; first_quad < input_quads; first_quad += ROUNDS * SLICES) {
        var halves: array<array<vec4u, 2>, MOST_ROUNDS>;
        for (var round = 0u; round < ROUNDS; round++) {
            let at = (1u + 2u * min(first_quad + round * SLICES + slice, input_quads - 1u)) * line + quad;
            halves[round] = array(weights[at], weights[at + line]);
        }
        fetch_rows(group.z, first_row, first_quad, lane);
        for (var round = 0u; round < ROUNDS; round++) {
            let pairs = halves[round];
            let lines = mat4x4f(widen(pairs[0].xy), widen(pairs[0].zw), widen(pairs[1].xy), widen(pairs[1].zw));
            for (var row = 0u; row < ROWS; row++) {
                let values = tile[(row * ROUNDS + round) * SLICES + slice];
                let half = fma(lines[1], values.yyyy, fma(lines[0], values.xxxx, sums[row]));
                sums[row] = fma(lines[3], values.wwww, fma(lines[2], values.zzzz, half));
            }
        }
        workgroupBarrier();
    }

    for (var row = 0u; row < ROWS; row++) {
        tile[row * LANES + lane] = sums[row];
    }
    workgroupBarrier();
    if !finishes {
        return;
    }
    total += widen(bias);
    for (var other = 0u; other < SLICES; other++) {
        total += tile[slice * LANES + other * QUADS + lane % QUADS];
    }
    total = select(total, max(total, vec4f()), params.activation != 0u);
    total = select(total, total * total, params.activation == 2u);
    for (var place = 0u; place < 4u; place++) {
        if columns[place] < params.outputs {
            output[start + columns[place]] = total[place];
        }
    }
}
