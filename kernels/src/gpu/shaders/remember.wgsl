// Writes the last columns of some rows into a cache, and turns the keys among them.

struct Params {
    rows: u32,
    input_columns: u32,
    cache_rows: u32,
    columns: u32,
    has_turn: u32,
    first_row: u32,
    rotated: u32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read_write> cache: array<f32>;
@group(0) @binding(2) var<storage> input: array<f32>;
@group(0) @binding(3) var<storage> turns: array<u32>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let row = invocation(id) / params.columns;
    let column = invocation(id) % params.columns;
    if row >= params.rows {
        return;
    }
    let turn = select(0u, turns[id.z * params.has_turn], params.has_turn != 0u);
    let start = (id.z * params.rows + row + 1u) * params.input_columns - params.columns;
    var value = input[start + column];
    if column < params.rotated {
        value = rotated(value, input[start + (column ^ 1u)], column, turn);
    }
    cache[(id.z * params.cache_rows + params.first_row + turn + row) * params.columns + column] = value;
}
