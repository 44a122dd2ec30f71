// Propsmith generates 3D props at load time. This file is generated: run `cargo run -p propsmith-declarations`.
//
// - A call returns a status. After any but PROPSMITH_OK, propsmith_message names the cause, and a new handle is null.
// - Each handle that a call gives is freed with propsmith_free. Handles are checked, and never dereferenced.
// - Any thread may make any call at any time. The library never calls back.
// - Text is UTF-8 and ends in a zero. Arguments are only read during the call.
// - A struct_size argument is the sizeof of the struct that the call fills in.

#ifndef PROPSMITH_H
#define PROPSMITH_H

#include <stddef.h>
#include <stdint.h>

// A wait without a limit.
#define PROPSMITH_FOREVER 4294967295

// Bytes that the library made.
typedef struct PropsmithBytes PropsmithBytes;

// A pack on a backend, with the threads that work for it.
typedef struct PropsmithContext PropsmithContext;

// A picture, voxels, vertices or a partial mesh, for a low-poly prop to follow.
typedef struct PropsmithGuide PropsmithGuide;

// A submitted request. Its result outlives the context.
typedef struct PropsmithJob PropsmithJob;

// A checked set of trained networks.
typedef struct PropsmithPack PropsmithPack;

// Points on a surface, to reconstruct.
typedef struct PropsmithPointCloud PropsmithPointCloud;

// A finished prop. Every pointer that it lends lasts as long as its handle.
typedef struct PropsmithProp PropsmithProp;

// What to make. It never changes, and may be used many times with different settings. One that starts from a prop
// inherits that prop's settings, and answers in its frame and units.
typedef struct PropsmithRequest PropsmithRequest;

// A mesh to encode. It may be open, inside out or full of hidden faces.
typedef struct PropsmithSourceMesh PropsmithSourceMesh;

// How a call ended. After anything but `PROPSMITH_OK`, `propsmith_message` names the cause.
typedef uint32_t PropsmithStatus;

// What a pack says of itself. The text lasts as long as the pack's handle.
typedef struct PropsmithPackInfo {
    // A hash of its content.
    const char *id;
    // The credits to ship with it.
    const char *credits;
    // How many classes it generates.
    size_t class_count;
} PropsmithPackInfo;

// A kind of prop.
typedef struct PropsmithClass {
    // What requests call it. It lasts as long as the pack's handle.
    const char *name;
    // Its typical longest side.
    float metres;
    // 1 if its props mirror exactly across x = 0.
    uint32_t symmetric;
} PropsmithClass;

// Where the networks run.
typedef uint32_t PropsmithBackend;

// How a context runs. Start from `propsmith_context_defaults`.
typedef struct PropsmithContextOptions {
    // The size of this struct.
    uint32_t struct_size;
    // The CPU by default.
    PropsmithBackend backend;
    // Up to 256, or -1 (the default) for one for each core. With 0, work is done in `propsmith_context_pump` and in
    // calls that wait.
    int32_t threads;
    // The most unfinished jobs, up to 1,048,576, or 0 for the default of 4,096.
    uint32_t queue;
    // Null for the built-in one.
    const struct PropsmithPack *pack;
    // A folder that keeps finished props and answers equal requests, or null (the default) for none.
    const char *cache_folder;
    // The most that the cache may hold. The default is 256 MiB.
    uint64_t cache_bytes;
} PropsmithContextOptions;

// How a context stands.
typedef struct PropsmithContextInfo {
    // The name of the GPU in use, or null on the CPU. It lasts as long as the context's handle.
    const char *adapter;
    // How many jobs are queued or at work.
    size_t pending;
} PropsmithContextInfo;

// How the diffusion models go from noise to a prop.
typedef uint32_t PropsmithSampler;

// How finely the surface is extracted.
typedef uint32_t PropsmithQuality;

// Which collider a prop gets. Each is one or more convex hulls.
typedef uint32_t PropsmithCollider;

