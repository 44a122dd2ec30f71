//! Surface nets (Gibson 1998): a quad across each grid edge that the surface crosses, and a vertex in each cell.

use super::occupancy::{Occupancy, WORD};
use super::{PASS, Tangent};
use crate::geometry::{Colour, TriangleMesh, connected_parts};
use crate::jobs::pause;
use glam::{IVec3, Vec3};
use propsmith_kernels::cpu::Cpu;

/// Marks the side of a quad that lies on the mirror plane.
pub const NO_NEIGHBOUR: u32 = u32::MAX;

pub struct Net {
    pub spacing: f32,
    /// Whether this is the +X half of a symmetric shape, open along x = 0.
    pub half: bool,
    /// The centre of each vertex's cell. Those on the mirror plane have x = 0 exactly.
    pub cells: Vec<Vec3>,
    /// Counter-clockwise from outside.
    pub quads: Vec<[u32; 4]>,
    /// Where the surface crosses each quad's edge of the grid.
    pub crossings: Vec<Vec3>,
    /// The direction of that edge from inside to outside.
    pub outwards: Vec<Vec3>,
}

impl Net {
    pub async fn extract(occupancy: &Occupancy, field: &[f32]) -> Self {
        let (grid, half) = (occupancy.grid, occupancy.half);
        let [width, height, depth] = grid.size;
        let index = |node: IVec3| (node.x as usize * height + node.y as usize) * depth + node.z as usize;
        let position = |node: IVec3| Vec3::from(grid.origin) + node.as_vec3() * grid.spacing;
        let mut net =
            Self { spacing: grid.spacing, half, cells: vec![], quads: vec![], crossings: vec![], outwards: vec![] };
        // A cell goes by its highest node. Only a few slabs are in use at once, so they share their memory.
        const SLABS: usize = 8;
        let mut vertex_of = vec![(u32::MAX, 0); SLABS * height * depth];
        // Small tiles keep consecutive quads close together, which makes sampling the surface at them much faster.
        for (tile_x, tile_y) in (0..width).step_by(4).flat_map(|x| (0..height).step_by(8).map(move |y| (x, y))) {
            if tile_y == 0 {
                pause().await;
            }
            let mut edges = Vec::new();
            for (x, y) in (tile_x..(tile_x + 4).min(width - 1))
                .flat_map(|x| (tile_y..(tile_y + 8).min(height - 1)).map(move |y| (x, y)))
            {
                for word in 0..occupancy.words {
                    let [line, above] = occupancy.line(x, y, word);
                    let nexts = [occupancy.line(x + 1, y, word)[0], occupancy.line(x, y + 1, word)[0], above];
                    for (axis, next) in nexts.into_iter().enumerate() {
                        let mut crossed = line ^ next;
                        while crossed != 0 {
                            let bit = crossed.trailing_zeros() as usize;
                            let node = IVec3::new(x as i32, y as i32, (word * WORD + bit) as i32);
                            edges.push((node, axis, line >> bit & 1 == 1));
                            crossed &= crossed - 1;
                        }
                    }
                }
            }
            edges.sort_by_key(|(node, ..)| node.z);
            for (node, axis, leaves_solid) in edges {
                let [along, u, v] = [0, 1, 2].map(|turn| IVec3::AXES[(axis + turn) % 3]);
                let mut quad = [IVec3::ZERO, u, u + v, v].map(|offset| {
                    let cell = node + along + offset;
                    let (owner, vertex) = &mut vertex_of[index(cell.with_x(cell.x % SLABS as i32))];
                    if *owner != cell.x as u32 {
                        (*owner, *vertex) = (cell.x as u32, net.cells.len() as u32);
                        net.cells.push(position(cell) - grid.spacing / 2.0);
                    }
                    *vertex
                });
                let (inner, outer) = if leaves_solid { (node, node + along) } else { (node + along, node) };
                if !leaves_solid {
                    quad.reverse();
                }
                // Filled and border nodes may disagree with their values.
                let (below, above) = ((-field[index(inner)]).max(1e-6), field[index(outer)].max(1e-6));
                net.quads.push(quad);
                net.crossings.push(position(inner).lerp(position(outer), (below / (below + above)).min(1.0)));
                net.outwards.push((outer - inner).as_vec3());
            }
        }
        net
    }

