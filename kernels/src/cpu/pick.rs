//! Nucleus sampling (Holtzman et al. 2020) of the next token of a mesh, under its validity masks.

use super::Isa;
use super::math::exponentiate;
use super::recall::{peak, scaled_products};
use crate::noise::{unit, words};
use crate::tokens::{Choice, Draw, FaceSequence, MAX_VERTICES, VertexSequence};

/// Tokens less likely than this share of the likeliest are never drawn.
const NEGLIGIBLE: f32 = 1e-5;
/// Colours ignore the sequence's settings: careful corners should not make every prop the commonest colour.
const COLOUR_NUCLEUS: f32 = 0.8;
const VERTEX_STREAM: u32 = 0;
const CORNER_STREAM: u32 = 1;
const COLOUR_STREAM: u32 = 2;

/// Draws in proportion to the tempered weights of the nucleus, whose members each have less than its total ahead of
/// them. Of equal weights, the lower index is ahead. `None` if all weights are zero.
fn sample(weights: &[f32], draw: &Draw, stream: u32) -> Option<usize> {
    let (best, mut kept, mut count) = (peak(weights), [(0, 0.0); Choice::COUNT], 0);
    for (token, &weight) in weights.iter().enumerate().filter(|&(_, &weight)| weight > best * NEGLIGIBLE) {
        kept[count] = (
            token,
            if draw.temperature == 1.0 { weight / best } else { libm::powf(weight / best, 1.0 / draw.temperature) },
        );
        count += 1;
    }
    let kept = &kept[..count];
    let (total, mut nucleus) = (kept.iter().map(|&(_, weight)| weight).sum::<f32>(), [0.0; Choice::COUNT]);
    // Each verdict also settles every token on one side of it, so a few scattered ones leave little to sum.
    let rank = |&(token, weight): &(usize, f32)| u64::from(!weight.to_bits()) << 32 | token as u64;
    let (mut last_member, mut first_outsider) = (0, u64::MAX);
    for own in kept.iter().step_by(16).chain(kept).map(rank) {
        if last_member < own && own < first_outsider {
            let ahead: f32 = kept.iter().filter(|other| rank(other) < own).map(|&(_, weight)| weight).sum();
            *if ahead <= draw.nucleus * total { &mut last_member } else { &mut first_outsider } = own;
        }
    }
    for (entry, member) in kept.iter().zip(&mut nucleus) {
        *member = if rank(entry) <= last_member { entry.1 } else { 0.0 };
    }
    let seed = u64::from(draw.seed[0]) | u64::from(draw.seed[1]) << 32;
    let (mut left, mut chosen) =
        (unit(words(seed, stream, draw.count)[0]) * nucleus[..count].iter().sum::<f32>(), None);
    for (&(token, _), weight) in kept.iter().zip(nucleus).filter(|&(_, weight)| weight > 0.0) {
        if left >= 0.0 {
            chosen = Some(token);
        }
        left -= weight;
    }
    chosen
}

/// Takes the scripted token or samples one, and keeps the score.
fn choose(weights: &[f32], draw: &mut Draw, stream: u32, scripted: usize) -> Option<usize> {
    let Some(token) = (if draw.count < draw.scripted { Some(scripted) } else { sample(weights, draw, stream) }) else {
        draw.status = Draw::STUCK;
        return None;
    };
    let weight = weights.get(token).map_or(0.0, |&weight| weight);
    draw.bits += libm::log2f(weights.iter().sum::<f32>().max(1e-30) / weight.max(1e-30));
    draw.hits += u32::from(weight == peak(weights));
    Some(token)
}

