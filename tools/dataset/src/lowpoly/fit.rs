//! Brings an artist's design into a regular form: the mesh is cut into pieces, and each becomes a simple closed solid.

use super::primitive::Loft;
use super::solids::{assembled, hull};
use crate::build::SYMMETRIC;
use anyhow::Result;
use glam::Vec3;
use propsmith::geometry::{
    Bounds, Colour, PointIndex, Sample, Scan, TriangleMesh, UNPAINTED, by_area, closest_point, connected_parts,
    share_near,
};
use propsmith::lowpoly::PolygonMesh;
use propsmith_kernels::noise::Random;

const SAMPLES: usize = 6000;
/// A solid is scored at this many points of itself and of its piece.
const TRIALS: usize = 64;
const DEEPEST: usize = 5;
/// A vertex must save this much mean distance, on a shape of size 2.
const VERTEX_COST: f32 = 0.000_13;
/// A fit is kept if this share of the visible surface lies within this distance of it.
const FAITHFUL: (f32, f32) = (0.85, 0.05);
/// Nearer colours become one.
const SAME_COLOUR: f32 = 30.0;

/// Triangles that hang together, and the samples that can be seen on them.
#[derive(Default)]
struct Piece {
    triangles: Vec<[Vec3; 3]>,
    /// The scan's face that each triangle was cut from.
    faces: Vec<usize>,
    samples: Vec<Sample>,
}

#[derive(Clone)]
enum Solid {
    Loft(Loft),
    Hull(PolygonMesh),
}

/// Each solid with whether it has a twin, and what they cost together.
#[derive(Default)]
struct Fit {
    solids: Vec<(Solid, bool)>,
    cost: f32,
}

struct Fitter {
    scan: Scan,
    samples: Vec<Sample>,
    index: PointIndex,
    area: f32,
    symmetric: bool,
}

/// The regular form of a mesh, unless it would be a poor likeness. Only an `organic` one may have hulls for parts.
pub fn fitted_form(mesh: &TriangleMesh, organic: bool) -> Result<Option<PolygonMesh>> {
    let (scan, random) = (Scan::of(mesh)?, &mut Random::new(0, 0));
    let samples = scan.visible(SAMPLES, random)?;
    let points: Vec<Vec3> = samples.iter().map(|sample| sample.position).collect();
    let images: Vec<Vec3> = points.iter().take(1000).map(|point| point.with_x(-point.x)).collect();
    let symmetric = !organic && share_near(&images, scan.mesh(), 0.03) >= SYMMETRIC;
    let faces: Vec<usize> = (0..scan.mesh().triangles.len()).collect();
    let whole = Piece {
        triangles: faces.iter().map(|&face| scan.mesh().corners(face)).collect(),
        faces,
        samples: samples.clone(),
    };
    let mut is_seen = vec![false; whole.faces.len()];
    samples.iter().for_each(|sample| is_seen[sample.face] = true);
    let area = whole
        .faces
        .iter()
        .filter(|&&face| is_seen[face])
        .map(|&face| scan.mesh().area_normal(face).length() / 2.0)
        .sum();
    let fitter = Fitter { index: PointIndex::new(&points), scan, samples, area, symmetric };
    let whole = if symmetric { whole.side(0, 0.0, 1.0) } else { whole };

    let (mut known, mut solids) = ([vec![0.0], Vec::new(), vec![0.0]], Vec::new());
    for (mut solid, is_twinned) in fitter.fit_all(whole.parts(), 0, organic).solids {
        if let Solid::Loft(loft) = &mut solid {
            loft.align(&mut known);
        }
        solids.push((solid, is_twinned));
    }
    let fitted = assembled(fitter.painted(solids));
    let is_faithful = !is_featureless(&fitted) && {
        let surface = fitted.triangulated();
        let excess = by_area(&surface, 1000, random).filter(|&(_, point)| fitter.excess(point) > FAITHFUL.1).count();
        share_near(&points, &surface, FAITHFUL.1) >= FAITHFUL.0 && excess < 80
    };
    Ok(is_faithful.then_some(fitted))
}

