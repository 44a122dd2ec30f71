// activation(bias + input x matrix + residual). An invocation sums a tile of 4 x 4 outputs in ascending order, in
// f32, from halves packed four to an element.

struct Params {
    rows: u32,
    inputs: u32,
    outputs: u32,
    has_residual: u32,
    activation: u32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read_write> output: array<f32>;
@group(0) @binding(2) var<storage> input: array<f32>;
@group(0) @binding(3) var<storage> residual: array<f32>;
@group(0) @binding(4) var<storage> weights: array<vec2u>;

fn four_weights(at: u32) -> vec4f {
    return vec4f(unpack2x16float(weights[at].x), unpack2x16float(weights[at].y));
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let quads = (params.outputs + 3u) / 4u;
    let quad = invocation(id) % quads;
    let first_row = invocation(id) / quads * 4u;
    if first_row >= params.rows {
        return;
    }
    let rows = id.z * params.rows + min(first_row + vec4u(0u, 1u, 2u, 3u), vec4u(params.rows - 1u));
    let starts = rows * params.inputs;
    let bias = four_weights(quad);
    var sums = mat4x4f(bias, bias, bias, bias);
    for (var k = 0u; k < params.inputs; k++) {
        let line = four_weights((k + 1u) * quads + quad);
        sums[0] += line * input[starts.x + k];
        sums[1] += line * input[starts.y + k];
        sums[2] += line * input[starts.z + k];
        sums[3] += line * input[starts.w + k];
    }
    for (var row = 0u; row < min(4u, params.rows - first_row); row++) {
        for (var column = 0u; column < min(4u, params.outputs - 4u * quad); column++) {
            let at = rows[row] * params.outputs + 4u * quad + column;
            var value = sums[row][column];
            if params.has_residual != 0u {
                value += residual[at];
            }
            if params.activation != 0u {
                value = max(value, 0.0);
            }
            output[at] = select(value, value * value, params.activation == 2u);
        }
    }
}
