/* Shares the chunks of a text among threads. Each writes its edges straight to their final place,
 * since the lines before it are already counted. */
#include "graphs/formats/bulk.h"

#include <endian.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "graphs/edges.h"

/* One chunk of text, and its place in the edge arrays. */
typedef struct {
    Slice text;
    size_t line; /* the one before its first */
    size_t slot; /* of its first edge */
    BulkTally tally;
} BulkPart;

/* Rows are parsed eight digits at a time. The NUL after the text ends every loop. */
#define INLINE static inline __attribute__((always_inline))
#define EACH_BYTE(byte) (0x0101010101010101u * (byte))

typedef struct {
    const char *at, *end; /* of the whole text */
    char separator;
} Cursor;

/* Takes a run of digits, and returns how many they were. `value` holds them if they fit. */
INLINE size_t take_digits(Cursor *cursor, uint64_t *value) {
    const char *start = cursor->at;
    *value = 0;
    if (cursor->end - start >= 8) {
        uint64_t bytes;
        memcpy(&bytes, start, 8);
        bytes = le64toh(bytes) ^ EACH_BYTE('0');
        uint64_t others = ((bytes + EACH_BYTE(0x80 - 10)) | bytes) & EACH_BYTE(0x80);
        size_t count = others ? (size_t)__builtin_ctzll(others) / 8 : 8;
        if (!count)
            return 0;
        /* Each product joins neighbours: into pairs, fours and then all eight. */
        bytes = (bytes << (64 - 8 * count)) * (10 << 8 | 1) >> 8 & 0x00ff00ff00ff00ffu;
        bytes = bytes * (100 << 16 | 1) >> 16 & 0x0000ffff0000ffffu;
        *value = bytes * (10000ull << 32 | 1) >> 32;
        cursor->at += count;
        if (others)
            return count;
    }
    for (; scan_is_digit(*cursor->at); cursor->at++)
        *value = *value * 10 + (uint64_t)(*cursor->at - '0');
    return (size_t)(cursor->at - start);
}

/* As names, 7 and 007 are different vertices, so only the shortest spelling will do. */
INLINE bool take_id(Cursor *cursor, uint32_t *id) {
    bool zero = *cursor->at == '0';
    uint64_t value;
    size_t count = take_digits(cursor, &value);
    *id = (uint32_t)value;
    return count - 1 < (zero ? 1u : 10u) && value <= UINT32_MAX;
}

INLINE void skip_blanks(Cursor *cursor) {
    while (scan_is_blank(*cursor->at))
        cursor->at++;
}

INLINE bool take_separator(Cursor *cursor) {
    if (*cursor->at != cursor->separator && (*cursor->at != '\t' || cursor->separator != ' '))
        return false;
    do
        cursor->at++;
    while (*cursor->at == ' ' || (*cursor->at == '\t' && cursor->separator != '\t'));
    return true;
}

/* Leaves the cursor where it was if more follows on the line. */
INLINE bool take_line_end(Cursor *cursor) {
    Cursor ahead = *cursor;
    if (*ahead.at != '\n') {
        skip_blanks(&ahead);
        ahead.at += *ahead.at == '\r';
        if (*ahead.at != '\n' && *ahead.at)
            return false;
    }
    cursor->at = ahead.at + (*ahead.at == '\n');
    return true;
}

/* Such as 1e-3, or more digits than a word holds. Returns its end, or NULL. */
static const char *read_any_weight(const char *at, Decimal *weight) {
    Slice word = {at, at + strcspn(at, " \t\r\n,")};
    if (!decimal_parse(word, weight) || weight->exponent > 0)
        return NULL;
    *weight = decimal_shorten(*weight);
    return word.end;
}

INLINE bool take_weight(Cursor *cursor, Decimal *weight) {
    const char *start = cursor->at;
    bool negative = *start == '-';
    uint64_t digits, fraction = 0;
    cursor->at += negative;
    size_t count = take_digits(cursor, &digits), places = 0;
    if (*cursor->at == '.') {
        cursor->at++;
        places = take_digits(cursor, &fraction);
    }
    if (!count || count + places > DECIMAL_MAX_DIGITS || *cursor->at > ' ') {
        Decimal other;
        cursor->at = read_any_weight(start, &other);
        *weight = other;
        return cursor->at;
    }
    digits = digits * (uint64_t)decimal_powers[places] + fraction;
    for (; places && digits % 10 == 0; places--)
        digits /= 10;
    *weight = (Decimal){negative ? -(int64_t)digits : (int64_t)digits, -(int)places, false};
    if (places && count + places > DECIMAL_DOUBLE_DIGITS)
        *weight = decimal_shorten(*weight);
    return true;
}

INLINE bool take_mark(Cursor *cursor, char mark) {
    return !mark || (*cursor->at++ == mark && take_separator(cursor));
}

