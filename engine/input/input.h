/* Opens what a person names as an input: a file, "-", a built-in sample or a seeded generator. */
#pragma once

#include "engine/base/device.h"
#include "engine/base/files.h"
#include "engine/base/mirror.h"
#include "graphs/numbers.h"
#include "graphs/read.h"

typedef enum {
    INPUT_GRAPH,
    INPUT_NUMBERS,
    INPUT_GAME,
    INPUT_TRACE,
    INPUT_LESSON,
    INPUT_CUDA
} InputKind;

/* Zero is every default. */
typedef struct {
    GraphOptions graph;
    NumberType number_type;
    const char *column; /* these three as in NumberOptions */
    bool binary_output, in_place;
    uint64_t seed;
    bool no_coordinates;      /* nothing will be drawn, so a .co file need not be read */
    DeviceOpening *device;    /* if it is a GPU, a large graph is built there; or NULL */
    Mirror *mirror;           /* to copy it there while it is read; or NULL */
    const Progress *progress; /* or NULL */
} InputOptions;

typedef struct {
    char title[64]; /* "metro", "rome99.gr", "grid:12": users' text */
    Graph graph;
    Numbers numbers;
    NpyLayout layout; /* of `numbers`, if they come from a .npy file */
    int note_count;   /* what was assumed or looked odd, a line each, to show as warnings */
    char notes[GRAPH_MAX_NOTES][280];
    double seconds; /* that opening took */
} Input;

/* Each fills its own member of `input`, which the caller frees after a success. A file that exists
 * wins over a sample of the same name. Errors read "FILE:LINE: what is wrong". */
bool input_open_graph(const char *name, const InputOptions *options, Input *input,
                      Failure *failure);
bool input_open_numbers(const char *name, const InputOptions *options, Input *input,
                        Failure *failure);
void input_free(Input *input);

/* What `warpwalk NAME` should open it as, from its first bytes and its extension. Standard input
 * and pipes are not read, and count as graphs. Fails if there is no such input. */
bool input_kind(const char *name, InputKind *kind, Failure *failure);

/* A sample, or a generator at a size that suits a screen. */
typedef struct {
    const char *name;        /* to pass to input_open_graph or input_open_numbers */
    const char *description; /* at most 56 columns */
    InputKind kind;
    bool generator; /* the number after the colon in its name can be changed */
} InputChoice;

/* The choices for a menu, from 0, samples first; NULL past the last. */
const InputChoice *input_choice(int index);