// The options of a request. Start from `propsmith_request_settings`.
typedef struct PropsmithSettings {
    // The size of this struct.
    uint32_t struct_size;
    // The most triangles that the prop may have, from 12 to 1,000,000.
    uint32_t triangles;
    // Picks the prop.
    uint64_t seed;
    // The class. When encoding, an empty one is guessed.
    const char *class_name;
    // Control points to generate on or to encode at, three floats each. With fewer than a prop has, the rest are
    // filled in.
    const float *points;
    // How many there are.
    size_t point_count;
    // The longest side, from 0.001 to 10,000, or 0 for the class's or the source's own.
    float metres;
    // The sides of a box that a new prop must fill, or zeros.
    float fit[3];
    // The lowest fit score at which an encoded mesh is accepted, from 0 to 1.
    float lowest_fit;
    // The sampler.
    PropsmithSampler sampler;
    // Denoising steps for each model, up to 1,000, or 0 for the sampler's own number.
    uint32_t steps;
    // The grid.
    PropsmithQuality quality;
    // The most levels of detail, the full mesh included, from 1 to 8.
    uint32_t lods;
    // The collider.
    PropsmithCollider collider;
    // Not 0 to add tangents.
    uint32_t tangents;
    // Not 0 to add a second UV set in which no triangles overlap.
    uint32_t lightmap_uvs;
} PropsmithSettings;

// Where a job stands. The last three are final.
typedef uint32_t PropsmithJobState;

// How a job stands.
typedef struct PropsmithJobInfo {
    // Where it stands.
    PropsmithJobState state;
    // From 0 to 1. It never falls, and is 1 only once the job has ended.
    float progress;
} PropsmithJobInfo;

// A move of one control point.
typedef struct PropsmithShift {
    // The point's index.
    uint32_t point;
    // In the prop's own frame and units, and no longer than its longest side.
    float by[3];
} PropsmithShift;

// Which features an edit draws anew, from the request's seed.
typedef uint32_t PropsmithRegenerate;

// Changes to a prop's control points. Start from `propsmith_edit_defaults`.
typedef struct PropsmithEdit {
    // The size of this struct.
    uint32_t struct_size;
    // Factors from 0.2 to 5 for the prop's sides, applied after the shifts.
    float stretch[3];
    // If there are any, only these points are stretched, about their own middle.
    const uint32_t *stretched_points;
    // How many there are.
    size_t stretched_point_count;
    // Moves. Those of one point add up.
    const struct PropsmithShift *shifts;
    // How many there are.
    size_t shift_count;
    // None by default.
    PropsmithRegenerate regenerate;
    // Not 0 (the default) for a point's mirror image to follow it, in a symmetric class.
    uint32_t mirror;
} PropsmithEdit;

// What one prop gives to a combination: the listed points or, if there are none, those between two planes.
typedef struct PropsmithPart {
    // The prop.
    const struct PropsmithProp *prop;
    // Indices of control points. In a symmetric class their mirror images come along.
    const uint32_t *points;
    // How many there are.
    size_t point_count;
    // The axis that the planes cross: 0, 1 or 2 for X, Y or Z.
    uint32_t axis;
    // The lower plane, as a fraction of the prop's own box.
    float from;
    // The upper plane.
    float to;
} PropsmithPart;

// Which axis of a caller's geometry points up.
typedef uint32_t PropsmithUp;

// A file in memory.
typedef struct PropsmithFile {
    // Its name. The extension picks the format.
    const char *name;
    // Its contents.
    const uint8_t *bytes;
    // How many bytes there are.
    size_t length;
} PropsmithFile;

// How a prop came about.
typedef struct PropsmithPropInfo {
    // Where its arrays are measured from: zeros, unless it comes from geometry far from the origin.
    double origin[3];
    // Three floats each. In a symmetric prop, point i mirrors point i + count / 2.
    const float *control_points;
    // How many there are. A reconstructed or low-poly prop has none.
    size_t control_point_count;
    // For an encoded mesh, how much of it the prop captures, from 0 to 1. Otherwise -1.
    float fit_score;
    // 1 if it was opened from a file of another pack, and so was encoded anew from that file's mesh.
    uint32_t reencoded;
    // How many broken draws were thrown away before this one.
    uint32_t redraws;
    // How long simplifying, levels of detail, attributes and the collider took.
    float finishing_seconds;
} PropsmithPropInfo;