/* Returns where the next line starts, or NULL if this one is neither blank nor a comment. */
static const char *skip_line(Slice rest, const char *comments) {
    Scanner scanner = {.rest = rest};
    Slice line = {0};
    scan_line(&scanner, &line);
    bool idle = !slice_length(line) || scan_is_comment(line, comments);
    return idle && scanner.rest.start[-1] != '\r' ? scanner.rest.start : NULL;
}

INLINE void tally_ids(BulkTally *tally, const BulkLayout *layout, uint32_t from, uint32_t to,
                      size_t line) {
    uint32_t larger = from > to ? from : to;
    tally->largest = larger > tally->largest ? larger : tally->largest;
    if (__builtin_expect(!from || !to, false))
        tally->zero_line = line;
    for (int i = 0; i < 2; i++)
        if (__builtin_expect(from == layout->sought[i] || to == layout->sought[i], false))
            tally->sought_lines[i] = line;
}

/* False unless every line is blank, a comment, or a row that the careful reader would take in just
 * this way and without remark. */
static __attribute__((noinline)) bool read_part(const Parser *parser, const Bulk *bulk,
                                                BulkPart *part) {
    const BulkLayout layout = bulk->layout;
    const bool unit = parser->options->weights_unused;
    const char *end = part->text.end;
    uint32_t *froms = bulk->edges.from, *tos = bulk->edges.to;
    int64_t *weights = bulk->edges.weight;
    Cursor cursor = {part->text.start, parser->scanner.rest.end, layout.separator};
    BulkTally tally = {0};
    size_t slot = part->slot;
    for (size_t line = part->line + 1; cursor.at < end; line++) {
        const char *start = cursor.at;
        uint32_t from, to;
        Decimal weight = UNIT_WEIGHT;
        skip_blanks(&cursor);
        if (!take_mark(&cursor, layout.mark) || !take_id(&cursor, &from)) {
            if (!(cursor.at = skip_line((Slice){start, end}, layout.comments)))
                return false;
            continue;
        }
        if (!take_separator(&cursor) || !take_id(&cursor, &to))
            return false;
        if (take_line_end(&cursor)) {
            if (!tally.bare_line && from != to)
                tally.bare_line = line;
        } else if (take_separator(&cursor) && take_weight(&cursor, &weight) &&
                   take_line_end(&cursor)) {
            tally.weighted_rows++;
            if (!tally.negative_line && weight.digits < 0 && from != to)
                tally.negative_line = line;
        } else {
            return false;
        }
        tally_ids(&tally, &layout, from, to, line);
        if (!unit && (weight.exponent || weight.inexact)) {
            bulk->exponents[slot] = decimal_pack(weight);
            tally.fractions = true;
            tally.inexact |= weight.inexact;
        }
        froms[slot] = from;
        tos[slot] = to;
        weights[slot++] = unit ? 1 : weight.digits;
    }
    tally.rows = slot - part->slot;
    part->tally = tally;
    return true;
}

void bulk_free(Bulk *bulk) {
    graph_free(&bulk->edges);
    free(bulk->exponents);
    *bulk = (Bulk){0};
}

static bool give_up(Bulk *bulk) {
    bulk_free(bulk);
    return false;
}

static size_t either(size_t line, size_t otherwise) {
    return line ? line : otherwise;
}

static BulkTally join(BulkTally earlier, BulkTally later) {
    return (BulkTally){earlier.rows + later.rows,
                       earlier.weighted_rows + later.weighted_rows,
                       earlier.largest > later.largest ? earlier.largest : later.largest,
                       either(later.zero_line, earlier.zero_line),
                       {either(later.sought_lines[0], earlier.sought_lines[0]),
                        either(later.sought_lines[1], earlier.sought_lines[1])},
                       either(earlier.negative_line, later.negative_line),
                       either(earlier.bare_line, later.bare_line),
                       earlier.fractions || later.fractions,
                       earlier.inexact || later.inexact};
}

static void move_rows(Bulk *bulk, size_t to, size_t from, size_t count, bool fractions) {
    edges_move(&bulk->edges, to, from, count);
    if (fractions && to != from)
        memmove(bulk->exponents + to, bulk->exponents + from, count * sizeof *bulk->exponents);
}

/* Gives each chunk past the scanner a slot for each of its lines. Returns the slots in all. */
static size_t plan_parts(const Chunks *chunks, Scanner scanner, BulkPart *parts) {
    size_t lines = 0;
    for (size_t i = 0; i < chunks->count; i++) {
        Chunk chunk = chunks->chunks[i];
        if (chunk.text.end <= scanner.rest.start)
            continue;
        if (chunk.text.start < scanner.rest.start)
            chunk = chunk_of((Slice){scanner.rest.start, chunk.text.end});
        parts[i] = (BulkPart){.text = chunk.text, .line = scanner.line + lines, .slot = lines};
        lines += chunk.lines;
    }
    return lines + 1;
}

