//! Judges whether a mesh is a sound solid.

use super::crossing::cut_faces;
use super::{TriangleMesh, connected_parts};
use glam::Vec3;

/// A face smaller than this share of the square on the longest side has no area.
const ZERO_AREA: f32 = 1e-9;

/// Why a mesh is not sound.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[expect(missing_docs, reason = "the messages describe them")]
pub enum Flaw {
    #[error("it is empty, or a value is not finite")]
    NoGeometry,
    #[error("a face has no area")]
    ZeroArea,
    #[error("an edge does not have exactly two faces, consistently wound")]
    NotClosed,
    #[error("a part is inside out or has no volume")]
    NoVolume,
    #[error("a part is enclosed in another")]
    EnclosedShell,
    #[error("at least 1% of the faces are cut by another")]
    SelfIntersecting,
}

/// The verdict on a mesh, after welding its vertices by position.
#[derive(Clone, Debug, PartialEq)]
pub struct Inspection {
    /// The first thing wrong with it, if it is not sound.
    pub flaw: Option<Flaw>,
    /// The faces that have no area, a bad edge, or a cut.
    pub bad_faces: Vec<usize>,
    /// The share of the area in the largest connected part.
    pub largest_part: f32,
}

impl Inspection {
    /// Inspects a mesh.
    pub fn of(mesh: &TriangleMesh) -> Self {
        Self::with_margin(mesh, 0.0)
    }

    /// Also counts a face as cut, or as having no area, if moving its corners by `margin` could make it so.
    pub(crate) fn with_margin(mesh: &TriangleMesh, margin: f32) -> Self {
        if mesh.triangles.is_empty() || !mesh.positions.iter().all(|position| position.is_finite()) {
            return Self { flaw: Some(Flaw::NoGeometry), bad_faces: Vec::new(), largest_part: 0.0 };
        }
        let mesh = &mesh.welded();
        let faces = 0..mesh.triangles.len();
        let (parts, count) = connected_parts(&mesh.triangles, mesh.positions.len());
        let (bounds, mut areas, mut volumes) = (mesh.bounds(), vec![0.0; count], vec![0.0; count]);
        let (longest, mut flat) = (bounds.size().max_element(), vec![false; faces.len()]);
        for (face, &part) in parts.iter().enumerate() {
            let normal = mesh.area_normal(face);
            let [a, b, c] = mesh.corners(face);
            let perimeter = a.distance(b) + b.distance(c) + c.distance(a);
            flat[face] = normal.length() <= ZERO_AREA * longest * longest + margin * perimeter;
            areas[part] += f64::from(normal.length());
            volumes[part] += f64::from(normal.dot(mesh.corners(face)[0] - bounds.centre()));
        }
        let (open, cut) = (faces_on_bad_edges(mesh), cut_faces(mesh, margin));
        let flaws = [
            (Flaw::ZeroArea, flat.contains(&true)),
            (Flaw::NotClosed, open.contains(&true)),
            (Flaw::NoVolume, volumes.iter().any(|&volume| volume <= 0.0)),
            (Flaw::EnclosedShell, count > 1 && (0..count).any(|part| is_enclosed(mesh, &parts, part))),
            (Flaw::SelfIntersecting, 100 * cut.iter().filter(|&&cut| cut).count() >= faces.len()),
        ];
        Self {
            flaw: flaws.into_iter().find(|(_, found)| *found).map(|(flaw, _)| flaw),
            bad_faces: faces.filter(|&face| flat[face] || open[face] || cut[face]).collect(),
            largest_part: (areas.iter().copied().fold(0.0, f64::max) / areas.iter().sum::<f64>()) as f32,
        }
    }
}

fn faces_on_bad_edges(mesh: &TriangleMesh) -> Vec<bool> {
    let mut edges = Vec::with_capacity(3 * mesh.triangles.len());
    for (face, &[a, b, c]) in mesh.triangles.iter().enumerate() {
        let key = |from: u32, to: u32| u64::from(from.min(to)) << 32 | u64::from(from.max(to));
        edges.extend([(a, b), (b, c), (c, a)].map(|(from, to)| (key(from, to), from < to, face as u32)));
    }
    edges.sort_unstable_by_key(|edge| edge.0);
    let mut bad = vec![false; mesh.triangles.len()];
    for uses in edges.chunk_by(|a, b| a.0 == b.0).filter(|uses| uses.len() != 2 || uses[0].1 == uses[1].1) {
        uses.iter().for_each(|&(.., face)| bad[face as usize] = true);
    }
    bad
}

/// Whether the other parts wind around all of this one.
fn is_enclosed(mesh: &TriangleMesh, parts: &[usize], part: usize) -> bool {
    let is_inside = |point: Vec3| winds_around(mesh, (0..parts.len()).filter(|&face| parts[face] != part), point);
    (0..parts.len()).filter(|&face| parts[face] == part).all(|face| is_inside(mesh.corners(face)[0]))
}

/// Whether some closed faces hold a point (Van Oosterom and Strackee 1983).
pub fn winds_around(mesh: &TriangleMesh, faces: impl Iterator<Item = usize>, point: Vec3) -> bool {
    let half_angles = faces.map(|face| {
        let [a, b, c] = mesh.corners(face).map(|corner| (corner - point).normalize_or_zero());
        libm::atan2f(a.dot(b.cross(c)), 1.0 + a.dot(b) + b.dot(c) + c.dot(a))
    });
    half_angles.sum::<f32>() > std::f32::consts::PI
}