// An engine's axes, winding and units. A prop is never mirrored: its left side stays its left side.
typedef uint32_t PropsmithFrame;

// What a prop consists of.
typedef struct PropsmithModel {
    // Its levels of detail. There is always one.
    size_t level_count;
    // The hulls of its collider.
    size_t hull_count;
    // Three sRGB bytes a colour: one row of a texture, to sample without filtering.
    const uint8_t *palette;
    // How many colours there are.
    size_t palette_count;
    // The lowest corner of the first level.
    float bounds_min[3];
    // Its highest corner.
    float bounds_max[3];
    // The centre of its volume.
    float centre_of_mass[3];
    // Its volume.
    float volume;
} PropsmithModel;

// One level of detail.
typedef struct PropsmithMesh {
    // Three floats a vertex.
    const float *positions;
    // Three floats a vertex, of length 1.
    const float *normals;
    // Three floats a vertex: linear RGB.
    const float *colours;
    // Two floats a vertex, into the palette.
    const float *uvs;
    // Four floats a vertex, or null unless they were asked for.
    const float *tangents;
    // Two floats a vertex, or null unless they were asked for.
    const float *lightmap_uvs;
    // How many vertices there are.
    size_t vertex_count;
    // Three vertices a triangle.
    const uint32_t *indices;
    // How many indices there are.
    size_t index_count;
    // The farthest that this level's surface and the first one's lie from each other.
    float error;
    // The share of the screen's height below which the prop should give way to the next level, or 0 for the last.
    float screen_height;
} PropsmithMesh;

// The n-gons of one level of a low-poly prop. Other props have none.
typedef struct PropsmithPolygons {
    // How many corners each has.
    const uint32_t *sizes;
    // How many there are.
    size_t polygon_count;
    // The vertices of each in turn, wound as the level's triangles are.
    const uint32_t *corners;
    // The sum of the sizes.
    size_t corner_count;
} PropsmithPolygons;

// A closed, convex mesh of at most 255 triangles.
typedef struct PropsmithHull {
    // Three floats a vertex.
    const float *positions;
    // How many vertices there are.
    size_t vertex_count;
    // Three vertices a triangle.
    const uint32_t *indices;
    // How many indices there are.
    size_t index_count;
} PropsmithHull;

// A kind of file.
typedef uint32_t PropsmithFormat;

// Options of a glTF file, or 0 for a plain one that needs no extension.
typedef uint32_t PropsmithExportFlags;

// It worked.
#define PROPSMITH_OK 0

// The job has not ended yet.
#define PROPSMITH_PENDING 1

// The job was cancelled, or its context was freed.
#define PROPSMITH_CANCELLED 2

// The context has as many unfinished jobs as it may. Submit again later.
#define PROPSMITH_QUEUE_FULL 3

// A handle is null, was freed, or is of another kind.
#define PROPSMITH_INVALID_HANDLE 4

// A pointer is null, a struct has the wrong size, text is not UTF-8, or a value is out of range.
#define PROPSMITH_INVALID_ARGUMENT 5

// The pack has no such class.
#define PROPSMITH_UNKNOWN_CLASS 6

// A mesh, point cloud, prop file or latent cannot be read or used.
#define PROPSMITH_INVALID_INPUT 7

// The bytes are not a pack that this release can use.
#define PROPSMITH_INVALID_PACK 8

// A prop or a latent comes from another pack.
#define PROPSMITH_OTHER_PACK 9

// The pack cannot represent a mesh. The message has the fit score.
#define PROPSMITH_POOR_FIT 10

// No sound mesh came of the request. Try another seed, or more triangles.
#define PROPSMITH_NO_SOUND_MESH 11

// The GPU is missing or failed.
#define PROPSMITH_GPU_ERROR 12

// A file could not be written, or a thread could not start.
#define PROPSMITH_SYSTEM_ERROR 13

// A bug in Propsmith. Only this call or job is lost.
#define PROPSMITH_INTERNAL_ERROR 14

// Stochastic DPM-Solver++(2M), which needs few steps.
#define PROPSMITH_SAMPLER_DPM 0

// The paper's sampler, which takes 1,000 steps.
#define PROPSMITH_SAMPLER_ANCESTRAL 1

