// The `time` command of `src/timer.rs`, through the C interface.
#include <inttypes.h>
#include <propsmith.h>
#include <stdio.h>
#include <stdlib.h>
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

int main(int argument_count, char **arguments) {
    PropsmithContextOptions options;
    PropsmithContext *context;
    check(propsmith_context_defaults(&options, sizeof options));
    options.threads = argument_count > 1 ? atoi(arguments[1]) : -1;
    check(propsmith_context_create(&options, &context));
    char name[64];
    uint64_t seed;
    unsigned count;
    while (scanf(" time %63s %" SCNu64 " %u", name, &seed, &count) == 3) {
        double started = now();
        PropsmithRequest *request;
        PropsmithSettings settings;
        PropsmithJob *jobs[count];
        check(propsmith_request_class(name, &request));
        check(propsmith_request_settings(request, &settings, sizeof settings));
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
    }
    check(propsmith_free(context));
}
