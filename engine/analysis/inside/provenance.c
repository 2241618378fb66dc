/* Finds a cell's writer in a block's log, then walks back along that thread's loads. A tracer finds
 * the log first. */
#include "engine/analysis/inside/provenance.h"

#include <inttypes.h>
#include <stdio.h>
#include <sys/param.h>

#include "engine/analysis/inside/traffic.h"
#include "engine/trace/arena.h"
#include "engine/trace/database.h"
#include "engine/trace/raw.h"
#include "graphs/array.h"

static Sighting sighting_in(const Buffer *buffer, size_t index, int64_t step) {
    Sighting seen = {SPACE_GLOBAL,
                     {buffer->id, buffer->type, index},
                     .rows = buffer->rows,
                     .columns = buffer->columns,
                     .marked = buffer->marked,
                     .step = step};
    snprintf(seen.name, sizeof seen.name, "%s", buffer->name);
    return seen;
}

Sighting sighting_of(const Frame *frame, const Buffer *buffer, size_t index) {
    Sighting seen = sighting_in(buffer, index, frame->number);
    size_t size = element_size(buffer->type);
    memcpy(&seen.bits, (const char *)buffer->data + index * size, size);
    return seen;
}

Buffer sighting_value(const Sighting *sighting) {
    Buffer value = buffer_of(sighting->name, sighting->cell.type, 1, 1, &sighting->bits);
    value.marked = sighting->marked;
    return value;
}

static int64_t offset_of(const Sighting *seen) {
    return (int64_t)(seen->cell.index * element_size(seen->cell.type));
}

/* How a lane's access bears on a sighting. */
typedef enum { ELSEWHERE, OTHER_VALUE, SAME_VALUE } Bearing;

static Bearing bearing(const Request *request, unsigned lane, const Sighting *seen) {
    const Access *access = request_access(request, lane);
    int64_t start = offset_of(seen), end = start + (int64_t)element_size(seen->cell.type);
    int64_t at = access->location.offset;
    if (request->space != seen->space || access->location.buffer != seen->cell.buffer ||
        at >= end || at + request->bytes <= start)
        return ELSEWHERE;
    int64_t from = MAX(at, start), to = MIN(at + request->bytes, end);
    return memcmp(access->value + (from - at), (const char *)&seen->bits + (from - start),
                  (size_t)(to - from))
               ? OTHER_VALUE
               : SAME_VALUE;
}

/* The last write to a cell in one block. */
typedef struct {
    const Request *request; /* NULL if there is none */
    unsigned lane;
    bool agrees;
    uint64_t count, own; /* of all writes, and of those that its thread made last */
} Write;

/* An atomic that leaves what the one before it left, as a failed compare-and-swap does, is not the
 * writer. */
static Write last_write(const BlockLog *log, size_t moment, const Sighting *seen) {
    Write last = {0};
    for (size_t i = 0; i < MIN(moment, log->request_count); i++) {
        const Request *request = &log->requests[i];
        if (!request->accesses || request->kind == ACCESS_LOAD || request->space != seen->space)
            continue;
        EACH_LANE(lane, request->lanes & ~request->invalid) {
            Bearing found = bearing(request, lane, seen);
            if (found == ELSEWHERE)
                continue;
            bool again = last.request && last.request->warp == request->warp && last.lane == lane;
            last.count++;
            if (found == SAME_VALUE && last.agrees && request->kind == ACCESS_ATOMIC)
                last.own += again;
            else
                last = (Write){request, lane, found == SAME_VALUE, last.count,
                               again ? last.own + 1 : 1};
        }
    }
    return last;
}

/* False if it is in no buffer. */
static bool find_buffer(const Inside *inside, const Frame *frame, MemorySpace space, int64_t id,
                        Buffer *buffer) {
    if (space == SPACE_SHARED && (uint64_t)id < inside->array_count) {
        const SharedArray *array = &inside->arrays[id];
        *buffer = buffer_of(array->name, array->type, array->rows, array->columns, NULL);
        buffer->id = id;
        return true;
    }
    const Buffer *found = space == SPACE_GLOBAL ? frame_any_of(frame, id) : NULL;
    if (found)
        *buffer = *found;
    return found;
}

/* Past a barrier a shared cell may have been filled again, so a load of it is no repeat. */
static void add_operand(Provenance *provenance, const BlockLog *log, const Sighting *seen) {
    for (int i = 0; i < provenance->operand_count; i++) {
        const Sighting *later = &provenance->operands[i];
        if (later->cell.index == seen->cell.index && later->cell.buffer == seen->cell.buffer &&
            later->space == seen->space && later->bits == seen->bits &&
            (seen->space == SPACE_GLOBAL ||
             block_log_barriers(log, later->moment) == block_log_barriers(log, seen->moment)))
            return;
    }
    if (provenance->operand_count < MAX_OPERANDS)
        provenance->operands[provenance->operand_count++] = *seen;
    else
        provenance->unlisted++;
}

