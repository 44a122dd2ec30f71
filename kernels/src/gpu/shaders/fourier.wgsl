// Each position, then for each octave its sines and cosines, from a period of 4 down.

struct Params {
    rows: u32,
    columns: u32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read_write> output: array<f32>;
@group(0) @binding(2) var<storage> positions: array<f32>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let element = invocation(id);
    if element >= params.rows * params.columns {
        return;
    }
    let row = id.z * params.rows + element / params.columns;
    let column = element % params.columns;
    var value = positions[3u * row + column % 3u];
    if column >= 3u {
        // WGSL bounds the error of sin and cos only within half a turn of zero.
        let turns = ldexp(value, i32((column - 3u) / 6u) - 2);
        let angle = 6.283185307 * (turns - round(turns));
        value = select(cos(angle), sin(angle), (column - 3u) % 6u < 3u);
    }
    output[row * params.columns + column] = value;
}
