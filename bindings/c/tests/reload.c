// Loads the library, starts jobs, frees everything and unloads it, again and again. The argument is its path.
#include "check.h"
#include <dirent.h>
#include <dlfcn.h>
#include <unistd.h>

#define CALL(name, ...) ASSERT(((__typeof__(name) *)dlsym(library, #name))(__VA_ARGS__) == PROPSMITH_OK)

static int threads(void) {
    DIR *tasks = opendir("/proc/self/task");
    int count = -2;
    while (readdir(tasks)) count++;
    closedir(tasks);
    return count;
}

int main(int count, char **arguments) {
    ASSERT(count == 2);
    for (unsigned cycle = 0; cycle < 100; cycle++) {
        void *library = dlopen(arguments[1], RTLD_NOW);
        PropsmithContext *context;
        PropsmithRequest *request;
        PropsmithJob *job;
        ASSERT(library);
        CALL(propsmith_context_create, NULL, &context);
        CALL(propsmith_request_class, "tree", &request);
        for (int jobs = 0; jobs < 20; jobs++) CALL(propsmith_submit, context, request, NULL, 0, &job);
        usleep(cycle * 500);
        ASSERT(threads() > 1);
        CALL(propsmith_free_all, );
        ASSERT(dlclose(library) == 0);
        // The kernel lists a joined thread for a moment longer.
        for (int tries = 0; tries < 1000 && threads() > 1; tries++) usleep(1000);
        ASSERT(threads() == 1);
    }
    puts("ok 100 loads and unloads leave no thread");
    return EXIT_SUCCESS;
}