/* A wide load is several cells, and one that does not fit the buffer's type is a plain number. */
static void add_load(Provenance *provenance, const Inside *inside, const BlockLog *log,
                     const Frame *frame, const Request *request, Write write) {
    const SourceFile *file = write.request->source.file;
    unsigned lane = write.lane;
    const Access *access = request_access(request, lane);
    size_t offset = (size_t)access->location.offset, bytes = request->bytes;
    Buffer buffer;
    if (request->invalid >> lane & 1 ||
        !find_buffer(inside, frame, request->space, access->location.buffer, &buffer) ||
        offset >= buffer_bytes(&buffer) || bytes > buffer_bytes(&buffer) - offset) {
        provenance->unlisted++;
        return;
    }
    if ((offset | bytes) % element_size(buffer.type)) {
        size_t all = buffer_bytes(&buffer);
        buffer.type = (offset | bytes) % 2   ? ELEMENT_U8
                      : (offset | bytes) % 4 ? ELEMENT_U16
                                             : ELEMENT_U32;
        buffer.rows = 1;
        buffer.columns = all / element_size(buffer.type);
    }
    for (size_t size = element_size(buffer.type); bytes; bytes -= size) {
        Sighting seen = sighting_in(&buffer, (offset + bytes) / size - 1, frame->number);
        memcpy(&seen.bits, access->value + bytes - size, size);
        seen.space = request->space;
        seen.within = true;
        seen.block = log->block;
        seen.moment = (size_t)(request - log->requests);
        seen.line = request->source.file == file ? request->source.line : 0;
        add_operand(provenance, log, &seen);
    }
}

static bool is_same_store(const Request *one, const Request *other, unsigned lane) {
    return one->space == other->space && one->source.line == other->source.line &&
           request_access(one, lane)->location.buffer ==
               request_access(other, lane)->location.buffer;
}

/* The walk ends at the thread's previous store to the cell, or at a loop's previous pass over this
 * store, or for a copy between the two memories at any store. It crosses a barrier only for a value
 * that was built up in a register: not for a store to shared memory or just after one, nor for a
 * plain copy. Beyond a barrier, the global loads before a store are taken to have fed that one. */
static void add_loads(Provenance *provenance, const Inside *inside, const BlockLog *log,
                      const Frame *frame, Write write) {
    const Sighting *latest = provenance->operands;
    bool local = write.request->space == SPACE_SHARED, crossed = false, spent = false;
    for (size_t i = (size_t)(write.request - log->requests); i--;) {
        const Request *request = &log->requests[i];
        if (request->warp != write.request->warp || !(request->lanes >> write.lane & 1))
            continue;
        bool any = provenance->operand_count;
        bool copy = any && !crossed && latest->bits == provenance->asked.bits;
        if (request->kind == ACCESS_BARRIER) {
            if ((any && local) || copy)
                return;
            crossed = true;
            spent = false;
        } else if (request->accesses && request->kind == ACCESS_LOAD) {
            if (copy && latest->space == SPACE_GLOBAL && local && request->space == SPACE_SHARED)
                return;
            if (!spent || request->space == SPACE_SHARED)
                add_load(provenance, inside, log, frame, request, write);
        } else if (request->accesses) {
            if (request->kind == ACCESS_STORE && any &&
                ((copy && latest->space != write.request->space) ||
                 bearing(request, write.lane, &provenance->asked) != ELSEWHERE ||
                 is_same_store(request, write.request, write.lane)))
                return;
            local |= !crossed && request->space == SPACE_SHARED;
            spent = crossed;
        }
    }
}

static void find_homes(Provenance *provenance, const Inside *inside, const BlockLog *log) {
    Copies copies = copies_begin(inside, log);
    for (int i = provenance->operand_count; i--;) {
        Sighting *seen = &provenance->operands[i];
        if (seen->space != SPACE_SHARED)
            continue;
        copies_advance(&copies, seen->moment);
        seen->home = copies_home(&copies, (Location){seen->cell.buffer, offset_of(seen)});
        seen->copied = seen->home.buffer != NO_BUFFER;
    }
    copies_free(&copies);
}

