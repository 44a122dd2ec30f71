// `src/timer/features.rs`, through the C interface.
#include <inttypes.h>
#include <propsmith.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec + time.tv_nsec / 1e9;
}

static void check(PropsmithStatus status) {
    if (status == PROPSMITH_OK) return;
    fprintf(stderr, "%s\n", propsmith_message());
    exit(EXIT_FAILURE);
}

static char feature[64], name[64], file[4096];

static int is(const char *word) { return strcmp(feature, word) == 0; }

static PropsmithProp *parent(PropsmithContext *context, uint64_t seed) {
    PropsmithRequest *request;
    PropsmithSettings settings;
    PropsmithProp *prop;
    check(propsmith_request_class(name, &request));
    check(propsmith_request_settings(request, &settings, sizeof settings));
    settings.seed = seed;
    check(propsmith_generate(context, request, &settings, &prop));
    check(propsmith_free(request));
    return prop;
}

static PropsmithRequest *request_for(PropsmithProp *first, PropsmithProp *second) {
    PropsmithRequest *request;
    if (is("lowpoly")) {
        check(propsmith_request_lowpoly(name, NULL, 0, 0, &request));
    } else if (is("blend")) {
        check(propsmith_request_blend(first, second, 0.5f, NULL, 0, &request));
    } else if (is("vary")) {
        check(propsmith_request_vary(first, 0.5f, &request));
    } else if (first) {
        PropsmithShift lift = {0, {0, 0.02f, 0}};
        PropsmithEdit edit;
        check(propsmith_edit_defaults(&edit, sizeof edit));
        edit.shifts = &lift;
        edit.shift_count = !is("finish");
        check(propsmith_request_edit(first, &edit, &request));
    } else if (is("encode")) {
        PropsmithSourceMesh *mesh;
        check(propsmith_mesh_read(file, PROPSMITH_UP_Y, &mesh));
        check(propsmith_request_encode(mesh, &request));
        check(propsmith_free(mesh));
    } else if (is("reconstruct")) {
        PropsmithPointCloud *cloud;
        check(propsmith_cloud_read(file, PROPSMITH_UP_Y, &cloud));
        check(propsmith_request_reconstruct(cloud, 128, &request));
        check(propsmith_free(cloud));
    } else {
        check(propsmith_request_class(name, &request));
    }
    return request;
}

static void adjust(PropsmithSettings *settings) {
    if (is("draft") || is("preview")) settings->quality = PROPSMITH_QUALITY_DRAFT;
    if (is("high")) settings->quality = PROPSMITH_QUALITY_HIGH;
    if (is("finish")) settings->lods = 4, settings->collider = PROPSMITH_COLLIDER_HULLS;
    if (is("encode")) settings->class_name = name, settings->lowest_fit = 0;
}

int main(int argument_count, char **arguments) {
    PropsmithContextOptions options;
    PropsmithContext *context;
    check(propsmith_context_defaults(&options, sizeof options));
    options.threads = argument_count > 1 ? atoi(arguments[1]) : -1;
    check(propsmith_context_create(&options, &context));
    uint64_t seed;
    unsigned count;
    while (scanf(" %63s %63s %" SCNu64 " %u %4095[^\n]", feature, name, &seed, &count, file) == 5) {
        int has_parent = is("edit") || is("preview") || is("vary") || is("finish") || is("blend");
        PropsmithProp *first = has_parent ? parent(context, seed) : NULL;
        PropsmithProp *second = is("blend") ? parent(context, seed + 1) : NULL;
        double started = now();
        PropsmithRequest *request = request_for(first, second);
        PropsmithSettings settings;
        PropsmithJob *jobs[count];
        check(propsmith_request_settings(request, &settings, sizeof settings));
        adjust(&settings);
        for (unsigned at = 0; at < count; at++) {
            settings.seed = seed + at;
            check(propsmith_submit(context, request, &settings, 0, &jobs[at]));
        }
        for (unsigned at = 0; at < count; at++) {
            PropsmithProp *prop;
            PropsmithMesh mesh;
            check(propsmith_job_result(jobs[at], PROPSMITH_FOREVER, &prop));
            check(propsmith_prop_mesh(prop, PROPSMITH_FRAME_GLTF, 0, &mesh, sizeof mesh));
            check(propsmith_free(prop));
            check(propsmith_free(jobs[at]));
        }
        check(propsmith_free(request));
        printf("%.9f\n", now() - started);
        fflush(stdout);
        if (first) check(propsmith_free(first));
        if (second) check(propsmith_free(second));
    }
    check(propsmith_free(context));
}
