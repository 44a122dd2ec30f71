// One row of the table for each index. An index past the end takes the last row.

struct Params {
    rows: u32,
    columns: u32,
    table_rows: u32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read_write> output: array<u32>;
@group(0) @binding(2) var<storage> table: array<u32>;
@group(0) @binding(3) var<storage> indices: array<u32>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let element = invocation(id);
    if element >= params.rows * params.columns {
        return;
    }
    let row = id.z * params.rows + element / params.columns;
    let column = element % params.columns;
    let source = id.z * params.table_rows + min(indices[row], params.table_rows - 1u);
    output[row * params.columns + column] = table[source * params.columns + column];
}