/* A line that ends in an operator is joined by the next. */
static void quote_line(Provenance *provenance, SourceLine source) {
    const char *path = source.file ? source.file->path : "", *slash = strrchr(path, '/');
    const char *text = source.file && source.line > 0 ? source.file->text : NULL;
    provenance->line = source.line;
    snprintf(provenance->file, sizeof provenance->file, "%s", slash ? slash + 1 : path);
    for (int line = 1; text; line++) {
        text += strspn(text, " \t");
        size_t length = strcspn(text, "\r\n"), used = strlen(provenance->text);
        if (line >= source.line) {
            snprintf(provenance->text + used, sizeof provenance->text - used, "%s%.*s",
                     used ? " " : "", (int)MIN(length, sizeof provenance->text), text);
            if (!length || !strchr("=,(+-*?&|", text[length - 1]))
                return;
        }
        text = strchr(text, '\n');
        text = text ? text + 1 : NULL;
    }
}

static void name_step(Provenance *provenance, const Frame *frame) {
    provenance->has_step = provenance->exact = true;
    provenance->change = (CellChange){frame->number, frame->launch_number, frame->kind,
                                      .first = true, .after = provenance->asked.bits};
    snprintf(provenance->change.name, sizeof provenance->change.name, "%s", frame->launch.kernel);
}

static void credit(Provenance *provenance, const Inside *inside, const BlockLog *log,
                   const Frame *frame, Write write) {
    if (!provenance->has_step)
        name_step(provenance, frame);
    provenance->done = provenance->has_thread = true;
    provenance->on_cpu = frame->info->gpu && !inside->gpu;
    provenance->shape = inside->shape;
    provenance->block = log->block;
    provenance->thread = write.request->warp * WARP_LANES + write.lane;
    provenance->moment = (size_t)(write.request - log->requests) + 1;
    provenance->kind = write.request->kind;
    provenance->rivals = write.count - write.own;
    quote_line(provenance, write.request->source);
    add_loads(provenance, inside, log, frame, write);
    find_homes(provenance, inside, log);
}

/* A global cell that holds another value than the block's own has since been another block's. */
bool provenance_in_log(Provenance *provenance, const Inside *inside, const BlockLog *log,
                       const Frame *frame) {
    const Sighting *asked = &provenance->asked;
    Write write = last_write(log, asked->moment, asked);
    provenance->block_searched = true;
    if (write.request && (write.agrees || asked->space == SPACE_SHARED))
        credit(provenance, inside, log, frame, write);
    else if (asked->space == SPACE_SHARED && inside->unseen)
        failure_set(&provenance->failure, STATUS_NEGATIVE, "No store to it was seen. %s",
                    inside->unseen);
    else if (asked->space == SPACE_SHARED)
        provenance->original = true;
    return provenance->done |= asked->space == SPACE_SHARED;
}

void provenance_in_frame(Provenance *provenance, const Frame *frame) {
    const Sighting *asked = &provenance->asked;
    size_t size = element_size(asked->cell.type), offset = (size_t)offset_of(asked);
    uint64_t before = asked->bits;
    const Buffer *buffer =
        frame->previous ? frame_buffer_of(frame->previous, asked->cell.buffer) : NULL;
    if (buffer && offset + size <= buffer_bytes(buffer))
        memcpy(&before, (const char *)buffer->data + offset, size);
    if (asked->within || before == asked->bits)
        return;
    name_step(provenance, frame);
    provenance->change.first = false;
    provenance->change.before = before;
}

struct Tracer {
    InsideSource source;
    const Job *job;
    Scan scan;
    bool may_run_program;
    Inside *inside; /* the latest that was fetched */
    /* Its step, with buffers that have no data. */
    Frame frame;
    CellChange step;
    Buffer *buffers;
    size_t capacity;
    Arena names;
};

static void add_buffer(Tracer *tracer, Buffer buffer) {
    buffer.data = NULL;
    buffer.name = arena_text(&tracer->names, buffer.name);
    if (!array_reserve(tracer->buffers, tracer->capacity, tracer->frame.buffer_count + 1))
        return;
    tracer->frame.buffers = tracer->buffers;
    tracer->buffers[tracer->frame.buffer_count++] = buffer;
}

Tracer *tracer_create(const Timeline *timeline, const Job *job, const Frame *frame) {
    Tracer *tracer = malloc(sizeof *tracer);
    if (!tracer)
        return NULL;
    *tracer = (Tracer){inside_source(timeline), job, .frame.info = frame->info};
    for (size_t i = 0; i < frame->buffer_count; i++)
        add_buffer(tracer, frame->buffers[i]);
    return tracer;
}

