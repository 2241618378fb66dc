/* Reads the tables of buffers and arguments once, and indexes them by id, step and address. */
#include "engine/analysis/query/inventory.h"

#include <ctype.h>
#include <sys/param.h>

#include "engine/record/types.h"
#include "engine/trace/database.h"
#include "graphs/array.h"

#define MAX_BYTES ((uint64_t)1 << 48)

typedef struct AddressEntry {
    BufferEntry *buffer;
    uint64_t reach; /* the highest end of this and those before it */
} AddressEntry;

bool argument_next_name(const char **text, char name[96]) {
    const char *at = strchr(*text, **text == '{' ? ':' : ',');
    return at && sscanf(*text = at + 1, " %95[^+,}]", name) == 1;
}

bool name_is_counted(const char *name) {
    size_t length = !strncmp(name, "alloc", 5)                                   ? 5
                    : !strncmp(name, "pinned", 6) || !strncmp(name, "device", 6) ? 6
                                                                                 : 0;
    return length && isdigit((unsigned char)name[length]);
}

bool use_is_download(const BufferUse *use) {
    return use->kind == STEP_COPY && use->position == 1 && !strcmp(use->name, "copy to host");
}

static int order_id(const void *id, const void *buffer) {
    int64_t a = *(const int64_t *)id, b = ((const BufferEntry *)buffer)->id;
    return (a > b) - (a < b);
}

BufferEntry *inventory_find(const Inventory *inventory, int64_t id) {
    uint64_t guess = inventory->count ? (uint64_t)id - (uint64_t)inventory->buffers->id : 0;
    if (guess < inventory->count && inventory->buffers[guess].id == id) /* ids seldom leave holes */
        return &inventory->buffers[guess];
    return inventory->count
               ? bsearch(&id, inventory->buffers, inventory->count, sizeof(BufferEntry), order_id)
               : NULL;
}

const BufferUse *inventory_uses_after(const Inventory *inventory, int64_t step) {
    size_t low = 0;
    for (size_t high = inventory->use_count; low < high;) {
        size_t middle = (low + high) / 2;
        if (inventory->uses[middle].step <= step)
            low = middle + 1;
        else
            high = middle;
    }
    return inventory->uses + low;
}

BufferEntry *inventory_next_at(const Inventory *inventory, uint64_t address, size_t *cursor) {
    const AddressEntry *entries = inventory->by_address;
    size_t low = *cursor ? *cursor - 1 : 0;
    for (size_t high = *cursor ? 0 : inventory->count; low < high;) {
        size_t middle = (low + high) / 2;
        if (entries[middle].buffer->address <= address)
            low = middle + 1;
        else
            high = middle;
    }
    for (; low && entries[low - 1].reach >= address; low--) {
        BufferEntry *buffer = entries[low - 1].buffer;
        if (buffer->address && address - buffer->address <= buffer->bytes) {
            *cursor = low;
            return buffer;
        }
    }
    return NULL;
}

size_t inventory_next_pointer(const Inventory *inventory, const void *words, size_t count) {
    const AddressEntry *entries = inventory->by_address;
    uint64_t high = inventory->count ? entries[inventory->count - 1].reach : 0, word;
    for (size_t i = 0; high && i < count; i++) {
        memcpy(&word, (const char *)words + i * sizeof word, sizeof word);
        if (word - inventory->lowest <= high - inventory->lowest &&
            inventory_next_at(inventory, word, &(size_t){0}))
            return i;
    }
    return count;
}

#define SELECT_LIVES(tensor)                                                                       \
    "SELECT buffer, name, max(first_step - ?1, 0), min(ifnull(last_step - ?1, ?2), ?2), address,"  \
    " rows * columns, type, unnamed, " tensor " FROM buffers WHERE place != 'constant'"            \
    " AND ifnull(last_step, ?1 + ?2) >= max(first_step, ?1) AND first_step <= ?1 + ?2"             \
    " ORDER BY buffer"

/* A row that makes no sense is passed over: the reader tells of it on coming to its step. */
static bool load_buffers(const TraceReader *reader, Inventory *inventory) {
    sqlite3_stmt *rows = database_query(reader->database,
                                        reader->shaped ? SELECT_LIVES("tensor") : SELECT_LIVES("0"),
                                        "ii", reader->base, inventory->last_step);
    int status = SQLITE_ERROR;
    while (rows && (status = sqlite3_step(rows)) == SQLITE_ROW &&
           array_reserve(inventory->buffers, inventory->capacity, inventory->count + 1)) {
        ElementType type = element_find(database_text(rows, 6));
        uint64_t address = (uint64_t)sqlite3_column_int64(rows, 4);
        uint64_t count = (uint64_t)sqlite3_column_int64(rows, 5);
        bool unnamed = sqlite3_column_int(rows, 7), tensor = sqlite3_column_int(rows, 8);
        if (type < ELEMENT_TYPE_COUNT && count < MAX_BYTES)
            inventory->buffers[inventory->count++] =
                (BufferEntry){.id = sqlite3_column_int64(rows, 0),
                              .name = arena_text(&inventory->texts, database_text(rows, 1)),
                              .first = sqlite3_column_int64(rows, 2),
                              .last = sqlite3_column_int64(rows, 3),
                              .address = address >> 63 ? 0 : address,
                              .bytes = count * element_size(type),
                              .type = type,
                              .unnamed = unnamed,
                              .typed = !unnamed,
                              .tensor = tensor,
                              .scratch = tensor && unnamed};
    }
    sqlite3_finalize(rows);
    return status == SQLITE_DONE;
}

