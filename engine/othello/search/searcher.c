/* Opening a searcher, and dividing its memory between the table and the tree. */
#include "engine/othello/search/searcher.h"

#include <math.h>
#include <omp.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "engine/othello/search/grower.h"
#include "engine/othello/search/weights.h"

#define MEBIBYTES(count) ((size_t)(count) << 20)

enum {
    MAX_NODES = 1 << 23,          /* a claim has 24 bits for a node's number */
    TREE_SHARE = 4,               /* the tree takes up to this part of the memory */
    MAX_COPIED_BUCKETS = 1 << 19, /* more would keep a search from stopping in time */
    BLOCKS_PER_UNIT = 16,
};

static const Tuning tuning = {
    .leaf_empties = 7.26f,
    .leaf_per_disc = 0.028f,
    .leaf_depth = 2,
    .budget = 240,
    .patience = 5.2f,
    .doubt = 0.071f,
    .spread = 9.7f,
    .visited_spread = 3.8f,
    .caution = 2.4f,
    .focus = 0.24f,
    .grain = 0.43f,
    .grain_plies = 4.9f,
    .knee = 7.5f,
    .slope = 0.29f,
    .reply_cost = 7.3f,
    .reply_growth = 0.097f,
    .loyalty = 0.96f,
    .momentum = 2.2f,
    .overshoot = 3.1f,
};

static const Steering steering = {
    .jobs = 1700,
    .growth = 0.0058f,
    .threads = 4,
    .drift = 2,
    .daring = 2.1f,
    .presearch = 0,
    .rehearse = 99,
};

/* A CPU fills a table too slowly to use gigabytes, and the plain search has none. */
static size_t default_memory(const Searcher *searcher) {
    size_t wanted = searcher->method == SEARCH_PLAIN ? MEBIBYTES(searcher->device.gpu ? 1024 : 64)
                    : searcher->device.gpu           ? MEBIBYTES(8192)
                                                     : MEBIBYTES(128) * searcher->threads;
    size_t half_free = device_free_memory(&searcher->device) / 2;
    wanted = wanted < MEBIBYTES(8192) ? wanted : MEBIBYTES(8192);
    return wanted < half_free ? wanted : half_free;
}

Searcher *searcher_open(const SearchSetup *setup, Failure *failure) {
    const size_t min_bytes = MEBIBYTES(16);
    if (setup->memory && setup->memory < min_bytes) {
        failure_set(failure, STATUS_INPUT, "the search needs at least %s of memory",
                    memory_text((double)min_bytes).text);
        return NULL;
    }
    Searcher *searcher = calloc(1, sizeof *searcher);
    if (!searcher) {
        failure_set(failure, STATUS_SYSTEM, "out of memory");
        return NULL;
    }
    searcher->device = *setup->device;
    searcher->method =
        setup->method == SEARCH_TUNED && setup->device->gpu ? SEARCH_ROUNDS : setup->method;
    searcher->threads = setup->threads > 0 ? setup->threads : omp_get_max_threads();
    searcher->tree.tuning = tuning;
    searcher->steering = steering;
    searcher->bytes = setup->memory ? setup->memory : default_memory(searcher);
    searcher->bytes = searcher->bytes > min_bytes ? searcher->bytes : min_bytes;
    searcher->memory = storage_allocate(&searcher->device, searcher->bytes, failure);
    if (searcher->memory)
        return searcher;
    free(searcher);
    return NULL;
}

void searcher_close(Searcher *searcher) {
    if (!searcher)
        return;
    grower_close(searcher->grower);
    storage_free(&searcher->device, searcher->memory, searcher->bytes);
    free(searcher);
}

const char *searcher_kernel_name(const Searcher *searcher) {
    return kernel_kind_name(searcher->method == SEARCH_PLAIN ? KERNEL_PLAIN : KERNEL_TUNED);
}

static void lay_out_nodes(Searcher *searcher, Block *block) {
    Tree *tree = &searcher->tree;
    const OthelloKernels *kernels = searcher->kernels;
    size_t node_bytes = sizeof(TreeNode) + sizeof(TreeEntry) + sizeof(Odds) + sizeof(uint32_t) +
                        kernels->cell_bytes + kernels->job_bytes;
    size_t capacity = searcher->bytes / TREE_SHARE / node_bytes;
    tree->capacity = (int)(capacity < MAX_NODES ? capacity : MAX_NODES);
    size_t nodes = (size_t)tree->capacity + TREE_SLACK;
    tree->roots = block_take(block, sizeof searcher->roots);
    tree->counts = block_take(block, sizeof(TreeCounts));
    tree->links = block_take(block, nodes * sizeof(TreeNode));
    tree->entries = block_take(block, nodes * sizeof(TreeEntry));
    tree->odds = block_take(block, nodes * sizeof(Odds));
    tree->claims = block_take(block, nodes * sizeof(uint32_t));
    tree->cells = block_take(block, nodes * kernels->cell_bytes);
    searcher->job_bytes = searcher->method == SEARCH_PLAIN
                              ? (searcher->bytes - block->used) & ~0xffful
                              : nodes * kernels->job_bytes;
    tree->jobs = block_take(block, searcher->job_bytes);
}

