/* The driver of tuned triangle counting. */
#include "engine/algorithms/triangles/tuned.h"

#include <omp.h>

#include "engine/algorithms/triangles/explain_tuned.h"
#include "engine/run/driver.h"

enum {
    /* Up to this much for each edge, merging them as they came costs less than ranking them. */
    FLAT_CROWDING = 256,
    /* The CPU counts in launches of this size, between which it shows progress and can stop. */
    CPU_TASKS = 1 << 12,
    CPU_MERGES = 1 << 22,
    /* A pass over the edges fills the buckets of this many vertices, or of more if need be. */
    PASS_VERTICES = 3 << 19,
    MAX_PASSES = 3,
    WARP = 32,
};

typedef struct {
    Run *run;
    const TrianglesTunedKernels *kernels;
    TrianglesTunedData data;
    TrianglesTally tally;
    bool gpu, in_parts;
    int64_t launches;
    double clock; /* when the tally was last read */
} Count;

/* A GPU sorts the lists as it packs them, and writes the arcs down only to show them. */
static bool keeps_arcs(const Count *count) {
    return !count->gpu || run_watched(count->run);
}

static bool keeps_heads(const Count *count) {
    return count->gpu && count->data.hubs < count->data.n;
}

static size_t task_bytes(const Count *count) {
    return sizeof(TrianglesTask) * max_tasks(&count->data) * (1 + count->gpu);
}

/* With the graph, and with ranks, which may turn out not to be needed. */
static double bytes_needed(const Count *count, bool each_vertex) {
    const TrianglesTunedData *data = &count->data;
    double a_vertex = 32 + 12 * count->gpu + 8 * each_vertex + 8 * run_watched(count->run);
    double an_edge =
        16 + 8 * count->gpu + 8 * keeps_arcs(count) + 4 * keeps_heads(count) + 4 * each_vertex;
    return a_vertex * data->n + an_edge * data->m + 4.0 * (double)ranked_word_capacity(data) +
           (double)task_bytes(count) + 4.0 * TRIANGLES_MAX_HUBS + (double)data->workspace_bytes;
}

static bool allocate(Count *count, const Graph *graph, bool each_vertex) {
    Run *run = count->run;
    TrianglesTunedData *data = &count->data;
    size_t n = data->n, m = data->m;
    data->from = run_input(run, graph->from, m * sizeof *data->from);
    data->to = run_input(run, graph->to, m * sizeof *data->to);
    data->degree = run_buffer(run, "degree", ELEMENT_U32, 1, n);
    data->order = run_buffer(run, "order", ELEMENT_U64, 1, n);
    data->lists = run_buffer(run, "lists", ELEMENT_U32, n, 2);
    if (each_vertex)
        data->vertex_triangles = run_buffer(run, "vertex_triangles", ELEMENT_U64, 1, n);
    if (run_watched(run))
        data->middle_triangles = run_buffer(run, "middle_triangles", ELEMENT_U64, 1, n);
    data->total = run_buffer(run, "total", ELEMENT_U64, 1, 1);
    data->tally = run_scratch(run, sizeof *data->tally);
    data->sums = run_scratch(run, sizeof *data->sums * TRIANGLES_SUMS * TRIANGLES_SUMS_APART);
    data->workspace = run_scratch(run, data->workspace_bytes);
    return run_ok(run);
}

static bool allocate_for_ranks(Count *count) {
    Run *run = count->run;
    TrianglesTunedData *data = &count->data;
    size_t n = data->n, m = data->m;
    data->rank = run_buffer(run, "rank", ELEMENT_U32, 1, n);
    if (keeps_arcs(count))
        data->arcs = run_buffer(run, "arcs", ELEMENT_U64, 1, m);
    data->words = run_buffer(run, "words", ELEMENT_U32, 1, ranked_word_capacity(data));
    data->spare_order = run_scratch(run, n * sizeof *data->spare_order);
    data->spans = run_scratch(run, m * sizeof *data->spans);
    if (count->gpu) {
        data->buckets = run_scratch(run, 2 * m * sizeof *data->buckets);
        data->bucket_begins = run_scratch(run, n * sizeof *data->bucket_begins);
        data->bucket_ends = run_scratch(run, n * sizeof *data->bucket_ends);
        data->firsts = run_scratch(run, (n + 1) * sizeof *data->firsts);
    }
    if (keeps_heads(count))
        data->heads = run_scratch(run, m * sizeof *data->heads);
    if (data->vertex_triangles)
        data->span_tails = run_scratch(run, m * sizeof *data->span_tails);
    data->next_spans = run_scratch(run, TRIANGLES_MAX_HUBS * sizeof *data->next_spans);
    data->tasks = run_scratch(run, task_bytes(count));
    return run_ok(run);
}

