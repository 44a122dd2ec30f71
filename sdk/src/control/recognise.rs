//! Guesses a latent's class: the one under which the position model makes the smallest errors on it (Li et al. 2023).

use super::skeleton::Skeleton;
use crate::Result;
use crate::jobs::Worker;
use crate::network::Recipe;

pub async fn guess_class(worker: &Worker, skeleton: &Skeleton) -> Result<String> {
    let (classes, mut best) = (worker.pack().classes(), (f32::INFINITY, 0));
    for (index, class) in classes.iter().enumerate().filter(|_| classes.len() > 1) {
        let halves = if class.symmetric { 1 } else { 2 };
        // Every class gets the same noise.
        let positions = skeleton.positions(0..halves * skeleton.len() / 2);
        let inputs = [&[0, 0, index as u32 + 1], bytemuck::cast_slice::<_, u32>(&positions)].concat();
        let errors = worker.run(Recipe::Recognise { halves }, inputs).await?;
        // Only the +X half counts, which every class sees.
        let total = errors.iter().flat_map(|errors| &errors[..errors.len() / halves]).map(|error| error * error).sum();
        if total < best.0 {
            best = (total, index);
        }
    }
    Ok(classes[best.1].name.clone())
}
