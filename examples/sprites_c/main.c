// Draws the same sprites from each kind of storage, and with one stream or two, in C99. It fails
// unless every layout gives the same picture and returns every byte.
//
//   varve-sprites-c [number of sprites]
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "ledger.h"
#include "scene.h"

static const Layout layouts[] = {
    {"table", VARVE_STORAGE_TABLE, VARVE_STORAGE_TABLE, 1},
    {"interleaved", VARVE_STORAGE_INTERLEAVED, VARVE_STORAGE_INTERLEAVED, 1},
    {"sparse", VARVE_STORAGE_SPARSE, VARVE_STORAGE_SPARSE, 1},
    {"stable", VARVE_STORAGE_STABLE, VARVE_STORAGE_STABLE, 1},
    {"two streams", VARVE_STORAGE_TABLE, VARVE_STORAGE_SPARSE, 2},
};

static bool read_count(const char* text, size_t* count) {
    char* end;
    const long number = strtol(text, &end, 10);
    *count = (size_t)number;
    return *end == '\0' && number >= 1 && number <= 10000000;
}

static bool look_alike(const Screen* a, const Screen* b) {
    return a->uploads == b->uploads && a->draws == b->draws && a->upload_sum == b->upload_sum &&
           a->pixels == b->pixels;
}

int main(int argc, char** argv) {
    size_t sprites = 5000;
    if (argc > 2 || (argc == 2 && !read_count(argv[1], &sprites))) {
        fputs("usage: varve-sprites-c [number of sprites, from 1 to 10000000]\n", stderr);
        return EXIT_FAILURE;
    }

    Ledger ledger = {0};
    Screen first = {0};
    for (size_t i = 0; i < sizeof layouts / sizeof layouts[0]; ++i) {
        Screen screen = {0};
        if (play_scene(&layouts[i], sprites, ledger_allocator(&ledger), &screen) != VARVE_OK) {
            fprintf(stderr, "%s\n", varve_last_error());
            return EXIT_FAILURE;
        }
        printf("%-12s %" PRIu64 " uploads, %" PRIu64 " draws, %" PRIu64 " pixels\n",
               layouts[i].name, screen.uploads, screen.draws, screen.pixels);
        if (i == 0) {
            first = screen;
        } else if (!look_alike(&screen, &first)) {
            fputs("That picture differs from the first.\n", stderr);
            return EXIT_FAILURE;
        }
    }

    printf("%zu bytes still allocated\n", ledger.held);
    return ledger.held == 0 && ledger.peak != 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
