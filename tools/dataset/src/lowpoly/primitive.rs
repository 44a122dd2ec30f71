//! The simple solids that may stand in for a piece of a mesh: boxes, tapered boxes, prisms and lathes.

use super::solids::{loft, simplified};
use glam::{Vec2, Vec3};
use propsmith::geometry::{Bounds, Scan, UNPAINTED};
use propsmith::lowpoly::PolygonMesh;
use std::f32::consts::{PI, TAU};

/// Lengths are for a shape of size 2.
const THINNEST: f32 = 0.032;
const SLICES: usize = 48;
const MOST_RINGS: usize = 7;

/// A place along the axis, and the low and high corner of the section there.
type Ring = [f32; 5];

/// Similar sections along one axis.
#[derive(Clone)]
pub struct Loft {
    axis: usize,
    /// 4 for rectangles.
    pub sides: usize,
    rings: Vec<Ring>,
}

fn split([along, low_u, low_v, high_u, high_v]: Ring) -> (f32, Vec2, Vec2) {
    let (low, high) = (Vec2::new(low_u, low_v), Vec2::new(high_u, high_v));
    (along, low.midpoint(high), (high - low) / 2.0)
}

fn ring(along: f32, centre: Vec2, half: Vec2) -> Ring {
    let half = half.max(Vec2::splat(THINNEST / 2.0));
    [along, centre.x - half.x, centre.y - half.y, centre.x + half.x, centre.y + half.y]
}

/// The axis, then the two across it. X comes first among those.
fn axes(axis: usize) -> [usize; 3] {
    [[0, 1, 2], [1, 0, 2], [2, 0, 1]][axis]
}

impl Loft {
    /// Lofts around some triangles. If they are `central`, they are the +X half of what the lofts go around.
    pub fn candidates(triangles: &[[Vec3; 3]], central: bool, round: usize) -> Vec<Self> {
        let mut lofts = Vec::new();
        for axis in 0..3 {
            let slices = slices(triangles, axis, central);
            let Some((first, last)) = slices.first().zip(slices.last()) else { continue };
            let bound =
                |at: usize, pick: fn(f32, f32) -> f32| slices.iter().map(|slice| slice[at]).fold(first[at], pick);
            let plain = [first[0], last[0]]
                .map(|along| [along, bound(1, f32::min), bound(2, f32::min), bound(3, f32::max), bound(4, f32::max)]);
            let half = split(plain[0]).2;
            // Sides are flat only if all sections have one shape.
            let shape = if half.max_element() < 1.2 * half.min_element() { Vec2::ONE } else { half };
            let similar = |&slice: &Ring| {
                let (along, centre, half) = split(slice);
                ring(along, centre, shape * (half / shape).element_sum() / 2.0)
            };
            for (sides, slices, plain) in [
                (4, slices.clone(), plain),
                (round, slices.iter().map(similar).collect(), plain.each_ref().map(similar)),
            ] {
                let paths = [0.03, 0.06, 0.12]
                    .map(|tolerance| simplified(&slices, tolerance))
                    .into_iter()
                    .chain([plain.into()]);
                lofts.extend(paths.map(|rings| Self { axis, sides, rings }.completed(central)));
            }
        }
        lofts.dedup_by(|a, b| (a.sides, &a.rings) == (b.sides, &b.rings));
        lofts.retain(|loft| loft.rings.len() <= if loft.sides == 4 { MOST_RINGS - 1 } else { MOST_RINGS });
        lofts
    }

    fn completed(mut self, central: bool) -> Self {
        if central && self.axis == 0 {
            let is_flat = (1..5).all(|at| (self.rings[0][at] - self.rings[1][at]).abs() < 0.02);
            let images = self.rings[1..].iter().rev().map(|&[along, a, b, c, d]| [-along, a, b, c, d]);
            self.rings = images.chain(self.rings[usize::from(is_flat)..].iter().copied()).collect();
        }
        self
    }

    /// Whether it is a box or a prism.
    pub fn is_straight(&self) -> bool {
        self.rings.iter().all(|ring| ring[1..] == self.rings[0][1..])
    }

