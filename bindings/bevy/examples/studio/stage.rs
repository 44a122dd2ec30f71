//! The entity that shows the document, the camera on it, and what is drawn over it.

use crate::document::{Document, Kind};
use crate::shelf::Shelf;
use bevy::camera::visibility::VisibilityRange;
use bevy::light::CascadeShadowConfigBuilder;
use bevy::prelude::*;
use bevy_egui::egui;
use bevy_panorbit_camera::PanOrbitCamera;
use bevy_propsmith::propsmith::{Collider, Prop};
use bevy_propsmith::{GeneratedProp, PropFailed, PropLevel, PropPriority, PropReady, PropRequest};

#[derive(Component, Default)]
struct Stage {
    is_busy: bool,
}

#[derive(Component)]
struct Floor;

#[derive(Component)]
struct Sun;

#[derive(Resource, Default)]
pub struct View {
    level: usize,
    shows_edges: bool,
    hides_collider: bool,
    /// The box that the camera last framed. With none, it frames the prop anew.
    framed: Option<[Vec3; 2]>,
}

pub fn plugin(app: &mut App) {
    app.init_resource::<View>()
        .insert_resource(ClearColor(Color::srgb_u8(112, 119, 130)))
        .add_systems(Startup, set_up)
        .add_systems(Update, (follow_document, frame, draw_over).chain());
}

fn set_up(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
    mut gizmos: ResMut<GizmoConfigStore>,
) {
    commands.spawn(crate::common::orbiting_camera(Vec3::ZERO, vec3(1.5, 1.0, 2.2)));
    commands.spawn((Sun, crate::common::sun()));
    commands.spawn((Stage::default(), PropPriority(1))).observe(on_ready).observe(on_failure);
    let floor = StandardMaterial { base_color: Color::srgb_u8(150, 155, 163), perceptual_roughness: 1.0, ..default() };
    let disc = Circle::new(1.0).mesh().resolution(64).build().rotated_by(Quat::from_rotation_arc(Vec3::Z, Vec3::Y));
    commands.spawn((Floor, Mesh3d(meshes.add(disc)), MeshMaterial3d(materials.add(floor))));
    let (lines, _) = gizmos.config_mut::<DefaultGizmoConfigGroup>();
    (lines.line.width, lines.depth_bias) = (1.0, -0.002);
}

fn follow_document(
    document: Res<Document>,
    stage: Single<(Entity, &mut Stage, Option<&PropRequest>)>,
    mut commands: Commands,
) {
    let (entity, mut stage, current) = stage.into_inner();
    let Some((wanted, is_preview)) = document.wanted() else { return };
    // A change cancels the work, so during a drag a slow machine would never finish a preview.
    let must_wait = stage.is_busy && is_preview;
    // A step that repeats the last one's request still needs its answer.
    let is_unanswered = !stage.is_busy && !is_preview && document.settled().is_none();
    if is_unanswered || (!must_wait && current.is_none_or(|current| current.0 != *wanted)) {
        stage.is_busy = true;
        commands.entity(entity).insert(PropRequest(wanted.clone()));
    }
}

fn on_ready(
    _: On<PropReady>,
    stage: Single<(&mut Stage, &PropRequest, &GeneratedProp)>,
    mut document: ResMut<Document>,
    (mut view, mut shelf): (ResMut<View>, ResMut<Shelf>),
) {
    let (mut stage, request, shown) = stage.into_inner();
    stage.is_busy = false;
    match document.answer(request, Ok(shown.prop.clone())).map(|step| &step.draft.kind) {
        Some(Kind::Imported) => {
            shelf.vary(shown.prop.clone());
            view.framed = None;
        }
        Some(Kind::Picked | Kind::Opened) => view.framed = None,
        _ => {}
    }
}

fn on_failure(event: On<PropFailed>, stage: Single<(&mut Stage, &PropRequest)>, mut document: ResMut<Document>) {
    let (mut stage, request) = stage.into_inner();
    stage.is_busy = false;
    document.answer(request, Err(event.error.to_string()));
}

