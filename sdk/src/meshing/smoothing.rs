//! Evens out the ripples between patches while keeping creases: a bilateral filter on the tangent planes, at growing
//! strides (the à-trous scheme of Dammertz et al. 2010).

use super::Tangent;
use super::net::NO_NEIGHBOUR;

pub(super) fn smooth(tangents: &mut Vec<Tangent>, neighbours: &[[u32; 4]], spacing: f32) {
    let (angle, height) = (super::knob("ANG", 0.12), super::knob("HGT", 0.8));
    // Each quad's side leads to a side of another quad, numbered `4 * quad + side`, that continues straight on.
    let ahead = |(quad, others): (u32, &[u32; 4])| {
        others.map(|other| {
            match neighbours.get(other as usize).and_then(|back| back.iter().position(|&back| back == quad)) {
                Some(side) => 4 * other + (side as u32 + 2) % 4,
                None => NO_NEIGHBOUR,
            }
        })
    };
    let mut strides: Vec<Vec<u32>> = vec![(0..).zip(neighbours).flat_map(ahead).collect()];
    for _ in 1..super::knob("LEV", 3.0) as usize {
        let last = &strides[strides.len() - 1];
        strides.push(last.iter().map(|&side| last.get(side as usize).copied().unwrap_or(side)).collect());
    }
    // Coarse to fine, so that the last passes hide the pattern of the long strides.
    for _ in 0..super::knob("REP", 1.0) as usize {
        for leads in strides.iter().rev() {
            let filter = |(&Tangent { point, normal }, leads): (&Tangent, &[u32; 4])| {
                let (mut normals, mut rise, mut total) = (normal, 0.0, 1.0);
                for other in leads.iter().filter_map(|&side| tangents.get(side as usize / 4)) {
                    // Measured along the mean normal, two points of one sphere are level, so round parts do not shrink.
                    let step = (other.point - point).dot(normal + other.normal) / 2.0;
                    let likeness = (1.0 - (1.0 - normal.dot(other.normal)) / angle).max(0.0);
                    let weight = likeness * (1.0 - step.abs() / (height * spacing)).max(0.0);
                    (normals, rise, total) = (normals + other.normal * weight, rise + step * weight, total + weight);
                }
                Tangent { point: point + normal * (rise / total), normal: normals.normalize_or_zero() }
            };
            *tangents = tangents.iter().zip(leads.as_chunks().0).map(filter).collect();
        }
    }
}
