//! The plugin in an app with no window.

use bevy::camera::visibility::{RenderLayers, VisibilityRange};
use bevy::prelude::*;
use bevy_propsmith::propsmith::{Collider, Context, Error, Options, Pack, Quality, Request};
use bevy_propsmith::*;

#[derive(Resource, Default)]
struct Heard {
    ready: Vec<Entity>,
    failed: Vec<(Entity, Error)>,
}

/// Without threads, jobs advance only in frames, so each test sees them at a known stage.
fn app_with(options: Options) -> App {
    let context = Context::with_pack(Pack::builtin().unwrap(), options).unwrap();
    let mut app = App::new();
    app.add_plugins((
        TaskPoolPlugin::default(),
        AssetPlugin::default(),
        TransformPlugin,
        PropsmithPlugin::new(context),
    ))
    .init_asset::<Mesh>()
    .init_asset::<StandardMaterial>()
    .init_resource::<Heard>()
    .add_observer(|event: On<PropReady>, mut heard: ResMut<Heard>| heard.ready.push(event.entity))
    .add_observer(|event: On<PropFailed>, mut heard: ResMut<Heard>| {
        heard.failed.push((event.entity, event.error.clone()));
    })
    .finish();
    app
}

fn app() -> App {
    app_with(Options::default().threads(0))
}

fn settle(app: &mut App) {
    app.update();
    while app.world().resource::<PropProgress>().waiting > 0 {
        app.update();
    }
    // Bevy frees assets a frame after their last handle.
    (0..2).for_each(|_| app.update());
}

fn vase(seed: u64) -> PropRequest {
    PropRequest(Request::new("vase").seed(seed).quality(Quality::Draft))
}

fn spawn(app: &mut App, bundle: impl Bundle) -> Entity {
    app.world_mut().spawn(bundle).id()
}

fn shown(app: &App, entity: Entity) -> &GeneratedProp {
    app.world().get(entity).unwrap()
}

fn children<T: Component + Clone>(app: &App, entity: Entity) -> Vec<T> {
    let children = app.world().get::<Children>(entity).into_iter().flatten();
    children.filter_map(|&child| app.world().get(child).cloned()).collect()
}

/// Live jobs and meshes.
fn load(app: &App) -> (usize, usize) {
    (app.world().resource::<PropContext>().pending(), app.world().resource::<Assets<Mesh>>().len())
}

#[test]
fn a_request_gets_the_sdks_own_prop_with_its_levels_and_hulls() {
    let mut app = app_with(Options::default());
    let request = Request::new("barrel").seed(3).lods(3).collider(Collider::Hull).tangents(true);
    let entity = spawn(&mut app, (PropRequest(request.clone()), RenderLayers::layer(2)));
    settle(&mut app);
    let expected = Context::new().unwrap().generate(&request).unwrap();
    let meshes = children::<Mesh3d>(&app, entity);
    assert_eq!(meshes.len(), 3);
    for (mesh, level) in meshes.iter().zip(&expected.model().lods) {
        let mesh = app.world().resource::<Assets<Mesh>>().get(mesh).unwrap();
        assert_eq!(mesh.attribute(Mesh::ATTRIBUTE_POSITION).unwrap().as_float3().unwrap(), level.mesh.positions);
        assert!(mesh.indices().unwrap().iter().eq(level.mesh.indices.iter().map(|&index| index as usize)));
        assert!(mesh.contains_attribute(Mesh::ATTRIBUTE_COLOR) && mesh.contains_attribute(Mesh::ATTRIBUTE_TANGENT));
    }
    assert_eq!(shown(&app, entity).hulls().next().unwrap().len(), expected.model().hulls[0].positions.len());
    assert_eq!(children::<RenderLayers>(&app, entity), vec![RenderLayers::layer(2); 3]);
    assert_eq!(app.world().resource::<Heard>().ready, [entity]);
}

#[test]
fn exactly_one_level_shows_at_any_distance_and_scale() {
    let mut app = app();
    let entity = spawn(&mut app, PropRequest(Request::new("barrel").lods(3)));
    settle(&mut app);
    let small = children::<VisibilityRange>(&app, entity);
    app.world_mut().entity_mut(entity).insert(Transform::from_scale(Vec3::splat(4.0)));
    app.update();
    let large = children::<VisibilityRange>(&app, entity);
    assert!((large[0].end_margin.start / small[0].end_margin.start - 4.0).abs() < 1e-3);
    for (ranges, distance) in [small, large].iter().flat_map(|all| (0..80).map(move |at| (all, 1.2_f32.powi(at) - 1.0)))
    {
        assert_eq!(ranges.iter().filter(|range| range.is_visible_at_all(distance)).count(), 1);
    }
}