static int order_life(const BufferEntry *buffer, const char *name, int64_t first) {
    int order = strcmp(buffer->name, name);
    return order ? order : (buffer->first > first) - (buffer->first < first);
}

static int order_name(const void *one, const void *other) {
    const BufferEntry *b = *(BufferEntry *const *)other;
    return order_life(*(BufferEntry *const *)one, b->name, b->first);
}

static bool index_names(Inventory *inventory) {
    if (!(inventory->by_name = (BufferEntry **)calloc(inventory->count + 1, sizeof(BufferEntry *))))
        return false;
    for (size_t i = 0; i < inventory->count; i++)
        inventory->by_name[i] = &inventory->buffers[i];
    qsort((void *)inventory->by_name, inventory->count, sizeof(BufferEntry *), order_name);
    return true;
}

BufferEntry *inventory_find_alive(const Inventory *inventory, const char *name, int64_t step) {
    size_t low = 0;
    for (size_t high = inventory->count; low < high;) {
        size_t middle = (low + high) / 2;
        if (order_life(inventory->by_name[middle], name, step) <= 0)
            low = middle + 1;
        else
            high = middle;
    }
    BufferEntry *buffer = low ? inventory->by_name[low - 1] : NULL;
    return buffer && step <= buffer->last && !strcmp(buffer->name, name) ? buffer : NULL;
}

/* The use of no buffer gives way to the step's first of one. */
static bool add_use(Inventory *inventory, BufferUse use, BufferEntry *buffer, const char *type) {
    size_t count = inventory->use_count;
    if (!array_reserve(inventory->uses, inventory->use_capacity, count + 1) || !inventory->uses)
        return false;
    bool again = count && inventory->uses[count - 1].step == use.step;
    if (again && !buffer)
        return true;
    inventory->use_count -= again && !inventory->uses[count - 1].buffer;
    use.buffer = buffer ? buffer->id : 0;
    inventory->uses[inventory->use_count++] = use;
    if (use.kind == STEP_LAUNCH || use.kind == STEP_COPY || use.kind == STEP_MEMSET)
        inventory->last_work = use.step;
    if (!buffer)
        return true;
    if (!buffer->typed && !strchr(type, ','))
        buffer->typed = signature_pointee(type) == buffer->type;
    buffer->downloaded |= use_is_download(&use);
    if (!buffer->first_launch) {
        buffer->first_launch = use.launch + (use.kind != STEP_LAUNCH);
        buffer->first_use = use.step;
    }
    buffer->last_use = use.step;
    return true;
}

/* Adds those of the step of `use`, which has got its arguments. `rows` is at the next operand, if
 * `*status` says that there is one. */
static bool add_operands(Inventory *inventory, BufferUse use, sqlite3_stmt *rows, int *status) {
    size_t arguments = (size_t)(inventory_uses_after(inventory, use.step - 1) - inventory->uses);
    bool has_result = false, has_output = false, has_input = false, has_allocated = false;
    use.member = 0;
    for (; *status == SQLITE_ROW && sqlite3_column_int64(rows, 0) <= use.step;
         *status = sqlite3_step(rows)) {
        BufferEntry *buffer = inventory_find(inventory, sqlite3_column_int64(rows, 2));
        if (!buffer || sqlite3_column_int64(rows, 0) < use.step)
            continue;
        /* A copy of a 2D or 3D shape does not say where it goes. */
        bool boxed = use.kind == STEP_COPY && !strcmp(use.name, "copy");
        buffer->downloaded |= boxed;
        bool output = sqlite3_column_int(rows, 3), named = *database_text(rows, 4);
        has_result |= output && !buffer->unnamed;
        has_output |= output;
        has_input |= named;
        has_allocated |= !named;
        use.position = boxed && !strcmp(database_text(rows, 4), "from")
                           ? 1 /* as the source of any other copy */
                           : OPERAND_POSITION + sqlite3_column_int(rows, 1) % OPERAND_POSITION;
        if (buffer->first <= use.step && use.step <= buffer->last &&
            !add_use(inventory, use, buffer, ""))
            return false;
    }
    /* An operator may clear its workspace, and work in it, before it allocates its result. */
    bool within =
        has_result || use.kind == STEP_MEMSET || (has_input && has_allocated && !has_output);
    for (size_t i = arguments; i < inventory->use_count; i++) {
        BufferEntry *buffer = inventory_find(inventory, inventory->uses[i].buffer);
        if (buffer)
            buffer->scratch &= within && !buffer->downloaded;
    }
    return true;
}

