/* Trains the Othello evaluation's network, and prints its errors as it goes.
 *
 * usage: network OUTPUT [EFFORT]      `make network` runs this. */
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <zstd.h>

#include "engine/base/files.h"
#include "engine/othello/network/coach.h"

enum { PACKING_LEVEL = 19 };

static void print_news(void *start, const CoachNews *news) {
    printf("%7d of %d games: on the new ones the patterns are off by %.3f, and the network by %.3f"
           "  %.1f s\n",
           news->games, news->all_games, news->patterns_error, news->network_error,
           omp_get_wtime() - *(double *)start);
    fflush(stdout);
}

int main(int argc, char **argv) {
    double start = omp_get_wtime(), effort = argc > 2 ? strtod(argv[2], NULL) : 1;
    if (argc < 2 || !(effort > 0 && effort <= 50)) {
        fputs("usage: network OUTPUT [EFFORT], where the effort is above 0 and up to 50\n", stderr);
        return STATUS_INPUT;
    }
    static Network network;
    static char packed[ZSTD_COMPRESSBOUND(sizeof network)];
    Failure failure = {0};
    Device device;
    if (device_open(DEVICE_AUTO, &device, &failure) &&
        coach_train(&(CoachSetup){&device, effort, 1, print_news, &start}, &network, &failure)) {
        size_t size = ZSTD_compress(packed, sizeof packed, &network, sizeof network, PACKING_LEVEL);
        if (ZSTD_isError(size))
            failure_set(&failure, STATUS_SYSTEM, "out of memory while packing the network");
        else if (files_write(argv[1], packed, size, &failure))
            printf("%s: %zu bytes\n", argv[1], size);
    }
    if (failure.status)
        fprintf(stderr, "network: %s\n", failure.message);
    return (int)failure.status;
}