#[test]
fn equal_requests_share_a_job_and_meshes_until_the_last_goes() {
    let mut app = app();
    let [first, second] = [(); 2].map(|()| spawn(&mut app, vase(1)));
    (0..3).for_each(|_| app.update());
    assert_eq!(load(&app), (1, 0));
    app.world_mut().despawn(first);
    settle(&mut app);
    let late = spawn(&mut app, vase(1));
    settle(&mut app);
    assert_eq!((&shown(&app, late).meshes, load(&app)), (&shown(&app, second).meshes, (0, 1)));
    app.world_mut().despawn(second);
    app.world_mut().entity_mut(late).remove::<PropRequest>();
    settle(&mut app);
    assert_eq!(load(&app), (0, 0));
    assert!(app.world().get::<GeneratedProp>(late).is_none() && children::<Mesh3d>(&app, late).is_empty());
}

#[test]
fn despawning_cancels() {
    let mut app = app();
    let entities = [1, 2, 3].map(|seed| spawn(&mut app, vase(seed)));
    while load(&app).0 < 3 {
        app.update();
    }
    entities.into_iter().for_each(|entity| assert!(app.world_mut().despawn(entity)));
    assert_eq!(load(&app), (0, 0));
    settle(&mut app);
    let heard = app.world().resource::<Heard>();
    assert!(heard.ready.is_empty() && heard.failed.is_empty());
}

#[test]
fn a_change_keeps_the_old_prop_and_other_children_until_the_new_one_comes() {
    let mut app = app();
    let entity = spawn(&mut app, (vase(1), children![Name::new("light")]));
    settle(&mut app);
    for seed in [2, 3] {
        app.world_mut().get_mut::<PropRequest>(entity).unwrap().settings_mut().seed = seed;
        app.update();
        assert_eq!(shown(&app, entity).prop.settings().seed, 1);
    }
    settle(&mut app);
    assert_eq!((shown(&app, entity).prop.settings().seed, load(&app)), (3, (0, 1)));
    assert_eq!((children::<Mesh3d>(&app, entity).len(), children::<Name>(&app, entity).len()), (1, 1));
    assert_eq!(app.world().resource::<Heard>().ready.len(), 2);
}

#[test]
fn errors_are_events_and_spoil_nothing_else() {
    let mut app = app();
    let good = spawn(&mut app, vase(1));
    let unknown = spawn(&mut app, PropRequest(Request::new("teapot")));
    let sizeless = spawn(&mut app, PropRequest(vase(1).0.size(f32::NAN)));
    let cramped = spawn(&mut app, PropRequest(Request::new("chair").triangles(12)));
    settle(&mut app);
    let heard = app.world().resource::<Heard>();
    assert_eq!(heard.ready, [good]);
    let error = |entity| &heard.failed.iter().find(|failure| failure.0 == entity).unwrap().1;
    assert!(matches!(error(unknown), Error::UnknownClass { .. }) && matches!(error(sizeless), Error::InvalidOption(_)));
    assert!(matches!(error(cramped), Error::TooFewTriangles { .. }));
}

#[test]
fn more_requests_than_the_queue_holds_wait_their_turn() {
    let mut app = app_with(Options::default().threads(0).queue(2));
    (0..7).for_each(|seed| _ = spawn(&mut app, vase(seed)));
    settle(&mut app);
    assert_eq!((app.world().resource::<Heard>().ready.len(), load(&app)), (7, (0, 7)));
}

#[test]
fn an_urgent_prop_overtakes_and_an_observer_may_despawn_it() {
    let mut app = app();
    (0..4).for_each(|seed| _ = spawn(&mut app, vase(seed)));
    let urgent = spawn(&mut app, (vase(9), PropPriority(1)));
    let despawn = |event: On<PropReady>, mut commands: Commands| commands.entity(event.entity).despawn();
    app.world_mut().entity_mut(urgent).observe(despawn);
    settle(&mut app);
    assert_eq!((app.world().resource::<Heard>().ready[0], load(&app)), (urgent, (0, 4)));
}
