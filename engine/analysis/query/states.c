/* Contents are compared as they are, and with a summary by their own summary. */
#include "engine/analysis/query/states.h"

#include <string.h>
#include <sys/param.h>

#include "engine/record/summary.h"
#include "engine/trace/database.h"

/* A comparison does this for every live buffer at every step, mostly in order. So it looks first
 * where it last looked in that list. */
static const Buffer *find_id(const Buffer *buffers, size_t count, int64_t id) {
    static _Thread_local size_t places[256];
    size_t *last = &places[(uintptr_t)buffers * 0x9e3779b97f4a7c15 >> 56], place = 0;
    if (*last < count && buffers[*last].id == id)
        return &buffers[*last];
    if (*last + 1 < count && buffers[*last + 1].id == id)
        return &buffers[++*last];
    if (!count)
        return NULL;
    for (; count > 1; count -= count / 2)
        place += (buffers[place + count / 2].id <= id) * (count / 2);
    *last = place;
    return buffers[place].id == id ? &buffers[place] : NULL;
}

const Buffer *frame_buffer_by_id(const Frame *frame, int64_t id) {
    const Buffer *stored = frame ? find_id(frame->buffers, frame->buffer_count, id) : NULL;
    return stored || !frame ? stored : find_id(frame->unstored, frame->unstored_count, id);
}

const Buffer *frame_buffer_by_name(const Frame *frame, const char *name) {
    const Buffer *stored = frame_buffer(frame, name);
    return stored ? stored : frame_unstored(frame, name);
}

bool state_is_known(const Buffer *buffer) {
    return buffer && (buffer->data || buffer->summary);
}

Summary state_summary(const Buffer *buffer) {
    Summary summary = buffer->data ? summary_of(buffer->type, buffer->data, buffer_bytes(buffer))
                                   : *buffer->summary;
    if (summary.type != buffer->type)
        summary.type = ELEMENT_TYPE_COUNT;
    return summary;
}

static uint64_t digest_of(const Buffer *buffer) {
    return buffer->data ? state_summary(buffer).digest : buffer->summary->digest;
}

bool state_same_bytes(const Buffer *one, const Buffer *other) {
    if (one && other && one->summary && one->summary == other->summary) /* frames share it */
        return true;
    if (!state_is_known(one) || !state_is_known(other) || buffer_bytes(one) != buffer_bytes(other))
        return false;
    if (one->data && other->data)
        return one->data == other->data || !memcmp(one->data, other->data, buffer_bytes(one));
    return digest_of(one) == digest_of(other);
}

bool state_changed(const Buffer *before, const Buffer *after) {
    return state_is_known(after) && !state_same_bytes(before, after);
}

double state_marker_value(ElementType type) {
    Buffer marker = buffer_of("", type, 1, 1, &(uint64_t){MARKER_WORD * 0x100000001u});
    return buffer_value(&marker, 0);
}

bool state_is_fresh(const Buffer *buffer) {
    const uint8_t *bytes = buffer->data;
    size_t size = buffer_bytes(buffer);
    if (!size || !buffer->marked)
        return !size;
    if (bytes)
        return *bytes == MARKER_BYTE && !memcmp(bytes, bytes + 1, size - 1);
    const Summary *summary = buffer->summary;
    return summary_has_figures(summary) && summary->least == state_marker_value(buffer->type) &&
           summary->greatest == summary->least &&
           !(summary->nans + summary->plus_infinities + summary->minus_infinities);
}

int64_t state_last_change(const TraceReader *reader, int64_t id, int64_t step) {
    Summary summary;
    for (; step > 0 && reader_summary(reader, step, id, &summary); step = summary.number - 1)
        if (summary.change != SUMMARY_SAME)
            return MAX(summary.number, 0);
    database_number(
        database_query(reader->database,
                       "SELECT step - ?3 FROM pages WHERE buffer = ?1 AND step <= ?2 + ?3"
                       " ORDER BY step DESC LIMIT 1",
                       "iii", id, step, reader->base),
        &step);
    return MAX(step, 0);
}