static bool load_uses(const TraceReader *reader, Inventory *inventory) {
    sqlite3_stmt *rows = database_query(
        reader->database,
        "SELECT step - ?1, kind, s.name, occurrence, position, type, value, buffer, launch FROM"
        " (SELECT step, launch, kind, name, row_number() OVER (PARTITION BY kind = 'checkpoint', "
        "name"
        " ORDER BY step) AS occurrence FROM steps WHERE kind NOT IN ('start', 'host')) s"
        " LEFT JOIN arguments USING (step) ORDER BY step, position",
        "i", reader->base);
    sqlite3_stmt *operands =
        reader->shaped
            ? database_query(reader->database,
                             "SELECT step - ?, position, buffer, output, name FROM operands"
                             " ORDER BY step, position",
                             "i", reader->base)
            : NULL;
    int status = SQLITE_ERROR, operand = operands ? sqlite3_step(operands) : SQLITE_DONE;
    bool ok = rows;
    BufferUse use = {0};
    while (ok && (status = sqlite3_step(rows)) == SQLITE_ROW) {
        bool opens = !use.name || use.step != sqlite3_column_int64(rows, 0);
        if (opens && use.name && !add_operands(inventory, use, operands, &operand))
            break;
        if (opens)
            use = (BufferUse){.step = sqlite3_column_int64(rows, 0),
                              .launch = sqlite3_column_int64(rows, 8),
                              .kind = step_kind_find(database_text(rows, 1)),
                              .name = arena_text(&inventory->texts, database_text(rows, 2)),
                              .occurrence = sqlite3_column_int64(rows, 3)};
        const char *type = database_text(rows, 5), *text = database_text(rows, 6);
        use.position = sqlite3_column_int(rows, 4);
        use.member = 0;
        ok =
            add_use(inventory, use, inventory_find(inventory, sqlite3_column_int64(rows, 7)), type);
        bool is_struct = *text == '{' &&
                         !(operand == SQLITE_ROW && sqlite3_column_int64(operands, 0) == use.step);
        for (char name[96]; ok && is_struct && argument_next_name(&text, name); use.member++)
            ok = add_use(inventory, use, inventory_find_alive(inventory, name, use.step), type);
    }
    ok = status == SQLITE_DONE && (!use.name || add_operands(inventory, use, operands, &operand));
    sqlite3_finalize(rows);
    sqlite3_finalize(operands);
    for (size_t i = 0; i < inventory->count; i++)
        inventory->buffers[i].scratch &= inventory->buffers[i].first_launch > 0;
    return ok && (operand == SQLITE_ROW || operand == SQLITE_DONE);
}

static int order_address(const void *one, const void *other) {
    const BufferEntry *a = ((const AddressEntry *)one)->buffer,
                      *b = ((const AddressEntry *)other)->buffer;
    return a->address != b->address ? (a->address > b->address ? 1 : -1) : order_id(&a->id, b);
}

static bool index_addresses(Inventory *inventory) {
    AddressEntry *entries = inventory->by_address = calloc(inventory->count + 1, sizeof *entries);
    if (!entries)
        return false;
    for (size_t i = 0; i < inventory->count; i++)
        entries[i].buffer = &inventory->buffers[i];
    qsort(entries, inventory->count, sizeof *entries, order_address);
    for (size_t i = 0; i < inventory->count; i++) {
        const BufferEntry *buffer = entries[i].buffer;
        inventory->lowest = inventory->lowest ? inventory->lowest : buffer->address;
        entries[i].reach = MAX(i ? entries[i - 1].reach : 0,
                               buffer->address ? buffer->address + buffer->bytes : 0);
    }
    return true;
}

bool inventory_load(const TraceReader *reader, Inventory *inventory, Failure *failure) {
    bool ok = array_reserve(inventory->uses, inventory->use_capacity, 1) &&
              array_reserve(inventory->buffers, inventory->capacity, 1);
    if (ok && !reader)
        return true;
    ok = ok &&
         database_number(
             database_query(reader->database, "SELECT max(step) - ? FROM steps", "i", reader->base),
             &inventory->last_step) &&
         load_buffers(reader, inventory) && index_names(inventory) &&
         (!trace_is_program(&reader->info->trace) || load_uses(reader, inventory)) &&
         index_addresses(inventory) && !inventory->texts.exhausted;
    if (!ok)
        inventory->count = inventory->use_count = 0;
    return ok || fail(failure, STATUS_INPUT, "%s: this trace is damaged, or too large to list",
                      reader ? reader->label : "the run");
}

void inventory_free(Inventory *inventory) {
    free(inventory->buffers);
    free(inventory->uses);
    free(inventory->by_address);
    free((void *)inventory->by_name);
    arena_free(&inventory->texts);
    *inventory = (Inventory){0};
}
