// Brute-force nearest neighbours, an invocation for each query. Nearest first; ties go to the lower index.

struct Params {
    queries: u32,
    sources: u32,
    count: u32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read_write> output: array<u32>;
@group(0) @binding(2) var<storage> queries: array<f32>;
@group(0) @binding(3) var<storage> sources: array<f32>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let query = invocation(id);
    if query >= params.queries {
        return;
    }
    let row = id.z * params.queries + query;
    let point = vec3f(queries[3u * row], queries[3u * row + 1u], queries[3u * row + 2u]);
    var gaps: array<f32, 32>;
    var nearest: array<u32, 32>;
    for (var index = 0u; index < params.sources; index++) {
        let at = 3u * (id.z * params.sources + index);
        let offset = point - vec3f(sources[at], sources[at + 1u], sources[at + 2u]);
        let gap = dot(offset, offset);
        if index < params.count || gap < gaps[params.count - 1u] {
            var slot = min(index, params.count - 1u);
            for (; slot > 0u && gap < gaps[slot - 1u]; slot--) {
                gaps[slot] = gaps[slot - 1u];
                nearest[slot] = nearest[slot - 1u];
            }
            gaps[slot] = gap;
            nearest[slot] = index;
        }
    }
    for (var slot = 0u; slot < params.count; slot++) {
        output[row * params.count + slot] = nearest[slot];
    }
}