/// A lone prism shows no class, and nor does a box with a few bits on it.
fn is_featureless(mesh: &PolygonMesh) -> bool {
    let (parts, volume) = (mesh.parts(), |mesh: &PolygonMesh| mesh.bounds().size().element_product());
    let is_the_bulk = |part: &PolygonMesh| part.positions.len() <= 12 && volume(part) > 0.7 * volume(mesh);
    mesh.faces.len() <= 10 || (parts.len() <= 5 && parts.iter().any(is_the_bulk))
}

impl Solid {
    fn mesh(&self) -> PolygonMesh {
        match self {
            Self::Loft(loft) => loft.solid(),
            Self::Hull(mesh) => mesh.clone(),
        }
    }
}

/// The nearest face, and its distance.
fn nearest_face(mesh: &TriangleMesh, point: Vec3) -> (usize, f32) {
    let distances = (0..mesh.triangles.len()).map(|face| closest_point(mesh.corners(face), point).distance(point));
    distances.enumerate().min_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or((0, f32::INFINITY))
}

impl Fitter {
    /// How far a point stands out in the open air.
    fn excess(&self, point: Vec3) -> f32 {
        if !self.scan.sees(point) {
            return 0.0;
        }
        let [(squared, nearest)] = self.index.nearest(point);
        let Sample { position, normal, .. } = self.samples[nearest as usize];
        (point - position).dot(normal).abs().max(squared.sqrt() - 0.03)
    }

    fn fit_all(&self, pieces: Vec<Piece>, depth: usize, organic: bool) -> Fit {
        pieces.iter().map(|piece| self.fit(piece, depth, organic)).fold(Fit::default(), |mut all, fit| {
            all.solids.extend(fit.solids);
            Fit { cost: all.cost + fit.cost, ..all }
        })
    }

    /// The cheapest of one solid, nothing, and the fits of the piece's own pieces.
    fn fit(&self, piece: &Piece, depth: usize, organic: bool) -> Fit {
        let (bounds, copies) = (piece.bounds(), if self.symmetric { 2.0 } else { 1.0 });
        let share = copies * piece.samples.len() as f32 / self.samples.len() as f32;
        let mut best = Fit { solids: Vec::new(), cost: share * (0.04 + 0.4 * bounds.size().max_element()) };
        if best.cost < 4.0 * VERTEX_COST {
            return best;
        }
        let central = self.symmetric && bounds.min.x < 1e-4;
        let lofts = Loft::candidates(&piece.triangles, central, if organic { 6 } else { 8 });
        let vessels: Vec<Loft> = lofts.iter().filter_map(|loft| loft.hollowed(&self.scan)).collect();
        let hulls = [12, 18]
            .into_iter()
            .filter(|_| organic)
            .filter_map(|most| hull(piece.triangles.as_flattened(), most, UNPAINTED));
        for solid in lofts.into_iter().chain(vessels).map(Solid::Loft).chain(hulls.map(Solid::Hull)) {
            let (surface, is_twinned) = (solid.mesh().triangulated(), self.symmetric && !central);
            let tried = piece.samples.iter().take(TRIALS).map(|sample| nearest_face(&surface, sample.position).1);
            let missed = share * tried.sum::<f32>() / piece.samples.len().min(TRIALS) as f32;
            let area: f32 = (0..surface.triangles.len()).map(|face| surface.area_normal(face).length() / 2.0).sum();
            let excess: f32 =
                by_area(&surface, TRIALS, &mut Random::new(0, 1)).map(|(_, point)| self.excess(point)).sum();
            let added = excess / TRIALS as f32 * area / self.area * if is_twinned { 2.0 } else { 1.0 };
            // A slight taper looks like a mistake.
            let doubt = if matches!(&solid, Solid::Loft(loft) if loft.is_straight()) { 1.0 } else { 1.3 };
            let cost = (missed + added) * doubt + VERTEX_COST * surface.positions.len() as f32;
            if cost < best.cost {
                best = Fit { solids: vec![(solid, is_twinned)], cost };
            }
        }
        let pieces = (depth < DEEPEST && best.cost > 20.0 * VERTEX_COST).then(|| piece.divided()).flatten();
        let finer = pieces.map(|pieces| self.fit_all(pieces, depth + 1, organic));
        finer.filter(|finer| finer.cost < 0.9 * best.cost).unwrap_or(best)
    }

