// Makes one chair with levels of detail and a collider, reads its arrays, and saves it as chair.glb.
#include <propsmith.h>
#include <stdio.h>
#include <stdlib.h>

static void check(PropsmithStatus status) {
    if (status != PROPSMITH_OK) {
        fprintf(stderr, "%s\n", propsmith_message());
        exit(EXIT_FAILURE);
    }
}

int main(void) {
    PropsmithContext *context;
    check(propsmith_context_create(NULL, &context));

    PropsmithRequest *request;
    PropsmithSettings settings;
    check(propsmith_request_class("chair", &request));
    check(propsmith_request_settings(request, &settings, sizeof settings));
    settings.seed = 7;
    settings.lods = 3;
    settings.collider = PROPSMITH_COLLIDER_HULLS;

    PropsmithProp *chair;
    PropsmithMesh mesh;
    check(propsmith_generate(context, request, &settings, &chair));
    check(propsmith_prop_mesh(chair, PROPSMITH_FRAME_GLTF, 0, &mesh, sizeof mesh));
    printf("%zu vertices and %zu triangles\n", mesh.vertex_count, mesh.index_count / 3);
    check(propsmith_prop_save(chair, "chair.glb", 0));

    propsmith_free(chair);
    propsmith_free(request);
    propsmith_free(context);
    return EXIT_SUCCESS;
}
