//! One augmented mesh.

use crate::augment::Variation;
use glam::Vec3;
use propsmith::lowpoly::{Lattice, LatticeMesh, PolygonMesh, Style};
use propsmith_kernels::noise::Random;

/// The share of regular examples that start from some given parts.
const COMPLETED_SHARE: f32 = 0.1;
/// The share of raw examples that are turned any way, and so count as fragments of no class.
const TUMBLED_SHARE: f32 = 0.45;

pub struct Example {
    pub style: Style,
    pub polygons: PolygonMesh,
    pub ordered: LatticeMesh,
    /// How many vertex tokens' worth of it is given, in vertices.
    pub given: usize,
}

impl Example {
    pub fn plain(style: Style, polygons: PolygonMesh) -> Self {
        Self { style, ordered: LatticeMesh::new(&polygons, Lattice::around(polygons.bounds())), polygons, given: 0 }
    }

    pub fn augmented(mut style: Style, source: &PolygonMesh, is_guided: bool, random: &mut Random) -> Self {
        let (bounds, mut mesh) = (source.bounds(), source.clone());
        mesh = mesh.moved(false, |point| (point - bounds.centre()) * 2.0 / bounds.size().max_element());
        if random.chance(0.5) {
            mesh = mesh.moved(true, |point| point.with_x(-point.x));
        }
        if style == Style::Fragment || (style == Style::Raw && random.chance(TUMBLED_SHARE)) {
            let order = random.pick(&[[0, 1, 2], [0, 2, 1], [0, 2, 1], [2, 1, 0], [2, 1, 0], [1, 0, 2]]);
            let signs = Vec3::new(1.0, random.pick(&[1.0, -1.0]), random.pick(&[1.0, -1.0]));
            let mirrors = (order != [0, 1, 2]) != (signs.element_product() < 0.0);
            (mesh, style) =
                (mesh.moved(mirrors, |point| Vec3::from(order.map(|axis| point[axis])) * signs), Style::Fragment);
        }
        let strength = match style {
            // Proportions that it cannot remember make the model read them from the guide.
            _ if is_guided => random.range(1.0, 4.0),
            Style::Procedural => 0.7,
            Style::Fitted => 1.2,
            Style::Raw | Style::Fragment => random.range(0.5, 2.0),
        };
        let variation = Variation::draw(random, strength, false, false);
        // Uneven warps across a prop would bend its flat faces, and make what was round oval.
        let is_round = (mesh.bounds().size().x / mesh.bounds().size().z - 1.0).abs() < 0.16;
        let (across, mut along) = (variation.position(Vec3::X).x, variation.position(Vec3::Z).z);
        along = if is_round && random.chance(0.9) { across } else { along };
        let is_even = random.chance(0.5);
        let height =
            |y: f32| if is_even { y * variation.position(Vec3::Y).y } else { variation.position(Vec3::Y * y).y };
        mesh = mesh.moved(false, |point| Vec3::new(point.x * across, height(point.y), point.z * along));
        for colour in &mut mesh.colours {
            let varied = variation.colour(Vec3::from(colour.map(f32::from)) / 127.5 - 1.0);
            *colour = ((varied + 1.0) * 127.5).to_array().map(|channel| channel as u8);
        }
        let example = Self::plain(style, mesh);
        if style.is_regular() && random.chance(COMPLETED_SHARE) { example.partly_given(random) } else { example }
    }

    /// Moves vertices a little, as the vertex model's mistakes do. Those of a hull may leave it concave.
    pub fn roughened(self, random: &mut Random) -> Self {
        let (seed, middle) = (random.below(1 << 30) as u64, self.polygons.bounds().centre().x);
        let roughen = |part: PolygonMesh| {
            let (bounds, is_hull) = (part.bounds(), part.faces.iter().all(|face| face.len() == 3));
            part.moved(false, |point| {
                // Mirror images move alike.
                let key = point.with_x((point.x - middle).abs()).dot(Vec3::new(17.0, 301.0, 4099.0));
                let mut own = Random::new(seed, key.abs() as u32);
                let slip =
                    if own.chance(0.15) { own.range(-0.02, 0.02).min(0.2 * bounds.size().min_element()) } else { 0.0 };
                if is_hull {
                    point.lerp(bounds.centre(), own.range(0.0, 0.55).powi(2))
                } else {
                    point + own.pick(&[Vec3::Y, Vec3::Z]) * slip
                }
            })
        };
        Self::plain(self.style, self.polygons.parts().into_iter().map(roughen).collect())
    }

    /// Moves some parts to the front: the low ones, the high ones, or any.
    fn partly_given(self, random: &mut Random) -> Self {
        let (mut parts, lattice) = (self.polygons.parts(), Lattice::around(self.polygons.bounds()));
        let upwards = random.pick(&[1.0, -1.0, 0.0]);
        random.shuffle(&mut parts);
        parts.sort_by(|a, b| {
            (a.bounds().centre().y * upwards + 0.0).total_cmp(&(b.bounds().centre().y * upwards + 0.0))
        });
        let (given, rest) = parts.split_at(1 + random.below(parts.len() - 1));
        let [mut ordered, rest] =
            [given, rest].map(|parts| LatticeMesh::new(&parts.iter().cloned().collect(), lattice));
        let given = ordered.vertex_script().len() / 4;
        ordered.parts.extend(rest.parts);
        Self { ordered, given, ..self }
    }
}