Tracer *tracer_of_program(const TraceReader *reader, const RecordSetup *program) {
    Tracer *tracer = malloc(sizeof *tracer);
    if (tracer)
        *tracer = (Tracer){.source = {reader, NULL, program}, .frame.info = &reader->info->trace};
    return tracer;
}

Inside *tracer_inside(const Tracer *tracer) {
    return tracer->inside;
}

void tracer_destroy(Tracer *tracer) {
    if (!tracer)
        return;
    inside_free(tracer->inside);
    arena_free(&tracer->names);
    free(tracer->buffers);
    free(tracer);
}

atomic_bool *tracer_stop(Tracer *tracer) {
    return &tracer->scan.stop;
}

static bool keep_change(void *context, const QueryMatch *match) {
    *(CellChange *)context = match->change;
    return true;
}

/* `change` stays as it is if there is none. */
static bool scan_back(Tracer *tracer, QueryRequest request, CellChange *change, Failure *failure) {
    Scan *scan = &tracer->scan;
    request.backwards = true;
    scan->request = request;
    scan->found = keep_change;
    scan->context = change;
    scan->failure = (Failure){0};
    scan_run(scan, tracer->source.reader, tracer->job);
    return !scan->failure.status ||
           fail(failure, scan->failure.status, "%s", scan->failure.message);
}

/* A program's buffers come and go. */
static void list_buffers(Tracer *tracer, int64_t step) {
    sqlite3_stmt *rows = database_query(
        tracer->source.reader->database,
        "SELECT buffer, name, type, rows, columns, marked FROM buffers WHERE first_step <= ?1"
        " AND ifnull(last_step, ?1) >= ?1 AND place != 'constant' AND rows >= 0 AND columns >= 0"
        " AND rows * columns < 1e15",
        "i", tracer->source.reader->base + step);
    tracer->frame.buffer_count = 0;
    while (rows && sqlite3_step(rows) == SQLITE_ROW) {
        Buffer buffer = buffer_of(database_text(rows, 1), element_find(database_text(rows, 2)),
                                  (size_t)sqlite3_column_int64(rows, 3),
                                  (size_t)sqlite3_column_int64(rows, 4), NULL);
        buffer.id = sqlite3_column_int64(rows, 0);
        buffer.marked = sqlite3_column_int(rows, 5);
        if (buffer.type < ELEMENT_TYPE_COUNT)
            add_buffer(tracer, buffer);
    }
    sqlite3_finalize(rows);
}

static bool describe_step(Tracer *tracer, const Provenance *provenance, int64_t step,
                          Failure *failure) {
    CellChange *found = &tracer->step;
    if (provenance->has_step)
        *found = provenance->change;
    if (found->number != step) {
        CellChange launch = {step, step, STEP_LAUNCH, .first = true};
        if (!scan_back(tracer, (QueryRequest){ASK_KERNEL, .from = step, .to = step}, &launch,
                       failure) ||
            tracer->scan.stop)
            return false;
        *found = launch;
    }
    tracer->frame.number = step;
    tracer->frame.launch_number = found->launch_number;
    tracer->frame.kind = found->kind;
    tracer->frame.launch.kernel = found->name;
    if (trace_is_program(tracer->frame.info))
        list_buffers(tracer, step);
    return true;
}

static bool has_block(const Inside *inside, const InsideQuery *query) {
    for (size_t i = 0; inside && inside->step == query->step && i < inside->block_count; i++)
        if (inside->blocks[i] == query->blocks.blocks[0])
            return !query->by_cell;
    return false;
}

static bool fetch(Tracer *tracer, Provenance *provenance, InsideQuery query) {
    query.may_run_program = tracer->may_run_program;
    query.stop = &tracer->scan.stop;
    if (!has_block(tracer->inside, &query)) {
        if (!query.may_run_program && inside_source_way(tracer->source, &query) == FETCH_PROGRAM) {
            provenance->needs_program = true;
            return false;
        }
        inside_free(tracer->inside);
        tracer->inside = inside_source_fetch(tracer->source, &query, &provenance->failure);
    }
    return tracer->inside && describe_step(tracer, provenance, query.step, &provenance->failure);
}

static InsideQuery writers_of(const Sighting *seen, int64_t step) {
    return (InsideQuery){step, .by_cell = true, .cell = {seen->cell.buffer, offset_of(seen)}};
}

/* Blocks have no order among them, so the writer's is one whose last write left the value. Returns
 * how many writes there are. */