pub fn vertex(isa: Isa, scores: &[f32], keys: &[f32], sequence: &mut VertexSequence) {
    if sequence.draw.status != Draw::RUNNING {
        return;
    }
    let ((vertex, place), mut weights) = (sequence.cursor(), [0.0; 256]);
    let weights = &mut weights[..scores.len().min(256)];
    if keys.is_empty() {
        weights.copy_from_slice(scores);
        exponentiate(isa, weights, peak(scores));
    } else {
        let previous = if vertex == 0 { 0 } else { sequence.tokens[vertex - 1][place] as usize };
        for (value, weight) in weights.iter_mut().enumerate() {
            *weight = scores[value] + scores[256 + value.wrapping_sub(previous) % 256];
        }
        let (key, mut copies) = (VertexSequence::KEY, [0.0; VertexSequence::COPIES * MAX_VERTICES]);
        let copies = &mut copies[..VertexSequence::COPIES * vertex];
        for (query, products) in scores[512..].chunks(key).zip(copies.chunks_mut(vertex.max(1))) {
            scaled_products(isa, query, &keys[key..], key, products);
        }
        let highest = peak(weights).max(peak(copies));
        exponentiate(isa, weights, highest);
        exponentiate(isa, copies, highest);
        for (way, copies) in copies.chunks(vertex.max(1)).enumerate() {
            for (earlier, weight) in copies.iter().enumerate() {
                weights[sequence.copies(earlier, place)[way] as usize] += weight;
            }
        }
    }
    let allows = sequence.allows();
    (0..).zip(&mut *weights).filter(|&(token, _)| !allows(token)).for_each(|(_, weight)| *weight = 0.0);
    let scripted = sequence.tokens[vertex][place] as usize;
    if let Some(token) = choose(weights, &mut sequence.draw, VERTEX_STREAM, scripted) {
        sequence.push(token as u32);
    }
}

pub fn face(isa: Isa, scores: &[f32], keys: &[f32], sequence: &mut FaceSequence) {
    if sequence.draw.status != Draw::RUNNING {
        return;
    }
    let (options, key) = (sequence.options(), FaceSequence::KEY);
    let (pointers, [nothing, neighbour_bonus, used_bonus, colours @ ..]) = scores.split_at(2 * FaceSequence::POINTER)
    else {
        return;
    };
    // The valid vertices are those of one part, which lie together.
    let is_valid = |valid: &[bool; 2]| valid[0];
    let first = options.valid.iter().position(is_valid).unwrap_or(0);
    let end = options.valid.iter().rposition(is_valid).map_or(0, |last| last + 1);
    let (mut logits, mut products) = ([f32::MIN; Choice::COUNT], [0.0; MAX_VERTICES]);
    for (closes, pointer) in pointers.chunks(FaceSequence::POINTER).enumerate() {
        scaled_products(isa, &pointer[..key], &keys[first * key..], key, &mut products[first..end]);
        for vertex in (first..end).filter(|&vertex| options.valid[vertex][closes]) {
            let hinted = (0..FaceSequence::HINTS).filter(|bit| options.hints[vertex] >> bit & 1 == 1);
            let start = products[vertex] + pointer[key + FaceSequence::HINTS];
            logits[2 * vertex + closes] = hinted.fold(start, |logit, bit| logit + pointer[key + bit]);
        }
    }
    logits[Choice::COUNT - 1] = if options.may_skip { *nothing } else { f32::MIN };
    let mut weights = logits;
    exponentiate(isa, &mut weights, peak(&logits));
    weights.iter_mut().zip(logits).filter(|&(_, logit)| logit == f32::MIN).for_each(|(weight, _)| *weight = 0.0);
    let scripted = sequence.tokens[sequence.draw.count as usize];
    let Some(number) = choose(&weights, &mut sequence.draw, CORNER_STREAM, Choice::of(scripted).number()) else {
        return;
    };
    let choice = Choice::of(number as u32);
    if sequence.draw.count < sequence.draw.scripted {
        return sequence.push(scripted);
    }
    let mut colour = 0;
    if let Choice::Close(_) = choice {
        let mut weights = sequence.colour_bias;
        sequence.colours().map(usize::from).for_each(|entry| weights[entry] = sequence.colour_bias[entry] + used_bonus);
        weights.iter_mut().zip(colours).for_each(|(weight, logit)| *weight += logit);
        sequence.neighbour_colour().into_iter().for_each(|entry| weights[usize::from(entry)] += neighbour_bonus);
        let highest = peak(&weights);
        exponentiate(isa, &mut weights, highest);
        colour = sample(&weights, &Draw { temperature: 1.0, nucleus: COLOUR_NUCLEUS, ..sequence.draw }, COLOUR_STREAM)
            .unwrap_or(0) as u8;
    }
    sequence.push(choice.token(colour));
}
