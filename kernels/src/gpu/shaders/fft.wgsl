// One pass of a 3D Fourier transform, a workgroup for each line: radix 2, decimation in time. It transforms the
// slowest axis and stores it as the fastest.

struct Params {
    length: u32,
    size: u32,
    is_fixed_point: u32,
    direction: f32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read_write> output: array<vec2f>;
@group(0) @binding(2) var<storage> input: array<vec2u>;
@group(0) @binding(3) var<storage> twiddles: array<vec2f>;

const SPLAT_UNIT = 65536.0;

var<workgroup> values: array<vec2f, 256>;

fn load(at: u32) -> vec2f {
    if params.is_fixed_point != 0u {
        return vec2f(bitcast<vec2i>(input[at])) / SPLAT_UNIT;
    }
    return bitcast<vec2f>(input[at]);
}

@compute @workgroup_size(64)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let size = params.size;
    let line = workgroup_number(group);
    if line * size >= params.length {
        return;
    }
    let plane = params.length / size;
    let start = group.z * params.length + line;
    for (var place = lane; place < size; place += 64u) {
        values[place] = load(start + (reverseBits(place) >> (32u - firstTrailingBit(size))) * plane);
    }
    workgroupBarrier();
    for (var span = 1u; span < size; span *= 2u) {
        for (var pair = lane; pair < size / 2u; pair += 64u) {
            let even = pair / span * 2u * span + pair % span;
            let turn = twiddles[pair % span * (size / 2u / span)] * vec2f(1.0, params.direction);
            let odd = values[even + span];
            let turned = vec2f(odd.x * turn.x - odd.y * turn.y, odd.y * turn.x + odd.x * turn.y);
            values[even + span] = values[even] - turned;
            values[even] += turned;
        }
        workgroupBarrier();
    }
    for (var place = lane; place < size; place += 64u) {
        output[group.z * params.length + line * size + place] = values[place];
    }
}