/* Waits for the launches so far, and returns the time since it last did. */
static double read_tally(Count *count) {
    double before = count->clock;
    run_download(count->run, &count->tally, count->data.tally, sizeof count->tally);
    count->clock = omp_get_wtime();
    return count->clock - before;
}

static bool announce(Count *count, RankedPhase phase, const char *name, Shape shape) {
    const TrianglesTunedData *data = &count->data;
    Launch launch = {name,
                     shape,
                     {{"n", data->n}, {"m", data->m}, {"ranked", data->ranked}},
                     phase < RANKED_HUBS ? 1 : 2,
                     (int)phase};
    count->launches++;
    return run_launch(count->run, &launch);
}

/* With `threads` for every `share` of the items. */
static Shape shape_for_shares(size_t items, size_t share, size_t threads) {
    return shape_for((items + share - 1) / share * threads);
}

static Shape shape_of_orient(const TrianglesTunedData *data) {
    uint32_t passes = 1 + (data->n - 1) / PASS_VERTICES;
    Shape shape = shape_for_shares(data->m, TRIANGLES_WARP_EDGES, WARP);
    shape.grid.y = passes < MAX_PASSES ? passes : MAX_PASSES;
    return shape;
}

static Shape shape_of(const TrianglesTunedData *data, RankedPhase phase) {
    enum { MANY_HUBS = TRIANGLES_MAX_HUBS / 2 };
    uint32_t part = span_length(data->part);
    switch (phase) {
    case RANKED_DEGREE:
        return shape_for_shares(data->m, TRIANGLES_WARP_EDGES, WARP);
    case RANKED_ORIENT:
        return shape_of_orient(data);
    case RANKED_SORT_ARCS:
    case RANKED_PACK:
        return shape_for_shares((size_t)data->m + data->n, TRIANGLES_TILE, SHAPE_BLOCK);
    case RANKED_LISTS:
        return shape_for(data->ranked ? data->n : data->m);
    case RANKED_CLASSIFY:
    case RANKED_RANK:
        return shape_for(data->n);
    case RANKED_PLAN:
        return shape_for(data->hubs);
    case RANKED_HUBS: /* where a row of bits is long, more threads share it */
        return (Shape){{part ? part : 1, 1, 1}, {SHAPE_BLOCK << (data->hubs > MANY_HUBS), 1, 1}};
    case RANKED_MERGE:
        return shape_for(part);
    case RANKED_TOTAL:
        return (Shape){{1, 1, 1}, {TRIANGLES_SUMS, 1, 1}};
    default:
        return shape_for(data->m);
    }
}

static void step(Count *count, RankedPhase phase) {
    const TrianglesTunedKernels *kernels = count->kernels;
    const struct {
        const char *name;
        TrianglesTunedStep *run;
    } steps[] = {
        [RANKED_DEGREE] = {"tuned_degree", kernels->degree},
        [RANKED_CLASSIFY] = {"tuned_classify", kernels->classify},
        [RANKED_RANK] = {"tuned_rank", kernels->rank},
        [RANKED_ORIENT] = {"tuned_orient", kernels->orient},
        [RANKED_SORT_ARCS] = {"tuned_sort", kernels->sort_arcs},
        [RANKED_LISTS] = {"tuned_lists", kernels->lists},
        [RANKED_PLAN] = {"tuned_plan", kernels->plan},
        [RANKED_PACK] = {"tuned_pack", kernels->pack},
        [RANKED_HUBS] = {"tuned_hubs", kernels->hubs},
        [RANKED_MERGE] = {"tuned_merge", kernels->merge},
        [RANKED_TOTAL] = {"tuned_total", kernels->total},
    };
    Shape shape = shape_of(&count->data, phase);
    if (!announce(count, phase, steps[phase].name, shape))
        return;
    steps[phase].run(shape, &count->data);
    run_launched(count->run);
}

static void sort_vertices(Count *count) {
    TrianglesTunedData *data = &count->data;
    if (!announce(count, RANKED_SORT_VERTICES, count->kernels->sort_name, (Shape){0}))
        return;
    uint64_t *sorted =
        count->kernels->sort(data->order, data->spare_order, data->n, 32, 32 + TRIANGLES_CLASS_BITS,
                             data->workspace, data->workspace_bytes);
    if (sorted != data->order) {
        run_swap(count->run, data->order, sorted);
        data->spare_order = data->order;
        data->order = sorted;
    }
    run_launched(count->run);
}

