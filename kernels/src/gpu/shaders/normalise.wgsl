// RMS normalisation, a workgroup for each row. With a table, one of its rows scales and shifts the result.

struct Params {
    rows: u32,
    columns: u32,
    table_rows: u32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read_write> output: array<f32>;
@group(0) @binding(2) var<storage> input: array<f32>;
@group(0) @binding(3) var<storage> table: array<f32>;
@group(0) @binding(4) var<storage> index: array<u32>;

var<workgroup> squares: array<f32, 64>;

@compute @workgroup_size(64)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let row = workgroup_number(group);
    if row >= params.rows {
        return;
    }
    let start = (group.z * params.rows + row) * params.columns;
    var sum = 0.0;
    for (var column = lane; column < params.columns; column += 64u) {
        sum += input[start + column] * input[start + column];
    }
    squares[lane] = sum;
    workgroupBarrier();
    var total = 0.0;
    for (var other = 0u; other < 64u; other++) {
        total += squares[other];
    }
    let factor = inverseSqrt(total / f32(params.columns) + 1e-5);
    for (var column = lane; column < params.columns; column += 64u) {
        var value = input[start + column] * factor;
        if params.table_rows != 0u {
            let table_row = group.z * params.table_rows + min(index[group.z], params.table_rows - 1u);
            let at = 2u * table_row * params.columns + column;
            value = value * (1.0 + table[at]) + table[at + params.columns];
        }
        output[start + column] = value;
    }
}