    /// Colours each band of each solid like the surface nearest to it, drops hidden solids, and adds the twins.
    fn painted(&self, solids: Vec<(Solid, bool)>) -> Vec<PolygonMesh> {
        let meshes: Vec<PolygonMesh> = solids.iter().map(|(solid, _)| solid.mesh()).collect();
        let (mut all, mut owners) = (PolygonMesh::default(), Vec::new());
        let band = |solid: usize, face: usize| match &solids[solid].0 {
            Solid::Loft(loft) => (face / loft.sides).min((meshes[solid].faces.len() - 2) / loft.sides - 1),
            Solid::Hull(_) => 0,
        };
        for (solid, mesh) in meshes.iter().enumerate() {
            all.append(mesh);
            owners.extend(
                mesh.faces
                    .iter()
                    .enumerate()
                    .flat_map(|(face, corners)| vec![(solid, band(solid, face)); corners.len() - 2]),
            );
        }
        let (surface, mut paints) = (all.triangulated(), Vec::<Colour>::new());
        let vote = |sample: &Sample| {
            let point = if self.symmetric { sample.position.with_x(sample.position.x.abs()) } else { sample.position };
            let colour = *self.scan.mesh().colours.get(sample.face).unwrap_or(&UNPAINTED);
            let is_alike =
                |paint: &Colour| Vec3::from(paint.map(f32::from)).distance(colour.map(f32::from).into()) < SAME_COLOUR;
            let paint = paints.iter().position(is_alike).unwrap_or(paints.len());
            paints.extend((paint == paints.len()).then_some(colour));
            Some((*owners.get(nearest_face(&surface, point).0)?, paint))
        };
        let votes: Vec<_> = self.samples.iter().take(2000).filter_map(vote).collect();
        // The commonest paint, its votes, and all votes.
        let tally = |counts: &dyn Fn((usize, usize)) -> bool| {
            let mut totals = vec![0; paints.len()];
            votes.iter().filter(|(owner, _)| counts(*owner)).for_each(|&(_, paint)| totals[paint] += 1);
            let winner = (0..totals.len()).max_by_key(|&paint| totals[paint]).unwrap_or(0);
            (paints[winner], totals[winner], totals.iter().sum::<usize>())
        };
        let mut painted = Vec::new();
        for (solid, mesh) in meshes.iter().enumerate() {
            let (usual, _, 2..) = tally(&|owner| owner.0 == solid) else { continue };
            let colour = |face: usize| match tally(&|owner| owner == (solid, band(solid, face))) {
                (colour, won, all) if won >= 12 && 3 * won > 2 * all => colour,
                _ => usual,
            };
            let mesh = PolygonMesh { colours: (0..mesh.faces.len()).map(colour).collect(), ..mesh.clone() };
            painted.extend(solids[solid].1.then(|| mesh.clone().moved(true, |point| point.with_x(-point.x))));
            painted.push(mesh);
        }
        painted
    }
}

impl Piece {
    fn bounds(&self) -> Bounds {
        Bounds::of(self.triangles.as_flattened().iter().copied())
    }