    /// The same loft as a vessel, if the shape is open from above.
    pub fn hollowed(&self, scan: &Scan) -> Option<Self> {
        let (top, centre, half) = split(*self.rings.last().filter(|_| self.axis == 1)?);
        let depths = (1..).map(|step| top - 0.04 * step as f32).take_while(|&y| y > self.rings[0][0] + 0.04);
        let wall = (0.16 * half.min_element()).max(0.05);
        let mut floor = None;
        for y in depths.take_while(|&y| scan.sees(Vec3::new(centre.x, y, centre.y))) {
            let above = self.rings.iter().position(|ring| ring[0] > y)?;
            let ((low, _, from), (high, _, to)) = (split(self.rings[above - 1]), split(self.rings[above]));
            let share = ((from.lerp(to, (y - low) / (high - low)) - wall) / (half - wall)).min_element().min(1.0);
            let inner = |at: f32| (half - wall) * (1.0 + (share - 1.0) * (top - at) / (top - y));
            if self.rings[above..]
                .iter()
                .map(|&ring| split(ring))
                .any(|(at, _, outer)| (outer - inner(at)).min_element() < 0.02)
            {
                break;
            }
            floor = Some(ring(y, centre, inner(y)));
        }
        let inside = [
            ring(top, centre, half - wall),
            floor.filter(|floor| top - floor[0] > 0.1 && half.min_element() > 2.0 * wall)?,
        ];
        Some(Self { rings: [&self.rings[..], &inside].concat(), ..*self })
    }

    /// Makes values that are nearly equal to earlier ones equal, so that parts line up. `known` has them by axis.
    pub fn align(&mut self, known: &mut [Vec<f32>; 3]) {
        let mut snap = |axis: usize, value: f32| {
            let near = known[axis].iter().copied().find(|other| (other - value.abs()).abs() < 0.014);
            known[axis].extend(near.is_none().then_some(value.abs()));
            near.map_or(value, |near| near.copysign(value))
        };
        let [along, u, v] = axes(self.axis);
        for values in &mut self.rings {
            let (at, centre, half) = split(*values);
            *values = match self.sides {
                4 => std::array::from_fn(|index| snap([along, u, v, u, v][index], values[index])),
                _ => ring(snap(along, at), Vec2::new(snap(u, centre.x), snap(v, centre.y)), half),
            };
        }
    }

    /// Its faces, in the order of [`loft`].
    pub fn solid(&self) -> PolygonMesh {
        let [along, u, v] = axes(self.axis).map(|axis| Vec3::AXES[axis]);
        let outline = |&ring: &Ring| {
            let (at, centre, half) = split(ring);
            let corner = |side: usize| {
                let turn =
                    Vec2::from_angle((side as f32 + 0.5) * TAU / self.sides as f32) / (PI / self.sides as f32).cos();
                let point = centre + half * turn;
                along * at + u * point.x + v * point.y
            };
            (0..self.sides).map(corner).collect()
        };
        loft(&self.rings.iter().map(outline).collect::<Vec<_>>(), UNPAINTED)
    }
}

/// The box around each of some evenly spaced sections. The outer two are moved to the very ends.
fn slices(triangles: &[[Vec3; 3]], axis: usize, central: bool) -> Vec<Ring> {
    let ([along, u, v], bounds) = (axes(axis), Bounds::of(triangles.as_flattened().iter().copied()));
    let (start, length) = (bounds.min[along], bounds.size()[along]);
    if length < THINNEST / 2.0 {
        return Vec::new();
    }
    let (pitch, mut boxes) = (length / SLICES as f32, [(Vec2::INFINITY, Vec2::NEG_INFINITY); SLICES]);
    for (from, to) in triangles.iter().flat_map(|&[a, b, c]| [(a, b), (b, c), (c, a)]) {
        let [first, end] =
            [from[along].min(to[along]), from[along].max(to[along])].map(|at| ((at - start) / pitch + 0.5) as usize);
        for (slice, (low, high)) in boxes.iter_mut().enumerate().take(end).skip(first) {
            let point = from.lerp(to, (start + (slice as f32 + 0.5) * pitch - from[along]) / (to[along] - from[along]));
            (*low, *high) = (low.min(Vec2::new(point[u], point[v])), high.max(Vec2::new(point[u], point[v])));
        }
    }
    let slice = |(slice, &(low, high)): (usize, &(Vec2, Vec2))| {
        let low = if central && axis != 0 { low.with_x(-high.x) } else { low };
        ring(start + length * slice as f32 / (SLICES - 1) as f32, low.midpoint(high), (high - low) / 2.0)
    };
    let rings: Vec<Ring> = boxes.iter().enumerate().filter(|(_, (low, _))| low.is_finite()).map(slice).collect();
    if rings.len() < 2 { Vec::new() } else { rings }
}
