
// Nucleus sampling by a workgroup of 64, as in cpu/pick.rs. Every lane must call these.
const NO_TOKEN = 0xffffffffu;

var<workgroup> weights: array<f32, 513>;
var<workgroup> tempered: array<f32, 513>;
var<workgroup> members: array<f32, 513>;
var<workgroup> partials: array<vec2f, 64>;

// The greatest x and the sum of the y that the lanes pass.
fn peak_and_sum(lane: u32, own: vec2f) -> vec2f {
    workgroupBarrier();
    partials[lane] = own;
    workgroupBarrier();
    var all = vec2f(-1e30, 0.0);
    for (var other = 0u; other < 64u; other++) {
        all = vec2f(max(all.x, partials[other].x), all.y + partials[other].y);
    }
    return all;
}

// The greatest of the weights, and their sum.
fn survey(lane: u32, count: u32) -> vec2f {
    workgroupBarrier();
    var own = vec2f(-1e30, 0.0);
    for (var token = lane; token < count; token += 64u) {
        own = vec2f(max(own.x, weights[token]), own.y + weights[token]);
    }
    return peak_and_sum(lane, own);
}

fn below(logit: f32, peak: f32) -> f32 {
    return exp(max(logit - peak, -30.0));
}

fn sample(lane: u32, count: u32, draw: Draw, stream: u32) -> u32 {
    let best = survey(lane, count).x;
    var sum = 0.0;
    for (var token = lane; token < count; token += 64u) {
        tempered[token] = select(0.0, pow(weights[token] / best, 1.0 / draw.temperature), weights[token] > best * 1e-5);
        sum += tempered[token];
    }
    let total = peak_and_sum(lane, vec2f(sum)).y;
    sum = 0.0;
    for (var token = lane; token < count; token += 64u) {
        let weight = tempered[token];
        var ahead = 0.0;
        for (var other = 0u; other < select(0u, count, weight > 0.0); other++) {
            let its = tempered[other];
            ahead += select(0.0, its, its > weight || (its == weight && other < token));
        }
        members[token] = select(0.0, weight, ahead <= draw.nucleus * total);
        sum += members[token];
    }
    let kept = peak_and_sum(lane, vec2f(sum)).y;
    var left = random_units(vec2u(draw.seed_low, draw.seed_high), stream, draw.count).x * kept;
    var chosen = NO_TOKEN;
    for (var token = 0u; token < count && left >= 0.0; token++) {
        chosen = select(chosen, token, members[token] > 0.0);
        left -= members[token];
    }
    return chosen;
}

// Takes the scripted token or samples one, and keeps the score.
fn choose(lane: u32, count: u32, draw: ptr<function, Draw>, stream: u32, scripted: u32) -> u32 {
    let sampled = sample(lane, count, *draw, stream);
    let all = survey(lane, count);
    let token = select(sampled, scripted, (*draw).count < (*draw).scripted);
    if token == NO_TOKEN {
        (*draw).status = STUCK;
    } else {
        (*draw).bits += log2(max(all.y, 1e-30) / max(weights[token], 1e-30));
        (*draw).hits += u32(weights[token] == all.x);
    }
    return token;
}