    pub fn is_on_seam(&self, vertex: u32) -> bool {
        self.half && self.cells[vertex as usize].x == 0.0
    }

    /// A crumb has at most the share `crumb` of the outer area. Returns the share that the largest part had, or `None`
    /// if nothing is left.
    pub fn drop_crumbs_and_cavities(&mut self, crumb: f32) -> Option<f32> {
        let (parts, count) = connected_parts(&self.quads, self.cells.len());
        let (mut areas, mut volumes, mut on_seam) = (vec![0.0_f32; count], vec![0.0; count], vec![false; count]);
        for (quad, &part) in parts.iter().enumerate() {
            areas[part] += 1.0;
            volumes[part] += self.crossings[quad].dot(self.outwards[quad]);
            on_seam[part] |= self.quads[quad].iter().any(|&vertex| self.is_on_seam(vertex));
        }
        let solids = || (0..count).filter(|&part| volumes[part] > 0.0);
        let total: f32 = solids().map(|part| areas[part]).sum();
        // Off the seam, a part of a half stands for two parts of the whole.
        let share = |part: usize| areas[part] / total / if self.half && !on_seam[part] { 2.0 } else { 1.0 };
        let largest = solids().map(share).reduce(f32::max)?;
        let kept = |quad: usize| volumes[parts[quad]] > 0.0 && share(parts[quad]) > crumb;
        fn keep<T>(values: &mut Vec<T>, kept: impl Fn(usize) -> bool) {
            let mut quads = 0..;
            values.retain(|_| quads.next().is_some_and(&kept));
        }
        keep(&mut self.quads, kept);
        keep(&mut self.crossings, kept);
        keep(&mut self.outwards, kept);
        (!self.quads.is_empty()).then_some(largest)
    }

    /// The quad across each side of each quad. Side `i` runs from corner `i` to the next.
    pub fn neighbours(&self, cpu: Cpu) -> Vec<[u32; 4]> {
        // A cell has at most six edges, one through each of its faces.
        let mut leaving = vec![([(NO_NEIGHBOUR, NO_NEIGHBOUR); 6], 0); self.cells.len()];
        for (number, quad) in (0..).zip(&self.quads) {
            for side in 0..4 {
                let (edges, count) = &mut leaving[quad[side] as usize];
                edges[*count] = (quad[(side + 1) % 4], number);
                *count += 1;
            }
        }
        let across = |from: u32, to: u32| {
            leaving[to as usize].0.iter().find(|edge| edge.0 == from).map_or(NO_NEIGHBOUR, |edge| edge.1)
        };
        cpu.map(self.quads.len(), PASS, |quad| {
            std::array::from_fn(|side| across(self.quads[quad][side], self.quads[quad][(side + 1) % 4]))
        })
    }

    /// Cuts each quad along the diagonal that lies closer to its tangent plane, which keeps creases whole.
    pub(super) fn triangulate(
        &self,
        cpu: Cpu,
        positions: Vec<Vec3>,
        tangents: &[Tangent],
        palette: &[Colour],
        labels: &[u8],
    ) -> TriangleMesh {
        let halves = cpu.map(self.quads.len(), PASS, |quad| {
            let ([a, b, c, d], tangent) = (self.quads[quad], tangents[quad]);
            let at = |vertex: u32| positions[vertex as usize];
            let facing = |[p, q, r]: [u32; 3]| (at(q) - at(p)).cross(at(r) - at(p)).dot(tangent.normal);
            let cost = |cut: [[u32; 3]; 2]| {
                let middle = (at(cut[0][0]) + at(cut[0][2])) / 2.0;
                let folded = cut.into_iter().any(|triangle| facing(triangle) <= 0.0);
                (middle - tangent.point).dot(tangent.normal).abs() + f32::from(folded)
            };
            let cuts = [[[a, b, c], [a, c, d]], [[b, c, d], [b, d, a]]];
            cuts[usize::from(cost(cuts[1]) < cost(cuts[0]))]
        });
        let triangles = halves.into_flattened();
        let colours = labels.iter().flat_map(|&label| [palette[usize::from(label)]; 2]).collect();
        TriangleMesh { positions, triangles, colours }
    }
}
