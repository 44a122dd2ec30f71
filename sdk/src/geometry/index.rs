//! A k-d tree of points. Ties go to the lower index, so no answer depends on the shape of the tree.

use super::Bounds;
use glam::Vec3;

const LEAF: usize = 12;

/// Finds the points near a place.
pub struct PointIndex {
    /// Each subtree is a run, split at its middle entry along that entry's axis.
    entries: Vec<Entry>,
}

struct Entry {
    point: Vec3,
    index: u32,
    axis: u8,
}

impl PointIndex {
    /// Indexes finite points.
    pub fn new(points: &[Vec3]) -> Self {
        fn split(entries: &mut [Entry]) {
            if entries.len() > LEAF {
                let some = entries.iter().step_by(1 + entries.len() / 64);
                let axis = Bounds::of(some.map(|entry| entry.point)).size().max_position();
                let (below, middle, above) =
                    entries.select_nth_unstable_by(entries.len() / 2, |a, b| a.point[axis].total_cmp(&b.point[axis]));
                middle.axis = axis as u8;
                split(below);
                split(above);
            }
        }
        let mut entries: Vec<_> = (0..).zip(points).map(|(index, &point)| Entry { point, index, axis: 0 }).collect();
        split(&mut entries);
        Self { entries }
    }

    /// The squared distance and index of the `N` nearest points, nearest first. Missing ones are infinitely far.
    pub fn nearest<const N: usize>(&self, point: Vec3) -> [(f32, u32); N] {
        // The bits of a squared distance sort as it does, so one comparison also breaks ties.
        fn key(squared: f32, index: u32) -> u64 {
            u64::from(squared.to_bits()) << 32 | u64::from(index)
        }
        fn search<const N: usize>(entries: &[Entry], point: Vec3, best: &mut [u64; N]) {
            let offer = |entry: &Entry, best: &mut [u64; N]| {
                let mut candidate = key(entry.point.distance_squared(point), entry.index);
                if candidate < best[N - 1] {
                    // Without branches, which would be mispredicted.
                    for place in best {
                        (*place, candidate) = ((*place).min(candidate), (*place).max(candidate));
                    }
                }
            };
            if entries.len() <= LEAF {
                return entries.iter().for_each(|entry| offer(entry, best));
            }
            let (below, middle, above) = halves(entries);
            let beyond = point[usize::from(middle.axis)] - middle.point[usize::from(middle.axis)];
            let (near, far) = if beyond < 0.0 { (below, above) } else { (above, below) };
            search(near, point, best);
            if key(beyond * beyond, 0) <= best[N - 1] {
                offer(middle, best);
                search(far, point, best);
            }
        }
        let mut best = [key(f32::INFINITY, 0); N];
        search(&self.entries, point, &mut best);
        best.map(|key| (f32::from_bits((key >> 32) as u32), key as u32))
    }

    /// Visits the index of every point in a box, in no fixed order.
    pub fn within(&self, bounds: Bounds, visit: &mut impl FnMut(usize)) {
        fn search(entries: &[Entry], bounds: &Bounds, visit: &mut impl FnMut(usize)) {
            let is_inside = |entry: &&Entry| entry.point.cmpge(bounds.min).all() && entry.point.cmple(bounds.max).all();
            let here = if entries.len() <= LEAF { entries } else { std::slice::from_ref(halves(entries).1) };
            here.iter().filter(is_inside).for_each(|entry| visit(entry.index as usize));
            if entries.len() > LEAF {
                let (below, middle, above) = halves(entries);
                let axis = usize::from(middle.axis);
                if bounds.min[axis] <= middle.point[axis] {
                    search(below, bounds, visit);
                }
                if bounds.max[axis] >= middle.point[axis] {
                    search(above, bounds, visit);
                }
            }
        }
        search(&self.entries, &bounds, visit);
    }
}

fn halves(entries: &[Entry]) -> (&[Entry], &Entry, &[Entry]) {
    let middle = entries.len() / 2;
    (&entries[..middle], &entries[middle], &entries[middle + 1..])
}

#[cfg(test)]
mod tests {
    use super::*;
    use propsmith_kernels::noise::Random;

    #[test]
    fn it_agrees_with_brute_force_among_many_ties() {
        let mut random = Random::new(0, 0);
        let points: Vec<Vec3> = (0..700).map(|_| Vec3::from([(); 3].map(|()| random.below(7) as f32))).collect();
        let index = PointIndex::new(&points);
        for &query in &points[..50] {
            let mut all: Vec<(f32, u32)> = points.iter().map(|point| point.distance_squared(query)).zip(0..).collect();
            all.sort_by(|a, b| a.0.total_cmp(&b.0));
            assert_eq!(index.nearest::<9>(query), all[..9]);
            let mut inside = 0;
            index.within(Bounds { min: query - 1.0, max: query + 1.0 }, &mut |_| inside += 1);
            assert_eq!(inside, all.iter().filter(|(squared, _)| *squared <= 3.0).count());
        }
    }
}