static void rank_and_pack(Count *count) {
    sort_vertices(count);
    step(count, RANKED_RANK);
    step(count, RANKED_ORIENT);
    if (keeps_arcs(count))
        step(count, RANKED_SORT_ARCS);
    step(count, RANKED_LISTS);
    step(count, RANKED_PLAN);
    step(count, RANKED_PACK);
}

/* Returns the time that it took. */
static double prepare_lists(Count *count) {
    TrianglesTunedData *data = &count->data;
    read_tally(count);
    step(count, RANKED_DEGREE);
    step(count, RANKED_CLASSIFY);
    double seconds = read_tally(count);
    data->ranked =
        data->hubs == data->n || count->tally.crowding > (uint64_t)FLAT_CROWDING * data->m;
    if (!data->ranked) {
        step(count, RANKED_LISTS);
    } else if (data->rank || allocate_for_ranks(count)) {
        read_tally(count);
        rank_and_pack(count);
    }
    return seconds + read_tally(count);
}

static void step_in_parts(Count *count, RankedPhase phase, uint32_t items, uint32_t part_size) {
    TrianglesSpan *part = &count->data.part;
    part->end = 0;
    do {
        part->begin = part->end;
        part->end =
            count->in_parts && items - part->end > part_size ? part->end + part_size : items;
        step(count, phase);
    } while (part->end < items);
}

/* Returns the time that it took. */
static double count_triangles(Count *count) {
    const TrianglesTunedData *data = &count->data;
    uint32_t tasks = count->tally.tasks, merges = data->ranked ? count->tally.merges : data->m;
    bool merging = !data->ranked || data->hubs < data->n;
    if (count->in_parts)
        run_expect(count->run,
                   count->launches + 1 + (data->ranked ? 1 + (tasks - !!tasks) / CPU_TASKS : 0) +
                       (merging ? 1 + (merges - !!merges) / CPU_MERGES : 0),
                   2);
    if (data->ranked)
        step_in_parts(count, RANKED_HUBS, tasks, CPU_TASKS);
    if (merging)
        step_in_parts(count, RANKED_MERGE, merges, CPU_MERGES);
    step(count, RANKED_TOTAL);
    return read_tally(count);
}

void triangles_load_tuned(const RunSetup *setup) {
    DRIVER_TUNED_KERNELS(triangles, setup)->prepare(&(TrianglesTunedData){.n = 1});
}

void triangles_drive_tuned(Run *run, const RunSetup *setup, const Graph *graph, bool each_vertex,
                           TrianglesResult *result) {
    uint32_t n = graph->vertex_count;
    bool watched = run_watched(run);
    Count count = {
        run, DRIVER_TUNED_KERNELS(triangles, setup),
        .data = {.n = n, .m = (uint32_t)graph->edge_count, ranked_hubs(n), ranked_bits(n)},
        .gpu = setup->device->gpu, .in_parts = !setup->device->gpu && !watched};
    TrianglesTunedData *data = &count.data;
    ranked_pad(data);
    data->workspace_bytes = count.kernels->prepare(data);
    run_property(run, "hubs", data->hubs);
    run_property(run, "padded", true);
    double bytes = bytes_needed(&count, each_vertex || watched);
    if (!run_reserve(run, bytes, each_vertex && count.gpu ? 12.0 * n : 0) ||
        !allocate(&count, graph, each_vertex || watched) ||
        (watched && !allocate_for_ranks(&count)))
        return;
    /* Sorting zeros changes nothing, and CUB's kernels are then loaded before they are timed. */
    if (watched)
        count.kernels->sort(data->order, data->spare_order, n, 0, 1, data->workspace,
                            data->workspace_bytes);
    run_begin(run);
    double preparing = data->m ? prepare_lists(&count) : 0;
    double counting = data->m ? count_triangles(&count) : 0;
    if (!result)
        return;
    result->preparing_seconds = preparing;
    result->counting_seconds = counting;
    result->bytes = bytes;
    run_download(run, &result->triangles, data->total, sizeof *data->total);
    if (each_vertex) {
        result->vertex_triangles = run_take(run, data->vertex_triangles);
        result->degree = run_take(run, data->degree);
    }
}
