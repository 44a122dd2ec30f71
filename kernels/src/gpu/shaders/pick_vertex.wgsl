// Appends the next token of a vertex sequence, a workgroup for each item.

struct Params {
    scores: u32,
    keys: u32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read_write> sequences: array<VertexSequence>;
@group(0) @binding(2) var<storage> scores: array<f32>;
@group(0) @binding(3) var<storage> keys: array<f32>;

// For each earlier vertex, the logits of its three copies.
var<workgroup> copies: array<vec3f, 256>;

fn allows(item: u32, vertex: u32, place: u32, token: u32) -> bool {
    let start = sequences[item].part_start;
    let is_half = sequences[item].tokens[start][0] == HALF;
    let previous = max(vertex, 1u) - 1u;
    var is_tied = sequences[item].tokens[vertex][0] == SAME_PART;
    var must_rise = true;
    for (var at = 1u; at < 4u; at++) {
        let earlier = sequences[item].tokens[previous][at];
        is_tied = is_tied && (at >= place || sequences[item].tokens[vertex][at] == earlier);
        must_rise = must_rise && (at <= place || earlier == LAST);
    }
    if place > 0u {
        let lowest = select(0u, sequences[item].tokens[previous][place] + u32(must_rise), is_tied);
        return token >= max(lowest, select(0u, MIDDLE, is_half && place == 3u)) && token <= LAST;
    }
    let may_end = vertex >= start + select(3u, 2u, is_half);
    if token == STOP {
        return may_end;
    }
    return vertex < MAX_VERTICES && select(vertex == 0u || may_end, vertex > 0u && !must_rise, token == SAME_PART);
}

@compute @workgroup_size(64)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let item = group.z;
    var draw = sequences[item].draw;
    let is_running = draw.status == RUNNING;
    let vertex = draw.count / 4u;
    let place = draw.count % 4u;
    let count = min(params.scores, 256u);
    let own = item * params.scores;
    let sources = select(vertex, 0u, params.keys == 0u);
    var highest = -1e30;
    for (var earlier = lane; earlier < sources; earlier += 64u) {
        var sums = vec3f();
        for (var channel = 0u; channel < 32u; channel++) {
            let at = own + 512u + channel;
            sums += vec3f(scores[at], scores[at + 32u], scores[at + 64u]) * keys[item * params.keys + 32u * (earlier + 1u) + channel];
        }
        sums *= inverseSqrt(32.0);
        copies[earlier] = sums;
        highest = max(max(highest, sums.x), max(sums.y, sums.z));
    }
    let previous = select(sequences[item].tokens[max(vertex, 1u) - 1u][place], 0u, vertex == 0u);
    for (var token = lane; token < count; token += 64u) {
        weights[token] = scores[own + token];
        if params.keys != 0u {
            weights[token] += scores[own + 256u + (token - previous) % 256u];
        }
        highest = max(highest, weights[token]);
    }
    let peak = peak_and_sum(lane, vec2f(highest)).x;
    for (var token = lane; token < count; token += 64u) {
        var weight = below(weights[token], peak);
        for (var earlier = 0u; earlier < sources; earlier++) {
            let same = sequences[item].tokens[earlier][place];
            let values = vec3u(same, LAST - same, sequences[item].tokens[earlier][select(5u - place, 1u, place <= 1u)]);
            for (var way = 0u; way < 3u; way++) {
                if values[way] == token {
                    weight += below(copies[earlier][way], peak);
                }
            }
        }
        weights[token] = select(0.0, weight, allows(item, vertex, place, token));
    }
    let token = choose(lane, count, &draw, 0u, sequences[item].tokens[vertex][place]);
    storageBarrier();
    if lane != 0u || !is_running {
        return;
    }
    if token != NO_TOKEN {
        sequences[item].tokens[vertex][place] = token;
        draw.count++;
        if place == 0u && token == STOP {
            draw.status = STOPPED;
        } else if place == 0u && token != SAME_PART {
            sequences[item].part_start = vertex;
        }
    }
    sequences[item].draw = draw;
}
