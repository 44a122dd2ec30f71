// Loads a level: asks for two props of every class, and takes each in the frame in which it is ready.
#include <propsmith.h>

#include <chrono>
#include <iostream>
#include <list>
#include <memory>
#include <stdexcept>
#include <thread>

struct Free {
    void operator()(const void *handle) const { propsmith_free(handle); }
};
template <typename T> using Owned = std::unique_ptr<T, Free>;

static void check(PropsmithStatus status) {
    if (status != PROPSMITH_OK) throw std::runtime_error(propsmith_message());
}

// Makes a call whose last argument takes a new handle.
template <typename T, typename Call, typename... Arguments> Owned<T> make(Call call, Arguments... arguments) {
    T *handle;
    check(call(arguments..., &handle));
    return Owned<T>(handle);
}

static std::list<Owned<PropsmithJob>> submit_level(const PropsmithContext *context) {
    const auto pack = make<PropsmithPack>(propsmith_context_pack, context);
    PropsmithPackInfo about;
    check(propsmith_pack_info(pack.get(), &about, sizeof about));
    std::list<Owned<PropsmithJob>> jobs;
    for (size_t index = 0; index < about.class_count; index++) {
        PropsmithClass kind;
        check(propsmith_pack_class(pack.get(), index, &kind, sizeof kind));
        const auto request = make<PropsmithRequest>(propsmith_request_class, kind.name);
        PropsmithSettings settings;
        check(propsmith_request_settings(request.get(), &settings, sizeof settings));
        for (settings.seed = 0; settings.seed < 2; settings.seed++) {
            jobs.push_back(make<PropsmithJob>(propsmith_submit, context, request.get(), &settings, 0));
        }
    }
    return jobs;
}

static bool take_if_ready(const Owned<PropsmithJob> &job) {
    PropsmithJobInfo info;
    check(propsmith_job_info(job.get(), &info, sizeof info));
    if (info.state <= PROPSMITH_JOB_RUNNING) return false;
    const auto prop = make<PropsmithProp>(propsmith_job_result, job.get(), 0u);
    PropsmithSettings settings;
    PropsmithMesh mesh;
    check(propsmith_prop_settings(prop.get(), &settings, sizeof settings));
    check(propsmith_prop_mesh(prop.get(), PROPSMITH_FRAME_UNREAL, 0, &mesh, sizeof mesh));
    // An engine would upload mesh.positions, mesh.normals, mesh.colours and mesh.indices here.
    std::cout << settings.class_name << ' ' << settings.seed << ": " << mesh.index_count / 3 << " triangles\n";
    return true;
}

int main() try {
    const auto context = make<PropsmithContext>(propsmith_context_create, nullptr);
    for (auto jobs = submit_level(context.get()); !jobs.empty(); jobs.remove_if(take_if_ready)) {
        std::this_thread::sleep_for(std::chrono::milliseconds(16));
    }
} catch (const std::exception &error) {
    std::cerr << error.what() << '\n';
    return 1;
}
