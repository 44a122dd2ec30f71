//! STL, ASCII or binary.

use super::add_polygon;
use anyhow::Result;
use propsmith::geometry::TriangleMesh;
use std::path::Path;

pub fn read(path: &Path) -> Result<TriangleMesh> {
    let mut bytes = std::fs::read(path)?;
    // Some binary files begin with "solid" too. Their length gives them away.
    let count = bytes.get(80..).and_then(<[u8]>::first_chunk).map(|count| u32::from_le_bytes(*count));
    if count.is_some_and(|count| bytes.len() as u64 == 84 + 50 * u64::from(count)) {
        bytes[..80].fill(0);
    }
    let stl = stl_io::read_stl(&mut std::io::Cursor::new(bytes.strip_prefix(super::BOM).unwrap_or(&bytes)))?;
    let mut mesh =
        TriangleMesh { positions: stl.vertices.iter().map(|v| v.0.into()).collect(), ..TriangleMesh::default() };
    for face in stl.faces {
        add_polygon(&mut mesh, &face.vertices.map(|vertex| vertex as u32), None)?;
    }
    Ok(mesh)
}
