/* One pass finds the range, and a second fills the bins. */
#include "engine/inspect/summary.h"

#include <omp.h>
#include <stdlib.h>
#include <sys/param.h>

size_t summary_slice(void) {
    return (size_t)omp_get_max_threads() << 20;
}

static int ascending(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

void summary_begin(Summary *summary, const Cells *cells) {
    size_t count = buffer_count(&cells->buffer), wanted = MIN(count, SUMMARY_SAMPLES), taken = 0;
    *summary = (Summary){0};
    double *samples = summary->samples;
    for (size_t i = 0; i < wanted; i++) {
        /* A place of its own in each stretch, or all might fall in one column. */
        size_t first = i * count / wanted, length = (i + 1) * count / wanted - first;
        uint8_t marks = 0;
        cells_read(cells, first + (i * 0x9e3779b97f4a7c15 >> 20) % length, 1, samples + taken,
                   &marks);
        taken += !(marks & CELL_NO_NUMBER);
    }
    qsort(samples, taken, sizeof *samples, ascending);
    for (size_t i = 0; i < taken; i++)
        if (!i || samples[i] != samples[summary->sample_count - 1])
            samples[summary->sample_count++] = samples[i];
}

bool summary_is_tallied(const Summary *summary, const Cells *cells) {
    return summary->done >= buffer_count(&cells->buffer);
}

bool summary_is_whole(const Summary *summary, const Cells *cells) {
    return summary->done == 2 * buffer_count(&cells->buffer);
}

/* Halves, as the range of doubles may be more than a double holds. */
size_t summary_bin(const Summary *summary, double value) {
    double least = summary->tally.least / 2, range = summary->tally.greatest / 2 - least;
    double place = range > 0 ? (value / 2 - least) / range * SUMMARY_BINS : 0.5 * SUMMARY_BINS;
    return place >= SUMMARY_BINS ? SUMMARY_BINS - 1 : place > 0 ? (size_t)place : 0;
}

static void read_slice(Summary *summary, const Cells *cells, size_t start, size_t end,
                       bool binning) {
    size_t *bins = summary->bins;
#pragma omp parallel if (end - start > SUMMARY_FEW_CELLS) reduction(+ : bins[:SUMMARY_BINS])
    {
        double values[CELLS_BLOCK];
        uint8_t marks[CELLS_BLOCK];
        Tally tally = {0};
#pragma omp for schedule(dynamic, 64) nowait
        for (size_t first = start; first < end; first += CELLS_BLOCK) {
            size_t count = MIN(CELLS_BLOCK, end - first);
            unsigned seen = cells_read(cells, first, count, values, marks);
            for (size_t i = 0; binning && i < count; i++)
                bins[summary_bin(summary, values[i])] += !(marks[i] & CELL_NO_NUMBER);
            if (!binning)
                tally_block(&tally, values, marks, count, seen);
        }
#pragma omp critical
        tally_add(&summary->tally, &tally);
    }
}

bool summary_advance(Summary *summary, const Cells *cells) {
    if (summary_is_whole(summary, cells))
        return false;
    size_t count = buffer_count(&cells->buffer), start = summary->done % count;
    size_t end = MIN(count, start + summary_slice());
    read_slice(summary, cells, start, end, summary_is_tallied(summary, cells));
    summary->done += end - start;
    return true;
}
