//! Connected parts, by union-find.

/// The part of each face, numbered from 0 in order of appearance, and the number of parts.
pub fn connected_parts(faces: &[impl AsRef<[u32]>], vertices: usize) -> (Vec<usize>, usize) {
    fn root(parents: &mut [u32], mut vertex: u32) -> u32 {
        while parents[vertex as usize] != vertex {
            parents[vertex as usize] = parents[parents[vertex as usize] as usize];
            vertex = parents[vertex as usize];
        }
        vertex
    }
    let mut parents: Vec<u32> = (0..vertices as u32).collect();
    for face in faces.iter().map(AsRef::as_ref) {
        for &vertex in &face[1..] {
            let (a, b) = (root(&mut parents, face[0]), root(&mut parents, vertex));
            parents[a.max(b) as usize] = a.min(b);
        }
    }
    let (mut numbers, mut count) = (vec![None; vertices], 0);
    let parts = faces.iter().map(|face| {
        *numbers[root(&mut parents, face.as_ref()[0]) as usize].get_or_insert_with(|| {
            count += 1;
            count - 1
        })
    });
    (parts.collect(), count)
}