// A coarse grid, for previews while dragging.
#define PROPSMITH_QUALITY_DRAFT 0

// The default.
#define PROPSMITH_QUALITY_STANDARD 1

// A finer grid.
#define PROPSMITH_QUALITY_HIGH 2

// None.
#define PROPSMITH_COLLIDER_NONE 0

// The bounding box.
#define PROPSMITH_COLLIDER_BOX 1

// One convex hull.
#define PROPSMITH_COLLIDER_HULL 2

// Up to 24 convex hulls, which leave the space under a table open.
#define PROPSMITH_COLLIDER_HULLS 3

// The same bytes on every machine.
#define PROPSMITH_BACKEND_CPU 0

// Any adapter, even a software one. Losing it is an error.
#define PROPSMITH_BACKEND_GPU 1

// A hardware GPU if there is one, and else the CPU, which also takes over if the GPU fails.
#define PROPSMITH_BACKEND_AUTO 2

// It has not started.
#define PROPSMITH_JOB_QUEUED 0

// It has started.
#define PROPSMITH_JOB_RUNNING 1

// Its prop is ready.
#define PROPSMITH_JOB_DONE 2

// It ended in an error.
#define PROPSMITH_JOB_FAILED 3

// It was cancelled, or its context was freed.
#define PROPSMITH_JOB_CANCELLED 4

// None: each point carries its piece of surface along.
#define PROPSMITH_REGENERATE_NONE 0

// Those of the points that moved, to suit the others.
#define PROPSMITH_REGENERATE_MOVED 1

// All: a new prop on the edited points.
#define PROPSMITH_REGENERATE_ALL 2

// With the front at +Z, as in glTF.
#define PROPSMITH_UP_Y 0

// With the front at -Y, as in Blender.
#define PROPSMITH_UP_Z 1

// Metres, right-handed, +Y up, front +Z, counter-clockwise. Control points and edits are always in this one.
#define PROPSMITH_FRAME_GLTF 0

// Metres, left-handed, +Y up, front +Z, clockwise, with V running up.
#define PROPSMITH_FRAME_UNITY 1

// Centimetres, left-handed, +Z up, front +X, counter-clockwise.
#define PROPSMITH_FRAME_UNREAL 2

// As glTF, but clockwise.
#define PROPSMITH_FRAME_GODOT 3

// As glTF, but turned so that the front is -Z.
#define PROPSMITH_FRAME_BEVY 4

// Binary glTF.
#define PROPSMITH_FORMAT_GLB 0

// glTF as one JSON file, with its buffer inside.
#define PROPSMITH_FORMAT_GLTF 1

// Wavefront OBJ with vertex colours. It holds the first level only.
#define PROPSMITH_FORMAT_OBJ 2

// Binary PLY with vertex colours. It holds the first level only.
#define PROPSMITH_FORMAT_PLY 3

// Stores colour on the vertices instead of in a texture.
#define PROPSMITH_EXPORT_VERTEX_COLOURS 1

// Quantises and compresses the meshes. Loaders then need KHR_mesh_quantization and EXT_meshopt_compression.
#define PROPSMITH_EXPORT_COMPRESS 2

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// One line that names the cause of this thread's last status other than `PROPSMITH_OK`. It lasts until the next.
const char *propsmith_message(void);

// The library's release, such as "1.2.3".
const char *propsmith_version(void);

// Frees a handle of any kind. Handles are independent, so any order will do.
//
// Freeing a job cancels it. Freeing a context cancels its jobs and joins its threads; if another thread is in a call
// on that context, this happens as that call returns.
PropsmithStatus propsmith_free(const void *handle);

// Frees every handle in the process, for a host that is about to unload the library. It stays usable.
PropsmithStatus propsmith_free_all(void);

// The pack that ships with this release.
PropsmithStatus propsmith_pack_builtin(struct PropsmithPack **pack);

// Reads a pack from memory, and checks all of it.
PropsmithStatus propsmith_pack_load(const uint8_t *bytes, size_t length, struct PropsmithPack **pack);

