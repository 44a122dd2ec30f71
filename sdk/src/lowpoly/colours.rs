//! A pack's palette.

use super::PolygonMesh;
use crate::geometry::Colour;
use glam::Vec3;
use propsmith_kernels::tokens::PALETTE;

/// A colour this far from the nearest wanted one has its logit lowered by a half.
const TOLERANCE: f32 = 12.0;
/// Of so many colours looked at, one is wanted if at least so many are like it.
const WITNESSES: (usize, usize) = (400, 8);

/// A region with fewer votes follows all faces of its colour.
const FEWEST_VOTES: usize = 6;

fn squared_distance(a: Colour, b: Colour) -> f32 {
    Vec3::from(a.map(f32::from)).distance_squared(b.map(f32::from).into())
}

fn count_alike(colours: &[Colour], colour: Colour) -> usize {
    colours.iter().filter(|&&other| squared_distance(colour, other) < 4.0 * TOLERANCE * TOLERANCE).count()
}

/// The place of the nearest colour in a palette.
pub fn nearest_entry(palette: &[Colour], colour: Colour) -> u8 {
    (0..palette.len()).min_by_key(|&entry| squared_distance(palette[entry], colour) as u32).unwrap_or(0) as u8
}

/// A word for each colour, red lowest.
pub fn packed(palette: &[Colour]) -> Vec<u32> {
    palette.iter().map(|&[red, green, blue]| u32::from_le_bytes([red, green, blue, 0])).collect()
}

/// Logits that favour the entries like the commoner of some colours. With no colours, they are zero.
pub(super) fn bias_towards(palette: &[Colour], colours: &[Colour]) -> [f32; PALETTE] {
    let seen: Vec<Colour> = colours.iter().copied().step_by(colours.len() / WITNESSES.0 + 1).collect();
    let is_common = |colour: &&Colour| count_alike(&seen, **colour) * WITNESSES.0 >= WITNESSES.1 * seen.len();
    let wanted: Vec<Colour> = seen.iter().filter(is_common).copied().collect();
    std::array::from_fn(|entry| {
        let nearest = wanted.iter().map(|&colour| squared_distance(palette[entry], colour)).reduce(f32::min);
        nearest.map_or(0.0, |squared| -squared / (2.0 * TOLERANCE * TOLERANCE))
    })
}

/// Gives each region of one colour in one part, and its mirror image, the colour that a guide has there. A vote is a
/// triangle of the mesh, and what the guide shows at it.
pub(super) fn repaint(parts: &mut [PolygonMesh], votes: &[(usize, Colour)]) {
    let place =
        |part: &PolygonMesh| (part.bounds().centre().with_x(part.bounds().centre().x.abs()) * 500.0).round().as_ivec3();
    let mut regions = Vec::new();
    for part in &*parts {
        let own = place(part);
        regions.extend(
            part.faces
                .iter()
                .zip(&part.colours)
                .flat_map(|(face, &colour)| std::iter::repeat_n((own, colour), face.len() - 2)),
        );
    }
    // Of a picture's shades of one paint, the lit one is the truest.
    let winner = |votes: Vec<Colour>| {
        let seen: Vec<Colour> = votes.iter().copied().step_by(votes.len() / 64 + 1).collect();
        seen.iter()
            .copied()
            .max_by_key(|&colour| count_alike(&seen, colour) * (200 + colour.map(usize::from).iter().sum::<usize>()))
    };
    let mut chosen = std::collections::HashMap::new();
    for part in parts {
        let own = place(part);
        for colour in &mut part.colours {
            *colour = *chosen.entry((own, *colour)).or_insert_with(|| {
                let alike = votes.iter().filter(|(triangle, _)| regions[*triangle].1 == *colour);
                let here: Vec<Colour> =
                    alike.clone().filter(|(triangle, _)| regions[*triangle].0 == own).map(|vote| vote.1).collect();
                winner(if here.len() >= FEWEST_VOTES { here } else { alike.map(|vote| vote.1).collect() })
                    .unwrap_or(*colour)
            });
        }
    }
}
