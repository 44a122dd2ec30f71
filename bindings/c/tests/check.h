#include <propsmith.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define ASSERT(condition) ((condition) ? (void)0 : fail(__FILE__, __LINE__, #condition, ""))

static inline void fail(const char *file, int line, const char *what, const char *message) {
    fprintf(stderr, "%s:%d: %s failed. %s\n", file, line, what, message);
    exit(EXIT_FAILURE);
}
