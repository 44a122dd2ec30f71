//! Mends what simplification breaks: meshoptimizer promises neither a manifold nor freedom from crossings.

use crate::geometry::{Flaw, Inspection, TriangleMesh};
use crate::jobs::pause;
use glam::Vec3;

const RELAXATIONS: usize = 6;

/// The mesh made sound, and with `half` joined to its mirror image, if that can be done.
/// `rounding` is more than a vertex can move when the mesh is later scaled and placed.
pub async fn sound_whole(mut mesh: TriangleMesh, half: bool, rounding: f32) -> Option<TriangleMesh> {
    remove_fins(&mut mesh);
    separate_pinches(&mut mesh, half);
    for _ in 0..=RELAXATIONS {
        pause().await;
        let whole = if half { mirrored(&mesh) } else { mesh.clone() };
        let Inspection { flaw, bad_faces, .. } = Inspection::with_margin(&whole, rounding);
        match flaw {
            None => return Some(whole),
            Some(Flaw::ZeroArea | Flaw::SelfIntersecting) => relax(&mut mesh, &bad_faces, half),
            Some(_) => break,
        }
    }
    None
}

/// A collapse can leave two faces back to back on the same three vertices. They enclose nothing.
fn remove_fins(mesh: &mut TriangleMesh) {
    let sorted = |mut triangle: [u32; 3]| {
        triangle.sort_unstable();
        triangle
    };
    let mut keys: Vec<[u32; 3]> = mesh.triangles.iter().copied().map(sorted).collect();
    keys.sort_unstable();
    let fins: Vec<[u32; 3]> = keys.chunk_by(|a, b| a == b).filter(|run| run.len() == 2).map(|run| run[0]).collect();
    let faces = mesh.triangles.iter().copied().zip(mesh.colours.iter().copied());
    (mesh.triangles, mesh.colours) =
        faces.filter(|&(triangle, _)| fins.binary_search(&sorted(triangle)).is_err()).unzip();
}

/// Where two sheets share an edge, one gets a vertex of its own in the middle of it. In a half, an inner edge along
/// the mirror plane is shared with its own image.
fn separate_pinches(mesh: &mut TriangleMesh, half: bool) {
    let mut edges: Vec<[u32; 2]> = mesh.triangles.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]).collect();
    edges.iter_mut().for_each(|edge| edge.sort_unstable());
    edges.sort_unstable();
    for uses in edges.chunk_by(|a, b| a == b) {
        let [from, to] = uses[0];
        let on_seam = half && uses[0].iter().all(|&vertex| mesh.positions[vertex as usize].x == 0.0);
        for _ in usize::from(!on_seam)..uses.len() / 2 {
            split_one_sheet(mesh, from, to);
        }
    }
}

fn split_one_sheet(mesh: &mut TriangleMesh, from: u32, to: u32) {
    let position = |vertex: u32| mesh.positions[vertex as usize];
    let (middle, axis) = (position(from).midpoint(position(to)), position(to) - position(from));
    // The faces that run along the edge one way, each with the direction of its third vertex.
    let wings = |from: u32, to: u32| {
        mesh.triangles.iter().enumerate().filter_map(move |(face, triangle)| {
            let corner = (0..3).find(|&corner| triangle[corner] == from && triangle[(corner + 1) % 3] == to)?;
            Some((face, position(triangle[(corner + 2) % 3]) - middle))
        })
    };
    let closeness =
        |a: Vec3, b: Vec3| a.reject_from(axis).normalize_or_zero().dot(b.reject_from(axis).normalize_or_zero());
    let pairs = wings(from, to).flat_map(|forward| wings(to, from).map(move |back| (forward, back)));
    let Some((forward, back)) = pairs.max_by(|(a, b), (c, d)| closeness(a.1, b.1).total_cmp(&closeness(c.1, d.1)))
    else {
        return;
    };
    let vertex = mesh.positions.len() as u32;
    mesh.positions.push(middle + (forward.1 + back.1) * 0.05);
    for face in [forward.0, back.0] {
        let triangle = mesh.triangles[face];
        let replacing = |end: u32| triangle.map(|corner| if corner == end { vertex } else { corner });
        mesh.triangles[face] = replacing(from);
        mesh.triangles.push(replacing(to));
        mesh.colours.push(mesh.colours[face]);
    }
}

/// Moves the vertices of bad faces towards their nearest neighbours, which pulls small folds flat.
fn relax(mesh: &mut TriangleMesh, bad_faces: &[usize], half: bool) {
    let mut pulls = vec![None; mesh.positions.len()];
    // The image's faces come after the half's own.
    for &vertex in bad_faces.iter().flat_map(|&face| &mesh.triangles[face % mesh.triangles.len()]) {
        pulls[vertex as usize] = Some((Vec3::ZERO, 0.0));
    }
    for (from, to) in mesh.triangles.iter().flat_map(|&[a, b, c]| [(a, b), (b, c), (c, a)]) {
        if let Some((sum, total)) = &mut pulls[from as usize] {
            let edge = mesh.positions[to as usize] - mesh.positions[from as usize];
            let weight = 1.0 / (edge.length_squared() + 1e-4);
            (*sum, *total) = (*sum + edge * weight, *total + weight);
        }
    }
    for (position, pull) in mesh.positions.iter_mut().zip(pulls) {
        if let Some((sum, total)) = pull {
            let shift = (sum / total * 0.5).clamp_length_max(0.01);
            *position += if half && position.x == 0.0 { shift.with_x(0.0) } else { shift };
        }
    }
}

fn mirrored(half: &TriangleMesh) -> TriangleMesh {
    let count = half.positions.len() as u32;
    let image = |vertex: u32| if half.positions[vertex as usize].x == 0.0 { vertex } else { vertex + count };
    let mut whole = half.clone();
    whole.triangles.extend(half.triangles.iter().map(|&[a, b, c]| [a, c, b].map(image)));
    whole.colours.extend(&half.colours);
    whole.positions.extend(half.positions.iter().map(|position| position.with_x(-position.x)));
    whole
}