static uint64_t search_blocks(Tracer *tracer, Provenance *provenance) {
    const Sighting *asked = &provenance->asked;
    Inside *inside = tracer->inside;
    uint64_t writes = 0, agreeing = 0;
    uint32_t block = 0;
    for (size_t i = 0; i < inside->block_count && !tracer->scan.stop; i++) {
        if (asked->within && asked->step == inside->step && asked->block == inside->blocks[i])
            continue;
        const BlockLog *log = inside_block(inside, inside->blocks[i], &provenance->failure);
        if (!log)
            return 0;
        Write write = last_write(log, SIZE_MAX, asked);
        writes += write.count;
        if (write.agrees && !agreeing++)
            block = log->block;
    }
    const BlockLog *log = agreeing ? inside_block(inside, block, &provenance->failure) : NULL;
    if (log) {
        Write write = last_write(log, SIZE_MAX, asked);
        write.count = writes;
        credit(provenance, inside, log, &tracer->frame, write);
        provenance->unordered = agreeing > 1;
    }
    return writes;
}

static void find_thread(Tracer *tracer, Provenance *provenance, int64_t step) {
    if (!fetch(tracer, provenance, writers_of(&provenance->asked, step)))
        return;
    uint64_t writes = search_blocks(tracer, provenance);
    const char *gap = tracer->inside->left_out ? tracer->inside->left_out : tracer->inside->unseen;
    if (!provenance->has_thread)
        failure_set(&provenance->failure, STATUS_NEGATIVE, "%s%s%s",
                    writes ? "No write in the log left this value, as happens where threads race."
                           : "The log has no write to this cell.",
                    gap ? " " : "", gap ? gap : "");
}

/* A launch that stored the value again changed nothing, so only its log can tell. */
static bool try_suspect(Tracer *tracer, Provenance *provenance) {
    const Sighting *asked = &provenance->asked;
    InsideQuery query = writers_of(asked, provenance->suspect ? provenance->suspect : asked->step);
    FetchWay way = query.step ? inside_source_way(tracer->source, &query) : FETCH_NOTHING;
    if ((way == FETCH_STORED || (way == FETCH_BUILT_IN && provenance->suspect)) &&
        fetch(tracer, provenance, query))
        search_blocks(tracer, provenance);
    provenance->failure = (Failure){0};
    return provenance->done;
}

static bool try_own_block(Tracer *tracer, Provenance *provenance) {
    const Sighting *asked = &provenance->asked;
    InsideQuery query = {asked->step, .blocks = {.count = 1, .blocks = {asked->block}}};
    const BlockLog *log = fetch(tracer, provenance, query)
                              ? inside_block(tracer->inside, asked->block, &provenance->failure)
                              : NULL;
    return !log || provenance_in_log(provenance, tracer->inside, log, &tracer->frame);
}

/* True if the thread is still to be found. */
static bool find_step(Tracer *tracer, Provenance *provenance) {
    const Sighting *asked = &provenance->asked;
    CellChange change = {.kind = STEP_START, .first = true, .after = asked->bits};
    QueryRequest request = {ASK_CHANGE, asked->cell, .to = asked->step - asked->within};
    bool constant = asked->space == SPACE_GLOBAL && asked->cell.buffer < 0;
    if (!constant && !provenance->block_searched &&
        (asked->within ? try_own_block : try_suspect)(tracer, provenance))
        return false;
    if (!constant && !scan_back(tracer, request, &change, &provenance->failure))
        return false;
    if (change.knowledge != CELL_STORED)
        return fail(&provenance->failure, STATUS_NEGATIVE,
                    "Its writer is not known, since this buffer's contents were not stored%s"
                    " launch %" PRId64 ". To record them: %s",
                    change.knowledge == CELL_UNSTORED ? " at" : " up to", change.launch_number,
                    trace_fetch_command(tracer->frame.info, MAX(change.launch_number, 1)).text);
    if (change.after != asked->bits && asked->within) {
        find_thread(tracer, provenance, asked->step);
        return false;
    }
    if (change.after != asked->bits)
        return fail(&provenance->failure, STATUS_NEGATIVE,
                    "Running again gave this cell another value, as it may where threads race.");
    Buffer value = sighting_value(asked);
    provenance->change = change;
    provenance->original = change.first && (change.kind == STEP_START || change.kind == STEP_HOST ||
                                            change.kind == STEP_GAP || buffer_unwritten(&value, 0));
    provenance->has_step = !provenance->original;
    return provenance->has_step;
}

void tracer_advance(Tracer *tracer, Provenance *provenance, bool may_run_program) {
    bool second = provenance->has_step;
    tracer->may_run_program = may_run_program;
    if (second && provenance->change.kind == STEP_LAUNCH)
        find_thread(tracer, provenance, provenance->change.number);
    provenance->done = second || !find_step(tracer, provenance);
}
