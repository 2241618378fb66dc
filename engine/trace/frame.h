/* A frame: one step of a run, and the buffers after it. It is all that a view draws from.
 *
 * Frames never change. Every text in one may come from a file: make it safe before showing it. */
#pragma once

#include "graphs/graph.h"
#include "kernels/shape.h"

typedef enum {
    ELEMENT_I8,
    ELEMENT_U8,
    ELEMENT_I16,
    ELEMENT_U16,
    ELEMENT_I32,
    ELEMENT_U32,
    ELEMENT_I64,
    ELEMENT_U64,
    ELEMENT_F32,
    ELEMENT_F64,
    ELEMENT_TYPE_COUNT
} ElementType;

size_t element_size(ElementType type);
const char *element_name(ElementType type); /* "i32" */

/* Cell (row, column) is element row * columns + column. A list has one row. */
typedef struct {
    const char *name;
    ElementType type;
    size_t rows, columns; /* either may be 0 */
    /* In host memory. Where two frames in a row have the same pointer, nothing changed. */
    const void *data;
} Buffer;

size_t buffer_count(const Buffer *buffer); /* of elements */
size_t buffer_bytes(const Buffer *buffer);
double buffer_value(const Buffer *buffer, size_t index); /* the nearest double */

typedef struct {
    char text[32];
} ElementText;

ElementText buffer_text(const Buffer *buffer, size_t index); /* exact */

/* Whether the element's bits differ between two states of a buffer, and how many elements' do.
 * Nothing differs from NULL, nor from a buffer of another type or shape. */
bool buffer_changed(const Buffer *buffer, const Buffer *before, size_t index);
size_t buffer_count_changes(const Buffer *buffer, const Buffer *before);

typedef struct {
    const char *name;
    int64_t value;
} NamedValue;

enum { LAUNCH_MAX_ARGUMENTS = 8 };

typedef struct {
    const char *kernel; /* "apsp_pivot"; "" in frame 0 */
    Shape shape;        /* on the CPU: that of the launch which the twin stands for */
    NamedValue arguments[LAUNCH_MAX_ARGUMENTS]; /* up to the first without a name */
    int round;                                  /* from 1, and never falling; 0 in frame 0 */
    int phase;                                  /* the algorithm's own enumeration */
} Launch;

/* What holds for a whole run. */
typedef struct {
    const char *algorithm; /* its name in engine/algorithm.h */
    const char *title;     /* of the input */
    const char *device;    /* the name of what did the work */
    bool gpu;
    const char *kernels; /* "plain" or "tuned": those that really ran */
    const char *source;  /* their .cu file; "" if there is none */
    const NamedValue *properties;
    size_t property_count;
    const Buffer *constants; /* inputs that no launch writes */
    size_t constant_count;
    /* The graph that was worked on, with names and coordinates, or NULL. For mst and triangles it
     * is the undirected form, whose edge numbers their buffers use. */
    const Graph *graph;
} TraceInfo;

typedef struct Frame {
    const TraceInfo *info; /* the same pointer in every frame of a timeline */
    int64_t number;        /* of the launch, from 1; frame 0 is the state before the first */
    Launch launch;
    double seconds; /* that the launch took, as measured on its device */
    const Buffer *buffers;
    size_t buffer_count;
    const struct Frame *previous; /* NULL in frame 0, and in a frame that is itself `previous` */
} Frame;

/* The buffer or constant of this name. NULL if there is none, or if `frame` is NULL. */
const Buffer *frame_buffer(const Frame *frame, const char *name);
/* Its data, but only if it has this type and shape. */
const void *frame_data(const Frame *frame, const char *name, ElementType type, size_t rows,
                       size_t columns);
int64_t frame_argument(const Frame *frame, const char *name, int64_t otherwise);
int64_t frame_property(const Frame *frame, const char *name, int64_t otherwise);

/* Whether two frames have the same launch and bit for bit the same buffers; times and devices may
 * differ. If not, `difference` describes the first. */
bool frame_equal(const Frame *a, const Frame *b, char *difference, size_t size);