// Describes a pack.
PropsmithStatus propsmith_pack_info(const struct PropsmithPack *pack,
                                    struct PropsmithPackInfo *info,
                                    uint32_t struct_size);

// Describes one of a pack's classes, counting from 0.
PropsmithStatus propsmith_pack_class(const struct PropsmithPack *pack,
                                     size_t index,
                                     struct PropsmithClass *info,
                                     uint32_t struct_size);

// Fills in the default options.
PropsmithStatus propsmith_context_defaults(struct PropsmithContextOptions *options, uint32_t struct_size);

// Starts a context. Null options are the defaults.
PropsmithStatus propsmith_context_create(const struct PropsmithContextOptions *options,
                                         struct PropsmithContext **context);

// Says how a context stands.
PropsmithStatus propsmith_context_info(const struct PropsmithContext *context,
                                       struct PropsmithContextInfo *info,
                                       uint32_t struct_size);

// A new handle to the pack that a context generates from.
PropsmithStatus propsmith_context_pack(const struct PropsmithContext *context, struct PropsmithPack **pack);

// In a context without threads, works on this thread for about that long. In any other, it does nothing.
PropsmithStatus propsmith_context_pump(const struct PropsmithContext *context, uint32_t microseconds);

// Says whether a request suits the pack and has its settings in range, without making anything.
PropsmithStatus propsmith_check(const struct PropsmithContext *context,
                                const struct PropsmithRequest *request,
                                const struct PropsmithSettings *settings);

// Makes one prop, and blocks until it is done. Null settings are the request's own.
PropsmithStatus propsmith_generate(const struct PropsmithContext *context,
                                   const struct PropsmithRequest *request,
                                   const struct PropsmithSettings *settings,
                                   struct PropsmithProp **prop);

// Starts a prop in the background, and never blocks. Higher priorities run first; `propsmith_generate` has 0.
// Null settings are the request's own.
PropsmithStatus propsmith_submit(const struct PropsmithContext *context,
                                 const struct PropsmithRequest *request,
                                 const struct PropsmithSettings *settings,
                                 int32_t priority,
                                 struct PropsmithJob **job);

// Says how a job stands. It never blocks.
PropsmithStatus propsmith_job_info(const struct PropsmithJob *job, struct PropsmithJobInfo *info, uint32_t struct_size);

// Gives a new handle to the job's prop, or the job's error, or `PROPSMITH_PENDING` once the time is up. It may be
// asked again.
//
// With 0 milliseconds it only polls. With more, in a context without threads, this thread does the work.
PropsmithStatus propsmith_job_result(const struct PropsmithJob *job,
                                     uint32_t milliseconds,
                                     struct PropsmithProp **prop);

// Ends a job at once, unless it has ended.
PropsmithStatus propsmith_job_cancel(const struct PropsmithJob *job);

// Higher priorities run first, and overtake running jobs. Equal ones run in the order of submission.
PropsmithStatus propsmith_job_set_priority(const struct PropsmithJob *job, int32_t priority);

// A new prop of one of the pack's classes.
PropsmithStatus propsmith_request_class(const char *name, struct PropsmithRequest **request);

// Fills in a request's settings, to change and pass on. Their pointers last as long as the request's handle.
PropsmithStatus propsmith_request_settings(const struct PropsmithRequest *request,
                                           struct PropsmithSettings *settings,
                                           uint32_t struct_size);

// Fills in an edit that changes nothing.
PropsmithStatus propsmith_edit_defaults(struct PropsmithEdit *edit, uint32_t struct_size);

// A prop with its control points changed.
PropsmithStatus propsmith_request_edit(const struct PropsmithProp *prop,
                                       const struct PropsmithEdit *edit,
                                       struct PropsmithRequest **request);

// A prop between two others: exactly the first at 0, and the second at 1. If any points of the first are listed,
// only those are blended.
PropsmithStatus propsmith_request_blend(const struct PropsmithProp *from,
                                        const struct PropsmithProp *to,
                                        float at,
                                        const uint32_t *points,
                                        size_t point_count,
                                        struct PropsmithRequest **request);

// Parts of 2 to 16 props, each fitted to the first one's box, with the seams healed.
PropsmithStatus propsmith_request_combine(const struct PropsmithPart *parts,
                                          size_t part_count,
                                          struct PropsmithRequest **request);