static bool read_parts(const Parser *parser, Bulk *bulk, BulkPart *parts, size_t slots) {
    const Chunks *chunks = &parser->chunks;
    const RowSink *sink = parser->options->sink;
    atomic_bool plain = true;
    if (sink)
        sink->expect(sink->context, chunks->count, slots, !parser->options->weights_unused);
#pragma omp parallel for schedule(dynamic) if (chunks->large)
    for (size_t i = 0; i < chunks->count; i++) {
        if (!plain)
            continue;
        if (!read_part(parser, bulk, &parts[i]))
            plain = false;
        else if (sink)
            sink->take(sink->context, &bulk->edges, i, parts[i].slot, parts[i].tally.rows);
        chunks_pass(chunks, parser->options->host, i, CHUNKS_SHARE, 1);
    }
    return plain;
}

/* Blank lines and comments have left slots empty. */
static void gather_parts(Bulk *bulk, const BulkPart *parts, size_t count) {
    for (size_t i = 0; i < count; i++)
        bulk->tally = join(bulk->tally, parts[i].tally);
    for (size_t i = 0, rows = 0; i < count; rows += parts[i++].tally.rows)
        move_rows(bulk, rows, parts[i].slot, parts[i].tally.rows, bulk->tally.fractions);
}

bool bulk_read(const Parser *parser, Scanner scanner, const BulkLayout *layout, Bulk *bulk) {
    *bulk = (Bulk){.start = scanner.rest.start, .layout = *layout};
    BulkPart *parts = parser->options->careful ? NULL : calloc(parser->chunks.count, sizeof *parts);
    if (!parts)
        return give_up(bulk);
    size_t capacity = plan_parts(&parser->chunks, scanner, parts) + 1; /* one to prepend */
    bool done = capacity <= GRAPH_MAX_EDGES && edges_resize(&bulk->edges, capacity) &&
                (bulk->exponents = calloc(capacity, sizeof *bulk->exponents)) &&
                read_parts(parser, bulk, parts, capacity);
    if (done)
        gather_parts(bulk, parts, parser->chunks.count);
    free(parts);
    return done || give_up(bulk);
}

bool bulk_prepend(const Parser *parser, Bulk *bulk) {
    BulkPart part = {.text = {parser->scanner.rest.start, bulk->start},
                     .line = parser->scanner.line};
    move_rows(bulk, 1, 0, bulk->tally.rows, bulk->tally.fractions);
    bulk->exponents[0] = 0;
    if (!read_part(parser, bulk, &part) || part.tally.rows != 1)
        return give_up(bulk);
    bulk->start = part.text.start;
    bulk->prepended = true;
    bulk->tally = join(part.tally, bulk->tally);
    return true;
}

static bool number_from_zero(Bulk *bulk, const Graph *declared) {
    if ((declared->first_id && bulk->tally.zero_line) ||
        bulk->tally.largest >= declared->vertex_count + declared->first_id)
        return false;
    size_t count = declared->first_id ? bulk->tally.rows : 0;
    uint32_t *from = bulk->edges.from, *to = bulk->edges.to;
#pragma omp parallel for simd if (parallel : count >= MANY_EDGES)
    for (size_t edge = 0; edge < count; edge++) {
        from[edge]--;
        to[edge]--;
    }
    bulk->edges.vertex_count = declared->vertex_count;
    bulk->edges.first_id = declared->first_id;
    return true;
}

bool bulk_deliver(Parser *parser, Bulk *bulk, bool numbered) {
    Builder *builder = &parser->builder;
    BulkTally tally = bulk->tally;
    bulk->edges.edge_count = tally.rows;
    if (!tally.rows || !(numbered ? number_from_zero(bulk, &builder->graph)
                                  : names_from_ids(&bulk->edges, tally.largest)))
        return give_up(bulk);
    bulk->edges.directed = builder->graph.directed;
    bulk->edges.weighted = tally.weighted_rows;
    /* Names that leave out no number are ranked by a shift too. */
    uint32_t shift = numbered ? bulk->edges.first_id : !tally.zero_line;
    builder->kept = (RowsKept){numbered || bulk->edges.vertex_count - 1 == tally.largest - shift,
                               !tally.fractions, shift, bulk->prepended};
    builder->graph = bulk->edges;
    builder->capacity = tally.rows;
    builder->inexact = tally.inexact;
    if (tally.fractions)
        builder->exponents = bulk->exponents;
    else
        free(bulk->exponents);
    *bulk = (Bulk){.tally = tally};
    return true;
}

bool bulk_read_numbered(Parser *parser, const BulkLayout *layout, int min, int max,
                        uint64_t *rows) {
    Bulk bulk;
    if (!bulk_read(parser, parser->scanner, layout, &bulk))
        return false;
    if ((min > 2 && bulk.tally.weighted_rows < bulk.tally.rows) ||
        (max < 3 && bulk.tally.weighted_rows))
        return give_up(&bulk);
    bool done = bulk_deliver(parser, &bulk, true);
    *rows = bulk.tally.rows; /* 0 if it was given up */
    return done;
}
