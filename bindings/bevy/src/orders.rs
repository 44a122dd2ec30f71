//! Keeps one job and one set of meshes for each distinct request, for as long as an entity wants it.

use crate::{GeneratedProp, PropContext, PropFailed, PropPriority, PropReady, PropRequest, levels};
use bevy::ecs::entity::{EntityHashMap, EntityHashSet};
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use propsmith::{Error, Job, Status};
use std::collections::VecDeque;
use std::time::{Duration, Instant};

/// What is not done by then waits for the next frame.
const FRAME_BUDGET: Duration = Duration::from_micros(400);

/// How many entities have a request, and how many of them still wait. One that failed waits no more.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct PropProgress {
    /// Entities with a request.
    pub requested: usize,
    /// Those without an answer to it.
    pub waiting: usize,
}

impl PropProgress {
    /// From 0 to 1, for a progress bar.
    pub fn fraction(&self) -> f32 {
        1.0 - self.waiting as f32 / self.requested.max(1) as f32
    }
}

type Key = u128;

struct Order {
    job: Job,
    priority: i32,
    /// Made for the first entity that is served.
    meshes: Option<Vec<Handle<Mesh>>>,
    owners: usize,
    /// While the job runs, the entities to serve when it ends. Some may want something else by then.
    audience: Vec<Entity>,
}

#[derive(Resource, Default)]
pub struct Orders {
    orders: HashMap<Key, Order>,
    keys: EntityHashMap<Key>,
    /// Entities whose requests are new or changed, in order and as a set.
    changed: VecDeque<Entity>,
    is_changed: EntityHashSet,
    running: Vec<Key>,
    due: VecDeque<(Entity, Key)>,
    waiting: EntityHashSet,
}

pub fn notice(changed: Query<Entity, Changed<PropRequest>>, mut orders: ResMut<Orders>) {
    changed.iter().for_each(|entity| orders.enqueue(entity));
}

pub fn withdraw(removal: On<Remove, PropRequest>, mut orders: ResMut<Orders>, mut commands: Commands) {
    let entity = removal.entity;
    orders.release(entity);
    orders.waiting.remove(&entity);
    orders.is_changed.remove(&entity);
    commands.entity(entity).queue_silenced(|mut entity: EntityWorldMut| levels::clear(&mut entity));
}

pub fn fulfil(world: &mut World, requests: &mut QueryState<(), With<PropRequest>>) {
    let (context, started) = (world.resource::<PropContext>().clone(), Instant::now());
    world.resource_mut::<Orders>().collect();
    // Placing and serving take turns, so that neither starves the other.
    while started.elapsed() < FRAME_BUDGET && (place_next(world, &context) | serve_next(world)) {}
    context.pump(FRAME_BUDGET.saturating_sub(started.elapsed()));
    let progress =
        PropProgress { requested: requests.iter(world).len(), waiting: world.resource::<Orders>().waiting.len() };
    world.resource_mut::<PropProgress>().set_if_neq(progress);
}

/// Returns whether there may be more to do.
fn place_next(world: &mut World, context: &PropContext) -> bool {
    let Some(entity) = world.resource_mut::<Orders>().changed.pop_front() else { return false };
    let priority = world.get::<PropPriority>(entity).map_or(0, |priority| priority.0);
    let request = world.get::<PropRequest>(entity).cloned();
    let mut orders = world.resource_mut::<Orders>();
    let Some(request) = request.filter(|_| orders.is_changed.remove(&entity)) else { return true };
    match orders.place(entity, &request, priority, context) {
        Ok(()) => {}
        Err(Error::QueueFull { .. }) => {
            orders.enqueue(entity);
            return false;
        }
        Err(error) => {
            orders.release(entity);
            answer(world, entity, Err(error));
        }
    }
    true
}

/// Returns whether there may be more to do.
fn serve_next(world: &mut World) -> bool {
    let mut orders = world.resource_mut::<Orders>();
    let Some((entity, key)) = orders.due.pop_front() else { return false };
    let is_current = orders.keys.get(&entity) == Some(&key) && !orders.is_changed.contains(&entity);
    let order = orders.orders.get(&key).filter(|_| is_current && orders.waiting.contains(&entity));
    let Some((outcome, meshes)) = order.and_then(|order| Some((order.job.poll()?, order.meshes.clone()))) else {
        return true;
    };
    let generated = outcome.map(|prop| {
        let meshes = meshes.unwrap_or_else(|| {
            let made = levels::meshes(&prop, &mut world.resource_mut());
            world.resource_mut::<Orders>().orders.entry(key).and_modify(|order| order.meshes = Some(made.clone()));
            made
        });
        GeneratedProp { prop, meshes }
    });
    answer(world, entity, generated);
    true
}

fn answer(world: &mut World, entity: Entity, outcome: Result<GeneratedProp, Error>) {
    world.resource_mut::<Orders>().waiting.remove(&entity);
    match outcome {
        Ok(generated) => {
            levels::show(&mut world.entity_mut(entity), generated);
            world.trigger(PropReady { entity });
        }
        Err(error) => {
            warn!("no prop for {entity}: {error}");
            world.trigger(PropFailed { entity, error });
        }
    }
    // An observer may have despawned an entity that is next in line.
    world.flush();
}

impl Orders {
    fn enqueue(&mut self, entity: Entity) {
        if self.is_changed.insert(entity) {
            self.changed.push_back(entity);
            self.waiting.insert(entity);
        }
    }

    fn place(
        &mut self,
        entity: Entity,
        request: &PropRequest,
        priority: i32,
        context: &PropContext,
    ) -> propsmith::Result<()> {
        context.check(request)?;
        let key = request.fingerprint();
        if self.keys.get(&entity) != Some(&key) {
            self.release(entity);
            if !self.orders.contains_key(&key) {
                let job = context.submit(request, priority)?;
                self.orders.insert(key, Order { job, priority, meshes: None, owners: 0, audience: Vec::new() });
            }
        }
        let order = self.orders.get_mut(&key).expect("an entity's key keeps its order alive");
        order.owners += usize::from(self.keys.insert(entity, key).is_none());
        if priority > order.priority {
            order.priority = priority;
            order.job.set_priority(priority);
        }
        if has_ended(&order.job) {
            self.due.push_back((entity, key));
        } else {
            self.running.extend(order.audience.is_empty().then_some(key));
            order.audience.push(entity);
        }
        Ok(())
    }

    /// Dropping the last owner's order cancels its job.
    fn release(&mut self, entity: Entity) {
        let Some(key) = self.keys.remove(&entity) else { return };
        let order = self.orders.get_mut(&key).expect("an entity's key keeps its order alive");
        order.owners -= 1;
        if order.owners == 0 {
            self.orders.remove(&key);
        }
    }

    /// Lines up the audience of each job that has ended.
    fn collect(&mut self) {
        self.running.retain(|key| match self.orders.get_mut(key) {
            Some(order) if has_ended(&order.job) => {
                self.due.extend(order.audience.drain(..).map(|entity| (entity, *key)));
                false
            }
            order => order.is_some(),
        });
    }
}

fn has_ended(job: &Job) -> bool {
    !matches!(job.status(), Status::Queued | Status::Running)
}