// The pack's closest likeness of a mesh, in that mesh's frame, ready to edit or vary.
PropsmithStatus propsmith_request_encode(const struct PropsmithSourceMesh *mesh, struct PropsmithRequest **request);

// A variation of a prop, of its size and in its place: a copy at strength 0, and a new prop of its class at 1.
PropsmithStatus propsmith_request_vary(const struct PropsmithProp *prop,
                                       float strength,
                                       struct PropsmithRequest **request);

// The surface through a point cloud, in that cloud's frame, on a grid of 64, 128 or 256 nodes a side.
PropsmithStatus propsmith_request_reconstruct(const struct PropsmithPointCloud *cloud,
                                              uint32_t resolution,
                                              struct PropsmithRequest **request);

// The prop in a GLB or glTF file that Propsmith wrote. With another pack, it is encoded anew from its own mesh.
PropsmithStatus propsmith_request_open(const uint8_t *bytes, size_t length, struct PropsmithRequest **request);

// The prop of `propsmith_prop_latent`. Another pack refuses it.
PropsmithStatus propsmith_request_latent(const uint8_t *bytes, size_t length, struct PropsmithRequest **request);

// Copies three floats a vertex, three indices a triangle and, unless it is null, three sRGB bytes a triangle.
PropsmithStatus propsmith_mesh_from_arrays(const float *positions,
                                           size_t vertex_count,
                                           const uint32_t *indices,
                                           const uint8_t *colours,
                                           size_t triangle_count,
                                           PropsmithUp up,
                                           struct PropsmithSourceMesh **mesh);

// Reads a GLB, glTF, OBJ, PLY or STL file from memory. The buffers, MTLs and textures that it names are looked for
// among the companions, and nowhere else.
PropsmithStatus propsmith_mesh_from_file(struct PropsmithFile file,
                                         const struct PropsmithFile *companions,
                                         size_t companion_count,
                                         PropsmithUp up,
                                         struct PropsmithSourceMesh **mesh);

// Reads a GLB, glTF, OBJ, PLY or STL file, and the files that it names by relative path.
PropsmithStatus propsmith_mesh_read(const char *path, PropsmithUp up, struct PropsmithSourceMesh **mesh);

// Writes three doubles: zeros, unless the mesh lies far from the origin. They are then its centre, from which points
// that go with it, and props made from it, are measured.
PropsmithStatus propsmith_mesh_origin(const struct PropsmithSourceMesh *mesh, double *origin);

// Copies at least 32 points: three floats a position and, unless they are null, three floats a normal and three sRGB
// bytes a colour.
PropsmithStatus propsmith_cloud_from_arrays(const float *positions,
                                            const float *normals,
                                            const uint8_t *colours,
                                            size_t point_count,
                                            PropsmithUp up,
                                            struct PropsmithPointCloud **cloud);

// Reads a PLY or XYZ file from memory.
PropsmithStatus propsmith_cloud_from_file(struct PropsmithFile file,
                                          PropsmithUp up,
                                          struct PropsmithPointCloud **cloud);

// Reads a PLY or XYZ file.
PropsmithStatus propsmith_cloud_read(const char *path, PropsmithUp up, struct PropsmithPointCloud **cloud);

// A low-poly prop of flat n-gons. The class may be empty, and the guide null. A temperature (from 0.05 to 2) or a
// nucleus (up to 1) of 0 is the pack's own.
PropsmithStatus propsmith_request_lowpoly(const char *class_name,
                                          const struct PropsmithGuide *guide,
                                          float temperature,
                                          float nucleus,
                                          struct PropsmithRequest **request);

// A picture of one object on a plain or transparent background: four sRGB bytes a pixel with alpha last, from the top.
PropsmithStatus propsmith_guide_from_pixels(const uint8_t *rgba,
                                            size_t width,
                                            size_t height,
                                            struct PropsmithGuide **guide);

// The same from a PNG or JPEG file in memory.
PropsmithStatus propsmith_guide_from_picture(const uint8_t *bytes, size_t length, struct PropsmithGuide **guide);

