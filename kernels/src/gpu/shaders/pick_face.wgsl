// Appends the next token of a face sequence, a workgroup for each item. Lanes judge the vertices; lane 0 appends.

struct Params {
    keys: u32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read_write> sequences: array<FaceSequence>;
@group(0) @binding(2) var<storage> scores: array<f32>;
@group(0) @binding(3) var<storage> keys: array<f32>;

const POINTER = 81u;
const SCORES = 421u;
const NOTHING = 512u;
// Above a vertex's 16 hint bits: whether it may be the next corner, and whether the last.
const MAY_FOLLOW = 0x10000u;
const MAY_CLOSE = 0x20000u;

var<workgroup> options: array<u32, 256>;

fn image(vertex: u32) -> u32 {
    return sequences[item].points[vertex][1];
}

fn point(vertex: u32) -> vec4i {
    return vec4i(bytes(sequences[item].points[vertex][0])) - vec4i(bytes(sequences[item].points[sequences[item].first][0]));
}

fn whole_cross(a: vec3i, b: vec3i) -> vec3i {
    return a.yzx * b.zxy - a.zxy * b.yzx;
}

fn is_on_plane(normal: vec3i, offset: vec3i) -> bool {
    return u32(abs(dot(normal, offset))) < u32(dot(abs(normal), vec3i(1)));
}

fn is_along_axis(offset: vec3i) -> bool {
    return dot(abs(sign(offset)), vec3i(1)) == 1;
}

fn options_by_edges(vertex: u32) -> u32 {
    let first = sequences[item].first;
    let current = sequences[item].current;
    let length = sequences[item].face_length;
    var is_unused = true;
    var may_follow = length > 0u && vertex != current && point(vertex).w == 0;
    var may_close = length > 1u;
    var hints = 0u;
    for (var index = 0u; index < sequences[item].corner_count; index++) {
        let corner = corner_at(index);
        let leaves = corner.start == vertex;
        let arrives = corner.end == vertex;
        is_unused = is_unused && !leaves;
        if length > 0u && corner.patch_number == sequences[item].patch_number {
            let is_open = corner.state != PAIRED;
            hints |= u32(is_open && leaves && corner.end == current) << 2u;
            hints |= u32(is_open && arrives && corner.start == first) << 3u;
            hints |= u32(is_open && leaves) << 4u;
            hints |= u32(corner.start == image(vertex) && corner.end == image(current)) << 5u;
            hints |= u32(corner.end == image(vertex) && corner.start == image(first)) << 6u;
            may_follow = may_follow && !(arrives && corner.start == current) && !(leaves && index >= sequences[item].face_start);
            may_close = may_close && !(leaves && corner.end == first);
        }
    }
    return hints | u32(is_unused) | select(0u, MAY_FOLLOW, may_follow) | select(0u, MAY_CLOSE, may_follow && may_close);
}

fn hints_by_geometry(vertex: u32, normal: vec3i, wrap: vec3i, edge: vec3i) -> u32 {
    let from_first = point(vertex).xyz;
    let from_current = from_first - point(sequences[item].current).xyz;
    let misfit = from_first - edge;
    let distance = clamp(firstLeadingBit(u32(1 + dot(from_first, from_first) + dot(from_current, from_current))), 3u, 18u) - 3u;
    let planes = (u32(is_on_plane(normal, from_first)) << 7u) | (u32(is_on_plane(wrap, from_current)) << 8u);
    let axes = (u32(is_along_axis(from_current)) << 10u) | (u32(is_along_axis(from_first)) << 11u);
    return planes | (u32(dot(misfit, misfit) <= 3) << 9u) | axes | (distance << 12u);
}

fn logit(vertex: u32, closes: u32, hints: u32) -> f32 {
    let pointer = item * SCORES + closes * POINTER;
    var sum = 0.0;
    for (var channel = 0u; channel < 64u; channel++) {
        sum += scores[pointer + channel] * keys[item * params.keys + 64u * vertex + channel];
    }
    sum = sum / 8.0 + scores[pointer + 80u];
    for (var bit = 0u; bit < 16u; bit++) {
        sum += f32((hints >> bit) & 1u) * scores[pointer + 64u + bit];
    }
    return sum;
}

// Leaves the weight of each choice in `weights`.
fn weigh_choices(lane: u32) {
    let count = sequences[item].point_count;
    for (var vertex = lane; vertex < count; vertex += 64u) {
        options[vertex] = options_by_edges(vertex);
    }
    workgroupBarrier();
    let current = point(sequences[item].current).xyz;
    let edge = current - point(previous_vertex()).xyz;
    var lowest_unused = count;
    var wrap = vec3i();
    for (var vertex = 0u; vertex < count; vertex++) {
        lowest_unused = min(lowest_unused, select(count, vertex, (options[vertex] & 1u) == 1u));
        let offset = point(vertex).xyz - current;
        if (options[vertex] & MAY_FOLLOW) != 0u && (all(wrap == vec3i()) || dot(wrap, offset) > 0) {
            wrap = whole_cross(edge, offset);
        }
    }
    var normal = vec3i();
    for (var index = sequences[item].face_start; index < sequences[item].corner_count; index++) {
        normal += whole_cross(point(corner_at(index).start).xyz, point(corner_at(index).end).xyz);
    }
    let length = sequences[item].face_length;
    for (var vertex = lane; vertex < MAX_VERTICES; vertex += 64u) {
        var own = 0u;
        if vertex < count {
            own = options[vertex] | (u32(vertex == lowest_unused) << 1u);
            if length > 0u {
                own |= hints_by_geometry(vertex, normal, wrap, edge);
            } else if vertex >= sequences[item].patch_vertex && vertex <= lowest_unused {
                own |= MAY_FOLLOW;
            }
        }
        for (var closes = 0u; closes < 2u; closes++) {
            weights[2u * vertex + closes] = -1e30;
            if (own & (MAY_FOLLOW << closes)) != 0u {
                weights[2u * vertex + closes] = logit(vertex, closes, own);
            }
        }
    }
    if lane == 0u {
        let may_skip = select(sequences[item].closed == 0u && length == 2u && starts_on_edge(), lowest_unused == count, length == 0u);
        weights[NOTHING] = select(-1e30, scores[item * SCORES + 2u * POINTER], may_skip);
    }
    exponentiate(lane, NOTHING + 1u);
}

fn exponentiate(lane: u32, count: u32) {
    let peak = survey(lane, count).x;
    for (var token = lane; token < count; token += 64u) {
        weights[token] = select(0.0, below(weights[token], peak), weights[token] > -1e29);
    }
}

fn set_byte(corner: u32, byte: u32, value: u32) {
    let word = &sequences[item].corners[corner][byte / 4u];
    *word = insertBits(*word, value, 8u * (byte % 4u), 8u);
}

fn extend_face(vertex: u32) {
    let own = &sequences[item];
    var state = OPEN;
    for (var index = 0u; index < (*own).corner_count; index++) {
        let corner = corner_at(index);
        if corner.start == vertex && corner.end == (*own).current && corner.patch_number == (*own).patch_number {
            set_byte(index, 6u, PAIRED);
            state = PAIRED;
        }
    }
    let low = (*own).current | (vertex << 8u) | (previous_vertex() << 16u);
    (*own).corners[(*own).corner_count] = array(low, (*own).patch_number | (state << 16u));
    (*own).corner_count++;
    (*own).face_length++;
    (*own).current = vertex;
}

fn start_face() {
    let own = &sequences[item];
    (*own).face_start = (*own).corner_count;
    (*own).face_length = 0u;
    (*own).across = (*own).corner_count - 1u;
    let reopens = (*own).closed == 1u && (*own).draw.count >= (*own).draw.scripted;
    for (var index = 0u; index < (*own).corner_count; index++) {
        let corner = corner_at(index);
        if corner.state == OPEN || (reopens && corner.state == BORDER) {
            (*own).across = index;
            (*own).patch_number = corner.patch_number;
            (*own).face_length = 1u;
            (*own).first = corner.end;
            (*own).current = corner.end;
            extend_face(corner.start);
            return;
        }
    }
}

fn push(token: u32) {
    let own = &sequences[item];
    (*own).tokens[(*own).draw.count] = token;
    (*own).draw.count++;
    let number = token & 0xffffu;
    let vertex = number / 2u;
    if number == NOTHING && (*own).face_length == 0u {
        (*own).draw.status = STOPPED;
        return;
    } else if number == NOTHING {
        (*own).corner_count = (*own).face_start;
        set_byte((*own).across, 6u, BORDER);
        start_face();
    } else if (*own).face_length == 0u {
        (*own).first = vertex;
        (*own).current = vertex;
        (*own).patch_vertex = vertex;
        (*own).face_length = 1u;
        (*own).patch_number = (*own).patches;
        (*own).patches++;
    } else {
        extend_face(vertex);
        if number % 2u == 1u {
            extend_face((*own).first);
            for (var index = (*own).face_start; index < (*own).corner_count; index++) {
                set_byte(index, 3u, token >> 16u);
            }
            set_byte((*own).face_start, 2u, vertex);
            set_byte((*own).corner_count - 1u, 7u, 1u);
            start_face();
        }
    }
    if (*own).draw.count == 768u || (*own).corner_count + 3u > 1536u {
        (*own).draw.status = STUCK;
    }
}

@compute @workgroup_size(64)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    item = group.z;
    var draw = sequences[item].draw;
    let is_running = draw.status == RUNNING;
    let scripted = sequences[item].tokens[min(draw.count, 767u)];
    weigh_choices(lane);
    let number = choose(lane, NOTHING + 1u, &draw, 1u, scripted & 0xffffu);
    workgroupBarrier();
    let bonus = item * SCORES + 2u * POINTER + 1u;
    for (var entry = lane; entry < 256u; entry += 64u) {
        var is_used = false;
        for (var index = 0u; index < sequences[item].face_start; index++) {
            is_used = is_used || corner_at(index).colour == entry;
        }
        let bonuses = select(0.0, scores[bonus], entry == neighbour_colour()) + select(0.0, scores[bonus + 1u], is_used);
        weights[entry] = scores[bonus + 2u + entry] + sequences[item].colour_bias[entry] + bonuses;
    }
    exponentiate(lane, 256u);
    var colour_draw = draw;
    colour_draw.temperature = 1.0;
    colour_draw.nucleus = 0.8;
    let colour = sample(lane, 256u, colour_draw, 2u) & 255u;
    storageBarrier();
    if lane == 0u && is_running {
        sequences[item].draw = draw;
        if number != NO_TOKEN {
            push(select(number | ((number % 2u * colour) << 16u), scripted, draw.count < draw.scripted));
        }
    }
}