static bool upload_model(Searcher *searcher, Block *block, Failure *failure) {
    const Model *model = &searcher->model;
    size_t weight_bytes = (size_t)model->stages * WEIGHTS_PER_STAGE;
    size_t ternary_bytes = TERNARY_SIZE * sizeof *model->ternary;
    int8_t *weights = block_take(block, weight_bytes);
    uint16_t *ternary = block_take(block, ternary_bytes);
    searcher->kernels->load();
    searcher->tree.model.weights = weights;
    searcher->tree.model.ternary = ternary;
    return storage_copy(&searcher->device, weights, model->weights, weight_bytes, failure) &&
           storage_copy(&searcher->device, ternary, model->ternary, ternary_bytes, failure);
}

bool searcher_prepare(Searcher *searcher, int width, int height, Failure *failure) {
    Tree *tree = &searcher->tree;
    tree->table.age++;
    if (tree->model.width == width && tree->model.height == height)
        return true;
    bool used = searcher->kernels != NULL;
    tree->model.width = 0;
    if (!weights_model(width, height, &searcher->model, failure) ||
        (used && !storage_clear(&searcher->device, searcher->memory, searcher->bytes, failure)))
        return false;
    searcher->kernels = storage_kernels(&searcher->device, width, height);
    tree->model = searcher->model;
    Block block = {searcher->memory, 0};
    if (searcher->device.gpu && !upload_model(searcher, &block, failure))
        return false;
    if (searcher->method != SEARCH_TUNED)
        lay_out_nodes(searcher, &block);
    size_t buckets = (searcher->bytes - block.used) / (TABLE_WAYS * sizeof(Slot));
    searcher->max_buckets = (uint32_t)(buckets < UINT32_MAX ? buckets : UINT32_MAX);
    tree->table.buckets = searcher->device.gpu ? searcher->max_buckets : 1;
    tree->table.slots = block_take(&block, 0);
    return true;
}

void searcher_widen(Searcher *searcher, int bits) {
    TranspositionTable *table = &searcher->tree.table;
    uint64_t old = table->buckets, wide = searcher->max_buckets;
    if (exp2(bits) <= MAX_COPIED_BUCKETS)
        wide = (uint64_t)fmin(exp2(bits), (double)wide);
    if (wide <= old)
        return;
    /* The keys of a bucket spread over a run of the new ones, so each of those gets a copy. */
    for (uint64_t bucket = wide - 1; bucket > 0 && old > 1 && wide <= MAX_COPIED_BUCKETS; bucket--)
        memcpy(table->slots + bucket * TABLE_WAYS, table->slots + bucket * old / wide * TABLE_WAYS,
               TABLE_WAYS * sizeof(Slot));
    table->buckets = (uint32_t)wide;
}

bool searcher_forget(Searcher *searcher, int width, int height, Failure *failure) {
    searcher->tree.model.width = 0;
    if (searcher->grower)
        searcher->grower->network = NULL;
    return searcher_prepare(searcher, width, height, failure) &&
           (searcher->method == SEARCH_TUNED || searcher_read(searcher, 0, failure));
}

void searcher_empty_table(Searcher *searcher) {
    TranspositionTable *table = &searcher->tree.table;
    if (!table->slots)
        return;
    memset(table->slots, 0, (size_t)table->buckets * TABLE_WAYS * sizeof(Slot));
    table->buckets = 1;
}

bool searcher_read(Searcher *searcher, int nodes, Failure *failure) {
    const Device *device = &searcher->device;
    const Tree *tree = &searcher->tree;
    return storage_copy(device, &searcher->counts, tree->counts, sizeof(TreeCounts), failure) &&
           storage_copy(device, searcher->links, tree->links, nodes * sizeof(TreeNode), failure) &&
           storage_copy(device, searcher->entries, tree->entries, nodes * sizeof(TreeEntry),
                        failure);
}

int searcher_blocks(const Searcher *searcher, int items) {
    if (!searcher->device.gpu)
        return searcher->threads;
    return MIN(items / TREE_BLOCK + 1, BLOCKS_PER_UNIT * searcher->device.units);
}

Root root_of(const Position *position) {
    return (Root){position->discs[position->mover], position->discs[color_other(position->mover)],
                  0, 0};
}