// Voxels: a byte for each cell, with x fastest and z slowest, +Y up and the front at +Z. Zero is empty. If there is a
// palette, of three sRGB bytes a colour, any other value is an index into it.
PropsmithStatus propsmith_guide_from_voxels(const uint8_t *cells,
                                            size_t width,
                                            size_t height,
                                            size_t depth,
                                            const uint8_t *palette,
                                            size_t palette_count,
                                            struct PropsmithGuide **guide);

// Voxels from a MagicaVoxel file in memory.
PropsmithStatus propsmith_guide_from_vox(const uint8_t *bytes, size_t length, struct PropsmithGuide **guide);

// The voxels of a mesh to rebuild. The prop takes its size and place.
PropsmithStatus propsmith_guide_from_mesh(const struct PropsmithSourceMesh *mesh, struct PropsmithGuide **guide);

// Vertices to give faces to, three floats each: from 4 to 256, in any order, not counting repeats.
PropsmithStatus propsmith_guide_from_vertices(const float *positions,
                                              size_t vertex_count,
                                              PropsmithUp up,
                                              struct PropsmithGuide **guide);

// Some parts of a prop to complete. They must stand where they would in the finished prop, whose floor has its
// middle at the origin.
PropsmithStatus propsmith_guide_from_parts(const struct PropsmithSourceMesh *mesh, struct PropsmithGuide **guide);

// A new handle to the pack that a context makes low-poly props from. This loads the built-in one, if no job has yet.
PropsmithStatus propsmith_context_lowpoly_pack(const struct PropsmithContext *context, struct PropsmithPack **pack);

// Makes low-poly props from this pack instead of the built-in one. Call it before the first of them.
PropsmithStatus propsmith_context_use_lowpoly_pack(const struct PropsmithContext *context,
                                                   const struct PropsmithPack *pack);

// Says how a prop came about.
PropsmithStatus propsmith_prop_info(const struct PropsmithProp *prop,
                                    struct PropsmithPropInfo *info,
                                    uint32_t struct_size);

// A prop's class, seed and options.
PropsmithStatus propsmith_prop_settings(const struct PropsmithProp *prop,
                                        struct PropsmithSettings *settings,
                                        uint32_t struct_size);

// Says what a prop consists of.
PropsmithStatus propsmith_prop_model(const struct PropsmithProp *prop,
                                     PropsmithFrame frame,
                                     struct PropsmithModel *model,
                                     uint32_t struct_size);

// Lends the arrays of one level of detail. Level 0 is the finest.
PropsmithStatus propsmith_prop_mesh(const struct PropsmithProp *prop,
                                    PropsmithFrame frame,
                                    size_t level,
                                    struct PropsmithMesh *mesh,
                                    uint32_t struct_size);

// Lends the n-gons that the triangles of one level were cut from.
PropsmithStatus propsmith_prop_polygons(const struct PropsmithProp *prop,
                                        PropsmithFrame frame,
                                        size_t level,
                                        struct PropsmithPolygons *polygons,
                                        uint32_t struct_size);

// Lends the arrays of one hull of the collider, counting from 0.
PropsmithStatus propsmith_prop_hull(const struct PropsmithProp *prop,
                                    PropsmithFrame frame,
                                    size_t index,
                                    struct PropsmithHull *hull,
                                    uint32_t struct_size);

// A prop as a file in memory.
PropsmithStatus propsmith_prop_export(const struct PropsmithProp *prop,
                                      PropsmithFormat format,
                                      PropsmithExportFlags flags,
                                      struct PropsmithBytes **bytes);

// Writes a file in the format that its extension names. If that fails, any file already there stays as it was.
PropsmithStatus propsmith_prop_save(const struct PropsmithProp *prop, const char *path, PropsmithExportFlags flags);

// A few kilobytes from which `propsmith_request_latent` makes this prop again, given the same pack.
PropsmithStatus propsmith_prop_latent(const struct PropsmithProp *prop, struct PropsmithBytes **bytes);

// Lends the bytes for as long as their handle lasts.
PropsmithStatus propsmith_bytes_view(const struct PropsmithBytes *bytes, const uint8_t **data, size_t *length);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* PROPSMITH_H */
