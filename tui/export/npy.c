/* Version 1.0 of the format: ten bytes, then a description padded so that data starts at 128. */
#include "tui/export/npy.h"

void npy_write_header(FILE *stream, ElementType type, const size_t *rows, size_t columns) {
    enum { DESCRIPTION_SIZE = 118 };
    static const char start[] = {'\x93', 'N', 'U', 'M', 'P', 'Y', 1, 0, DESCRIPTION_SIZE, 0};
    size_t size = element_size(type);
    fwrite(start, 1, sizeof start, stream);
    int used = fprintf(stream, "{'descr': '%c%c%zu', 'fortran_order': False, 'shape': ",
                       size == 1 ? '|' : '<', *element_name(type), size);
    used += rows ? fprintf(stream, "(%zu, %zu), }", *rows, columns)
                 : fprintf(stream, "(%zu,), }", columns);
    fprintf(stream, "%*s", DESCRIPTION_SIZE - used, "\n");
}

void npy_write(FILE *stream, const Buffer *buffer) {
    bool widen = buffer->type == ELEMENT_BF16;
    npy_write_header(stream, widen ? ELEMENT_F32 : buffer->type,
                     buffer->rows == 1 ? NULL : &buffer->rows, buffer->columns);
    if (!widen)
        fwrite(buffer->data, 1, buffer_bytes(buffer), stream);
    for (size_t i = 0; widen && i < buffer_count(buffer); i++) {
        uint32_t bits = (uint32_t)((const uint16_t *)buffer->data)[i] << 16;
        fwrite_unlocked(&bits, sizeof bits, 1, stream);
    }
}
