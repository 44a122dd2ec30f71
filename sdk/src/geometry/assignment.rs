//! The cheapest one-to-one matching, by shortest augmenting paths (the Hungarian method).

use glam::Vec3;

/// For each of `from`, its partner in `to`, so that the sum of squared distances is least. If `to` is the shorter, some
/// have none. All points must be finite.
pub fn assignment(from: &[Vec3], to: &[Vec3]) -> Vec<Option<usize>> {
    if from.len() > to.len() {
        return owners(to, from);
    }
    let mut partners = vec![None; from.len()];
    for (column, owner) in owners(from, to).into_iter().enumerate() {
        if let Some(row) = owner {
            partners[row] = Some(column);
        }
    }
    partners
}

/// The row that each column is matched with. There are at least as many columns as rows.
fn owners(rows: &[Vec3], columns: &[Vec3]) -> Vec<Option<usize>> {
    let mut owners: Vec<Option<usize>> = vec![None; columns.len()];
    let (mut row_prices, mut column_prices) = (vec![0.0; rows.len()], vec![0.0; columns.len()]);
    for start in 0..rows.len() {
        // For each column: the length of the shortest path to it, the column before it, and whether that is settled.
        let mut paths = vec![(f64::INFINITY, None, false); columns.len()];
        let (mut row, mut reached, mut length) = (start, None, 0.0);
        let mut column = loop {
            let mut nearest = (f64::INFINITY, 0);
            for (column, path) in paths.iter_mut().enumerate().filter(|(_, path)| !path.2) {
                let cost = f64::from(rows[row].distance_squared(columns[column]));
                let through = length + cost - row_prices[row] - column_prices[column];
                if through < path.0 {
                    (path.0, path.1) = (through, reached);
                }
                if path.0 < nearest.0 {
                    nearest = (path.0, column);
                }
            }
            (length, reached, paths[nearest.1].2) = (nearest.0, Some(nearest.1), true);
            match owners[nearest.1] {
                Some(owner) => row = owner,
                None => break nearest.1,
            }
        };
        row_prices[start] += length;
        for (column, path) in paths.iter().enumerate().filter(|(_, path)| path.2) {
            column_prices[column] -= length - path.0;
            if let Some(owner) = owners[column] {
                row_prices[owner] += length - path.0;
            }
        }
        while let Some(previous) = paths[column].1 {
            (owners[column], column) = (owners[previous], previous);
        }
        owners[column] = Some(start);
    }
    owners
}

#[cfg(test)]
mod tests {
    use super::*;
    use propsmith_kernels::noise::Random;

    fn cheapest(from: &[Vec3], to: &[Vec3]) -> f32 {
        let Some((first, rest)) = from.split_first() else { return 0.0 };
        let with = |at: usize| first.distance_squared(to[at]) + cheapest(rest, &[&to[..at], &to[at + 1..]].concat());
        (0..to.len()).map(with).fold(f32::INFINITY, f32::min)
    }

    #[test]
    fn it_is_as_cheap_as_trying_every_matching() {
        let mut random = Random::new(0, 0);
        for _ in 0..100 {
            let mut points =
                || (0..=random.below(6)).map(|_| Vec3::from([(); 3].map(|()| random.gaussian()))).collect();
            let (from, to): (Vec<_>, Vec<_>) = (points(), points());
            let pairs: Vec<_> =
                from.iter().zip(assignment(&from, &to)).filter_map(|(a, b)| Some((a, to[b?]))).collect();
            let expected = if from.len() <= to.len() { cheapest(&from, &to) } else { cheapest(&to, &from) };
            assert_eq!(pairs.len(), from.len().min(to.len()));
            assert!((pairs.iter().map(|(a, b)| a.distance_squared(*b)).sum::<f32>() - expected).abs() < 1e-4);
        }
    }
}
