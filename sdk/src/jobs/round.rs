//! One batch on the GPU. A job leaves its order in its mailbox, and is set aside until the answer is there.

use super::scheduler::Task;
use super::{Ticket, lock, pause};
use crate::engine::Engine;
use crate::network::Recipe;
use crate::{Error, Result};
use propsmith_kernels::gpu::{Advance, Batch};
use std::time::Duration;

type Outputs = Vec<Vec<f32>>;

#[derive(Default)]
pub struct Mailbox {
    order: Option<(Recipe, Vec<u32>)>,
    answer: Option<Result<Outputs>>,
}

pub(super) async fn order(ticket: &Ticket, recipe: Recipe, inputs: Vec<u32>) -> Result<Outputs> {
    lock(&ticket.mailbox).order = Some((recipe, inputs));
    pause().await;
    lock(&ticket.mailbox).answer.take().expect("a job that has ordered resumes only with its answer")
}

/// The recipe that a job is waiting to have run.
pub(super) fn ordered(ticket: &Ticket) -> Option<Recipe> {
    lock(&ticket.mailbox).order.as_ref().map(|(recipe, _)| *recipe)
}

/// Jobs that ordered one recipe, most urgent first. Those that the batch has no room for stay unanswered.
pub(super) struct Round {
    pub tasks: Vec<Task>,
    recipe: Recipe,
    batch: Option<Box<Batch>>,
}

impl Round {
    pub fn new(recipe: Recipe, tasks: Vec<Task>) -> Self {
        Self { tasks, recipe, batch: None }
    }

    /// `Some(busy)` until the round is over, where `busy` is false if only the device has work to do.
    pub fn advance(&mut self, engine: &Engine, patience: Duration) -> Option<bool> {
        let answers: Vec<_> = match self.try_advance(engine, patience) {
            Ok(Advance::Submitting) => return Some(true),
            Ok(Advance::Waiting) => return Some(false),
            Ok(Advance::Done(outputs)) => {
                self.batch.take().into_iter().for_each(|batch| engine.keep_batch(self.recipe, *batch));
                outputs.into_iter().map(Ok).collect()
            }
            Err(error) => vec![Err(error); self.tasks.len()],
        };
        for (task, answer) in self.tasks.iter().zip(answers) {
            *lock(&task.ticket.mailbox) = Mailbox { order: None, answer: Some(answer) };
        }
        None
    }

    fn try_advance(&mut self, engine: &Engine, patience: Duration) -> Result<Advance> {
        if let Some(batch) = &mut self.batch {
            return batch.advance(patience).map_err(Error::from);
        }
        let batch = self.batch.insert(engine.take_batch(self.recipe, self.tasks.len())?.into());
        let orders =
            self.tasks.iter().take(batch.capacity()).filter_map(|task| lock(&task.ticket.mailbox).order.take());
        batch.start(&orders.map(|(_, inputs)| inputs).collect::<Vec<_>>())?;
        Ok(Advance::Submitting)
    }
}
