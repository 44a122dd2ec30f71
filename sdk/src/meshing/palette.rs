//! Reduces the patches' colours to a few flat ones, so that borders are clean.

use super::net::NO_NEIGHBOUR;
use crate::finishing::PALETTE_SIZE;
use crate::geometry::Colour;
use glam::Vec3;

/// Colours closer than this are one paint. Channels run from -1 to 1.
const SAME_PAINT: f32 = 0.22;
/// A quad counts half when its colour changes this much to its neighbours: it is then likely a blend of two paints.
const BLURRED: f32 = 0.04;
/// The least share of the surface that earns a colour.
const LEAST_SHARE: f32 = 0.004;
/// A patch of one colour with fewer quads takes the colour around it.
const SPECK: usize = 14;
const BINS: usize = 16;

/// The palette, and each quad's entry in it.
pub fn quantise(colours: &[Vec3], neighbours: &[[u32; 4]]) -> (Vec<Colour>, Vec<u8>) {
    let mut histogram = vec![(Vec3::ZERO, 0.0); BINS.pow(3)];
    for (&colour, neighbours) in colours.iter().zip(neighbours) {
        let others = neighbours.iter().filter_map(|&other| colours.get(other as usize));
        let change = others.map(|other| other.distance_squared(colour)).fold(0.0, f32::max);
        let weight = 1.0 / (1.0 + change / (BLURRED * BLURRED));
        let bin = ((colour + 1.0) * (BINS as f32 / 2.0 - 0.001)).as_usizevec3();
        let (sum, total) = &mut histogram[(bin.x * BINS + bin.y) * BINS + bin.z];
        (*sum, *total) = (*sum + colour * weight, *total + weight);
    }
    let paints =
        modes(histogram.into_iter().filter(|bin| bin.1 > 0.0).map(|(sum, total)| (sum / total, total)).collect());
    let nearest = |colour: &Vec3| {
        let gaps = (0..).zip(&paints).map(|(label, paint)| (paint.distance_squared(*colour), label));
        gaps.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(0, |(_, label)| label)
    };
    let mut labels: Vec<u8> = colours.iter().map(nearest).collect();
    remove_specks(&mut labels, neighbours);
    (
        paints.iter().map(|paint| ((*paint + 1.0) * 127.5 + 0.5).to_array().map(|channel| channel as u8)).collect(),
        labels,
    )
}

/// The densest colours of a histogram, each of which claims the bins around it.
fn modes(mut bins: Vec<(Vec3, f32)>) -> Vec<Vec3> {
    let least = LEAST_SHARE * bins.iter().map(|bin| bin.1).sum::<f32>();
    let mut paints: Vec<(Vec3, f32)> = Vec::new();
    while let Some(&(peak, _)) = bins.iter().max_by(|a, b| a.1.total_cmp(&b.1)).filter(|_| paints.len() < PALETTE_SIZE)
    {
        let claimed = bins.extract_if(.., |bin| bin.0.distance(peak) < SAME_PAINT);
        let (sum, weight) =
            claimed.fold((Vec3::ZERO, 0.0), |(sum, total), (colour, weight)| (sum + colour * weight, total + weight));
        let colour = sum / weight;
        if paints.is_empty()
            || (weight >= least && paints.iter().all(|paint| paint.0.distance(colour) > 1.2 * SAME_PAINT))
        {
            paints.push((colour, weight));
        }
    }
    // What lies between two paints and covers less than either is the blur along their border.
    let is_blend = |&(colour, weight): &(Vec3, f32)| {
        let ends = || paints.iter().filter(|end| end.0 != colour && 2.0 * end.1 > weight).map(|end| end.0);
        ends().any(|a| ends().any(|b| a.distance(colour) + colour.distance(b) < 1.06 * a.distance(b)))
    };
    let (first, rest) = paints.split_at(paints.len().min(1));
    first.iter().chain(rest.iter().filter(|paint| !is_blend(paint))).map(|paint| paint.0).collect()
}

fn remove_specks(labels: &mut [u8], neighbours: &[[u32; 4]]) {
    let (mut seen, mut patch) = (vec![false; labels.len()], Vec::new());
    for start in 0..labels.len() {
        if std::mem::replace(&mut seen[start], true) {
            continue;
        }
        let (mut around, mut grown) = ([0; PALETTE_SIZE], 0);
        patch.clear();
        patch.push(start);
        while let Some(&quad) = patch.get(grown) {
            grown += 1;
            for other in neighbours[quad].into_iter().filter(|&other| other != NO_NEIGHBOUR).map(|other| other as usize)
            {
                if labels[other] != labels[start] {
                    around[usize::from(labels[other])] += 1;
                } else if !std::mem::replace(&mut seen[other], true) {
                    patch.push(other);
                }
            }
        }
        let commonest = (0..).zip(around).filter(|(_, sides)| *sides > 0).max_by_key(|(_, sides)| *sides);
        if let Some((label, _)) = commonest.filter(|_| patch.len() < SPECK) {
            patch.iter().for_each(|&quad| labels[quad] = label);
        }
    }
}
