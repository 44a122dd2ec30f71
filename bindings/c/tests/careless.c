// Calls the library as a careless host would. It is run under valgrind.
#include "check.h"
#include <math.h>

#define FAILS(call, status, cause) \
    ((call) == (status) && strstr(propsmith_message(), cause) ? (void)0 : fail(__FILE__, __LINE__, #call, propsmith_message()))
#define OK(call) FAILS(call, PROPSMITH_OK, "")

static PropsmithContext *context;
static PropsmithRequest *request;
static PropsmithSettings quick;
static PropsmithProp *prop;

static PropsmithContext *context_with(int32_t threads, uint32_t queue) {
    PropsmithContextOptions options;
    PropsmithContext *created;
    OK(propsmith_context_defaults(&options, sizeof options));
    options.threads = threads;
    options.queue = queue;
    OK(propsmith_context_create(&options, &created));
    return created;
}

static void bad_handles(void) {
    PropsmithRequest *stale;
    PropsmithProp *made = prop;
    OK(propsmith_request_class("vase", &stale));
    OK(propsmith_free(stale));
    FAILS(propsmith_free(stale), PROPSMITH_INVALID_HANDLE, "was freed");
    FAILS(propsmith_free(NULL), PROPSMITH_INVALID_HANDLE, "is null");
    FAILS(propsmith_free(&made), PROPSMITH_INVALID_HANDLE, "never was a handle");
    FAILS(propsmith_generate(context, stale, NULL, &made), PROPSMITH_INVALID_HANDLE, "request was freed");
    ASSERT(made == NULL);
    FAILS(propsmith_generate(NULL, request, NULL, &made), PROPSMITH_INVALID_HANDLE, "context is null");
    FAILS(propsmith_job_cancel((PropsmithJob *)prop), PROPSMITH_INVALID_HANDLE, "another kind");
    FAILS(propsmith_generate(context, request, NULL, NULL), PROPSMITH_INVALID_ARGUMENT, "is null");
}

static void bad_sizes(void) {
    PropsmithSettings settings = quick;
    PropsmithContextOptions zeroed = {0};
    PropsmithContext *made;
    PropsmithMesh mesh;
    settings.struct_size -= 4;
    FAILS(propsmith_check(context, request, &settings), PROPSMITH_INVALID_ARGUMENT, "struct size of settings");
    FAILS(propsmith_context_create(&zeroed, &made), PROPSMITH_INVALID_ARGUMENT, "struct size of options is 0");
    FAILS(propsmith_prop_mesh(prop, PROPSMITH_FRAME_GLTF, 0, &mesh, sizeof &mesh), PROPSMITH_INVALID_ARGUMENT, "struct size");
    FAILS(propsmith_prop_mesh(prop, PROPSMITH_FRAME_GLTF, 8, &mesh, sizeof mesh), PROPSMITH_INVALID_ARGUMENT, "no level 8");
    FAILS(propsmith_prop_mesh(prop, 99, 0, &mesh, sizeof mesh), PROPSMITH_INVALID_ARGUMENT, "99 is no frame");
}

static void bad_values(void) {
    PropsmithSettings settings = quick;
    float *floats[] = {&settings.metres, &settings.fit[1], &settings.lowest_fit};
    for (size_t at = 0; at < 3; at++) {
        settings = quick;
        settings.fit[0] = settings.fit[2] = at == 1;
        *floats[at] = NAN;
        FAILS(propsmith_check(context, request, &settings), PROPSMITH_INVALID_ARGUMENT, "NaN");
    }
    PropsmithEdit edit;
    PropsmithShift shift = {0, {0, NAN, 0}};
    PropsmithRequest *requests[3];
    OK(propsmith_edit_defaults(&edit, sizeof edit));
    edit.shift_count = 1;
    FAILS(propsmith_request_edit(prop, &edit, requests), PROPSMITH_INVALID_ARGUMENT, "shifts is null");
    edit.shifts = &shift;
    OK(propsmith_request_edit(prop, &edit, &requests[0]));
    OK(propsmith_request_vary(prop, NAN, &requests[1]));
    OK(propsmith_request_blend(prop, prop, NAN, NULL, 0, &requests[2]));
    for (size_t at = 0; at < 3; at++) {
        FAILS(propsmith_check(context, requests[at], NULL), PROPSMITH_INVALID_ARGUMENT, "NaN");
        OK(propsmith_free(requests[at]));
    }
}

static void bad_text_and_data(void) {
    const float corners[] = {0, 0, 0, 1, 0, 0, 0, 1, 0};
    const uint32_t indices[] = {0, 1, 3};
    const uint8_t junk[] = "not a file";
    PropsmithFile file = {"a.glb", junk, sizeof junk};
    PropsmithSettings settings = quick;
    PropsmithRequest *made;
    PropsmithSourceMesh *mesh;
    PropsmithPointCloud *cloud;
    PropsmithPack *pack;
    FAILS(propsmith_request_class("cha\xefr", &made), PROPSMITH_INVALID_ARGUMENT, "not UTF-8");
    FAILS(propsmith_request_class(NULL, &made), PROPSMITH_INVALID_ARGUMENT, "is null");
    FAILS(propsmith_prop_save(prop, "\xff.glb", 0), PROPSMITH_INVALID_ARGUMENT, "not UTF-8");
    FAILS(propsmith_prop_save(prop, "no/such/folder.glb", 0), PROPSMITH_SYSTEM_ERROR, "no/such/folder.glb");
    settings.class_name = "teapot";
    FAILS(propsmith_check(context, request, &settings), PROPSMITH_UNKNOWN_CLASS, "teapot");
    FAILS(propsmith_pack_load(junk, sizeof junk, &pack), PROPSMITH_INVALID_PACK, "invalid pack");
    FAILS(propsmith_request_open(junk, sizeof junk, &made), PROPSMITH_INVALID_INPUT, "");
    FAILS(propsmith_request_latent(NULL, 0, &made), PROPSMITH_INVALID_INPUT, "");
    FAILS(propsmith_mesh_from_file(file, NULL, 0, PROPSMITH_UP_Y, &mesh), PROPSMITH_INVALID_INPUT, "");
    FAILS(propsmith_mesh_from_arrays(corners, 3, indices, NULL, 1, PROPSMITH_UP_Y, &mesh), PROPSMITH_INVALID_INPUT, "vertex 3");
    FAILS(propsmith_cloud_from_arrays(corners, NULL, NULL, (size_t)-1, PROPSMITH_UP_Y, &cloud), PROPSMITH_INVALID_ARGUMENT, "cannot have");
}

static void a_long_message_is_cut_between_characters(void) {
    char name[2001] = {0};
    PropsmithSettings settings = quick;
    for (size_t at = 0; at < 2000; at += 2) memcpy(name + at, "\xc3\xa9", 2);
    settings.class_name = name + 1000;
    FAILS(propsmith_check(context, request, &settings), PROPSMITH_UNKNOWN_CLASS, "unknown class");
    settings.class_name = name;
    FAILS(propsmith_check(context, request, &settings), PROPSMITH_UNKNOWN_CLASS, "unknown class");
    ASSERT(propsmith_message()[strlen(propsmith_message()) - 1] == '\xa9');
}

static void jobs_outlive_their_context(void) {
    PropsmithContext *pumped = context_with(0, 2);
    PropsmithJob *jobs[3];
    PropsmithJobInfo info;
    PropsmithProp *made;
    OK(propsmith_submit(pumped, request, &quick, 0, &jobs[0]));
    OK(propsmith_submit(pumped, request, &quick, 0, &jobs[1]));
    FAILS(propsmith_submit(pumped, request, &quick, 0, &jobs[2]), PROPSMITH_QUEUE_FULL, "2 jobs");
    OK(propsmith_job_set_priority(jobs[1], 1));
    OK(propsmith_context_pump(pumped, 1));
    OK(propsmith_job_info(jobs[1], &info, sizeof info));
    ASSERT(info.state == PROPSMITH_JOB_RUNNING);
    FAILS(propsmith_job_result(jobs[0], 0, &made), PROPSMITH_PENDING, "not ended");
    OK(propsmith_free(pumped));
    for (size_t at = 0; at < 2; at++) {
        FAILS(propsmith_job_result(jobs[at], PROPSMITH_FOREVER, &made), PROPSMITH_CANCELLED, "cancelled");
        OK(propsmith_free(jobs[at]));
    }
}

static void low_poly_guides_are_checked_and_followed(void) {
    const float corners[] = {0, 0, 0, 1, 0, 0, 0, 2, 0, 1, 2, 0, 0, 0, 3, 1, 0, 3, 0, 2, 3, 1, 2, 3};
    const uint8_t zeros[64] = {0};
    PropsmithGuide *guide;
    PropsmithRequest *faces;
    PropsmithProp *made;
    PropsmithPolygons polygons;
    FAILS(propsmith_guide_from_pixels(zeros, 4, 4, &guide), PROPSMITH_INVALID_INPUT, "blank");
    FAILS(propsmith_guide_from_pixels(zeros, SIZE_MAX, 2, &guide), PROPSMITH_INVALID_ARGUMENT, "rgba");
    FAILS(propsmith_guide_from_voxels(zeros, 4, 4, 4, NULL, 0, &guide), PROPSMITH_INVALID_INPUT, "empty");
    FAILS(propsmith_guide_from_picture(zeros, sizeof zeros, &guide), PROPSMITH_INVALID_INPUT, "PNG");
    FAILS(propsmith_request_lowpoly("", (PropsmithGuide *)prop, 0, 0, &faces), PROPSMITH_INVALID_HANDLE, "another kind");
    OK(propsmith_guide_from_vertices(corners, 8, PROPSMITH_UP_Y, &guide));
    OK(propsmith_request_lowpoly("", guide, 0, 0, &faces));
    OK(propsmith_free(guide));
    OK(propsmith_generate(context, faces, NULL, &made));
    OK(propsmith_prop_polygons(made, PROPSMITH_FRAME_UNITY, 0, &polygons, sizeof polygons));
    ASSERT(polygons.polygon_count == 6 && polygons.corner_count == 24 && polygons.sizes[5] == 4);
    OK(propsmith_prop_polygons(prop, PROPSMITH_FRAME_GLTF, 0, &polygons, sizeof polygons));
    ASSERT(polygons.polygon_count == 0 && polygons.corners == NULL);
}

static void arrays_are_lent_and_outlive_the_context(void) {
    PropsmithModel model;
    PropsmithMesh mesh, again;
    PropsmithHull hull;
    OK(propsmith_free(context));
    OK(propsmith_prop_model(prop, PROPSMITH_FRAME_UNREAL, &model, sizeof model));
    OK(propsmith_prop_mesh(prop, PROPSMITH_FRAME_UNREAL, 0, &mesh, sizeof mesh));
    OK(propsmith_prop_mesh(prop, PROPSMITH_FRAME_UNREAL, 0, &again, sizeof again));
    OK(propsmith_prop_hull(prop, PROPSMITH_FRAME_UNREAL, 0, &hull, sizeof hull));
    ASSERT(mesh.positions == again.positions && mesh.tangents == NULL && mesh.index_count > 0 && hull.index_count == 36);
    for (size_t at = 0; at < mesh.index_count; at++) {
        float height = mesh.positions[3 * mesh.indices[at] + 2];
        ASSERT(height >= 0 && height <= model.bounds_max[2]);
    }
}

int main(void) {
    context = context_with(2, 0);
    OK(propsmith_request_class("vase", &request));
    OK(propsmith_request_settings(request, &quick, sizeof quick));
    quick.steps = 3;
    quick.quality = PROPSMITH_QUALITY_DRAFT;
    quick.collider = PROPSMITH_COLLIDER_BOX;
    OK(propsmith_generate(context, request, &quick, &prop));

    bad_handles();
    bad_sizes();
    bad_values();
    bad_text_and_data();
    a_long_message_is_cut_between_characters();
    jobs_outlive_their_context();
    low_poly_guides_are_checked_and_followed();
    arrays_are_lent_and_outlive_the_context();
    OK(propsmith_free_all());
    FAILS(propsmith_free(prop), PROPSMITH_INVALID_HANDLE, "was freed");
    puts("ok a careless host gets errors");
    return EXIT_SUCCESS;
}