fn frame(
    document: Res<Document>,
    mut view: ResMut<View>,
    camera: Single<(&mut PanOrbitCamera, &mut Projection)>,
    mut floor: Single<&mut Transform, With<Floor>>,
    sun: Single<Entity, With<Sun>>,
    mut commands: Commands,
) {
    let Some([low, high]) = document.step().map(|step| step.prop.model().bounds.map(Vec3::from)) else { return };
    let (centre, size) = (low.midpoint(high), low.distance(high));
    // An edit leaves the camera alone. Undo may bring back a prop of quite another size or place.
    let is_in_view =
        |[from, to]: [Vec3; 2]| from.distance(low).max(to.distance(high)) < 0.6 * size.min(from.distance(to));
    if view.framed.is_some_and(is_in_view) {
        return;
    }
    view.framed = Some([low, high]);
    let (mut orbit, mut projection) = camera.into_inner();
    (orbit.target_focus, orbit.target_radius, orbit.zoom_lower_limit) = (centre, 1.65 * size, 0.2 * size);
    (orbit.focus, orbit.radius, orbit.force_update) = (centre, Some(1.65 * size), true);
    *projection = PerspectiveProjection { near: 0.02 * size, far: 100.0 * size, ..default() }.into();
    **floor = Transform::from_translation(centre.with_y(low.y - 0.002 * size)).with_scale(Vec3::splat(0.55 * size));
    let (minimum_distance, maximum_distance) = (0.02 * size, 4.0 * size);
    commands.entity(*sun).insert(
        CascadeShadowConfigBuilder { num_cascades: 1, minimum_distance, maximum_distance, ..default() }.build(),
    );
}

fn draw_over(
    view: Res<View>,
    stage: Single<(&GeneratedProp, &Children), With<Stage>>,
    mut levels: Query<(&PropLevel, &mut Visibility)>,
    mut commands: Commands,
    mut gizmos: Gizmos,
) {
    let (shown, children) = *stage;
    let model = shown.prop.model();
    let chosen = view.level.min(model.lods.len() - 1);
    for child in children {
        let Ok((level, mut visibility)) = levels.get_mut(*child) else { continue };
        visibility.set_if_neq(if level.index == chosen { Visibility::Inherited } else { Visibility::Hidden });
        commands.entity(*child).try_remove::<VisibilityRange>();
    }
    let mut outline = |positions: &[[f32; 3]], face: &[u32], colour: Color| {
        gizmos.linestrip(face.iter().chain(&face[..1]).map(|&corner| Vec3::from(positions[corner as usize])), colour);
    };
    if view.shows_edges {
        let mesh = &model.lods[chosen].mesh;
        mesh.faces().for_each(|face| outline(&mesh.positions, face, Color::srgb_u8(25, 25, 30)));
    }
    for hull in model.hulls.iter().filter(|_| !view.hides_collider) {
        hull.indices.chunks(3).for_each(|face| outline(&hull.positions, face, Color::srgb_u8(90, 255, 140)));
    }
}

impl View {
    pub fn panel(&mut self, ui: &mut egui::Ui, document: &mut Document) {
        let Some(step) = document.step() else { return };
        crate::tools::heading(ui, "For the game");
        let mut request = step.draft.request.clone();
        let settings = request.settings_mut();
        ui.horizontal(|ui| {
            ui.label("Triangles");
            for budget in [500, 1000, 2000, 5000] {
                ui.selectable_value(&mut settings.triangles, budget, budget.to_string());
            }
        });
        ui.horizontal(|ui| {
            ui.label("Collider");
            let kinds = [
                (Collider::None, "None"),
                (Collider::Box, "Box"),
                (Collider::Hull, "Hull"),
                (Collider::Hulls, "Hulls"),
            ];
            kinds.into_iter().for_each(|(kind, name)| _ = ui.selectable_value(&mut settings.collider, kind, name));
        });
        ui.horizontal(|ui| {
            ui.label("Levels of detail");
            (1..=5).for_each(|count| _ = ui.selectable_value(&mut settings.lods, count, count.to_string()));
        });
        crate::tools::heading(ui, "View");
        self.levels(ui, &step.prop);
        ui.horizontal(|ui| {
            ui.checkbox(&mut self.shows_edges, "Edges");
            ui.checkbox(&mut self.hides_collider, "Hide the collider");
            if ui.button("Frame").clicked() || crate::tools::pressed(ui, egui::Modifiers::NONE, egui::Key::F) {
                self.framed = None;
            }
        });
        if request != step.draft.request && document.settled().is_some() {
            document.change(request, Kind::Edited);
        }
    }

    fn levels(&mut self, ui: &mut egui::Ui, prop: &Prop) {
        let model = prop.model();
        let Vec3 { x, y, z } = Vec3::from(model.bounds[1]) - Vec3::from(model.bounds[0]);
        ui.label(format!("{x:.2} wide, {y:.2} high, {z:.2} deep"));
        self.level = self.level.min(model.lods.len() - 1);
        for (index, level) in model.lods.iter().enumerate() {
            ui.radio_value(
                &mut self.level,
                index,
                format!("Level {index}: {} triangles", level.mesh.indices.len() / 3),
            );
        }
    }
}