    /// What lies on one side of a plane. A face in the plane belongs to the side that it faces away from.
    fn side(&self, axis: usize, at: f32, sign: f32) -> Self {
        let depth = |point: Vec3| Some((point[axis] - at) * sign).filter(|depth| depth.abs() > 2e-3).unwrap_or(0.0);
        let mut side = Self::default();
        for (&[a, b, c], &face) in self.triangles.iter().zip(&self.faces) {
            let depths = [a, b, c].map(depth);
            let faces_away = depths == [0.0; 3] && (b - a).cross(c - a)[axis] * sign < 0.0;
            if !faces_away && depths.iter().all(|&depth| depth <= 0.0) {
                continue;
            }
            let mut outline = Vec::with_capacity(4);
            for (from, to) in [(a, b), (b, c), (c, a)] {
                outline.extend((depth(from) >= 0.0).then_some(from));
                if depth(from) * depth(to) < 0.0 {
                    // Both faces of an edge must cut it at the very same point.
                    let (inner, outer) = if depth(from) > 0.0 { (from, to) } else { (to, from) };
                    outline.push(inner.lerp(outer, depth(inner) / (depth(inner) - depth(outer))));
                }
            }
            side.triangles.extend(outline.windows(2).skip(1).map(|edge| [outline[0], edge[0], edge[1]]));
            side.faces.resize(side.triangles.len(), face);
        }
        let is_here = |sample: &&Sample| depth(sample.position - sample.normal * 0.005) >= 0.0;
        side.samples = self.samples.iter().filter(is_here).copied().collect();
        side
    }

    fn parts(&self) -> Vec<Self> {
        let triangles =
            (0..self.triangles.len() as u32).map(|face| [0, 1, 2].map(|corner| 3 * face + corner)).collect();
        let mesh = TriangleMesh { positions: self.triangles.concat(), triangles, colours: Vec::new() }.welded();
        let (part_of, count) = connected_parts(&mesh.triangles, mesh.positions.len());
        let mut parts: Vec<Self> = (0..count).map(|_| Self::default()).collect();
        for ((&triangle, &face), &part) in self.triangles.iter().zip(&self.faces).zip(&part_of) {
            parts[part].triangles.push(triangle);
            parts[part].faces.push(face);
        }
        for sample in &self.samples {
            self.faces.binary_search(&sample.face).into_iter().for_each(|at| parts[part_of[at]].samples.push(*sample));
        }
        parts
    }

    /// The cut that leaves the least air in its pieces' boxes. Artists' large flat faces make the best cuts.
    fn divided(&self) -> Option<Vec<Self>> {
        let (Bounds { min, max }, mut planes) = (self.bounds(), Vec::new());
        for axis in 0..3 {
            let mut flats: Vec<(f32, f32)> = Vec::new();
            for &[a, b, c] in self.triangles.iter().filter(|&&corners| Bounds::of(corners).size()[axis] < 2e-3) {
                let area = (b - a).cross(c - a).length() / 2.0;
                match flats.iter_mut().find(|(at, _)| (at - a[axis]).abs() < 2e-3) {
                    Some((_, total)) => *total += area,
                    None => flats.push((a[axis], area)),
                }
            }
            let is_inside = |&(at, _): &(f32, f32)| min[axis] + 0.02 < at && at < max[axis] - 0.02;
            flats.retain(is_inside);
            flats.sort_by(|a, b| b.1.total_cmp(&a.1));
            let even = (1..8).map(|step| (min[axis] + (max - min)[axis] * step as f32 / 8.0, 0.0)).filter(is_inside);
            planes.extend(flats.into_iter().take(4).chain(even).map(|(at, area)| (axis, at, area)));
        }
        let cut = |(axis, at, area): (usize, f32, f32)| {
            let pieces: Vec<Self> =
                [-1.0, 1.0].into_iter().flat_map(|sign| self.side(axis, at, sign).parts()).collect();
            let air: f32 = pieces.iter().map(|piece| (piece.bounds().size() + 0.03).element_product()).sum();
            (air - 0.12 * area * (max - min)[axis], pieces)
        };
        planes.into_iter().map(cut).min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, pieces)| pieces)
    }
}
