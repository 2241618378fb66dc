/* A word that falls inside a buffer is a pointer. The signature, or a guess, tells the rest. */
#include "engine/record/arguments.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "engine/trace/guess.h"

enum { TEXT_BYTES = 256, LONGEST_TYPE = 200, MAX_POINTERS = 6 };

bool begun_read(Begun *begun, const char *message, size_t size) {
    const char *end = message + size, *symbol = message + sizeof begun->begin;
    if (size <= sizeof begun->begin)
        return false;
    memcpy(&begun->begin, message, sizeof begun->begin);
    *begun->file = '\0';
    cause_clear(&begun->cause);
    size_t length = strnlen(symbol, (size_t)(end - symbol)), count = begun->begin.argument_count;
    size_t before_bytes = sizeof begun->begin + length + 1 + count * sizeof *begun->sizes,
           total = 0;
    if (length > RECORD_MAX_SYMBOL || count > RECORD_MAX_ARGUMENTS || before_bytes > size ||
        size - before_bytes > sizeof begun->bytes)
        return false;
    memcpy(begun->sizes, symbol + length + 1, count * sizeof *begun->sizes);
    memcpy(begun->bytes, message + before_bytes, size - before_bytes);
    for (size_t i = 0; i < count; i++)
        total += begun->sizes[i];
    if (total != size - before_bytes)
        return false;
    if (begun->signature.name && !strcmp(begun->symbol, symbol))
        return true;
    memcpy(begun->symbol, symbol, length + 1);
    signature_free(&begun->signature);
    return signature_read(symbol, &begun->signature);
}

/* Of a struct with several types in it, there is no telling which pointer has which. */
static ElementType pointee_of(const char *type) {
    return strchr(type, ',') ? ELEMENT_TYPE_COUNT : signature_pointee(type);
}

ElementType begun_pointee(const Begun *begun, size_t position) {
    const Signature *signature = &begun->signature;
    return signature->type_count == begun->begin.argument_count && position < signature->type_count
               ? pointee_of(signature->types[position])
               : ELEMENT_TYPE_COUNT;
}

static uint64_t word_at(const char *bytes, size_t size) {
    uint64_t word = 0;
    memcpy(&word, bytes, size < sizeof word ? size : sizeof word);
    return word;
}

uint64_t begun_pointer(const Begun *begun, uint32_t position) {
    const char *bytes = begun->bytes;
    if (position >= begun->begin.argument_count)
        return 0;
    for (uint32_t i = 0; i < position; i++)
        bytes += begun->sizes[i];
    return word_at(bytes, begun->sizes[position]);
}

/* "{48 bytes: alloc1, alloc2+4096}" */
static void describe_struct(char *text, const char *bytes, size_t size, Buffers *buffers,
                            int process, ElementType pointee) {
    int length = snprintf(text, TEXT_BYTES, "{%zu byte%s", size, size == 1 ? "" : "s"), found = 0;
    for (size_t at = 0; at + 8 <= size && found <= MAX_POINTERS; at += 8) {
        uint64_t word = word_at(bytes + at, 8);
        LiveBuffer *buffer = buffers_at(buffers, process, word);
        if (!buffer)
            continue;
        buffers_guess(buffers, buffer, pointee, TYPE_FROM_SIGNATURE);
        uint64_t offset = word - buffer->about.address;
        length += snprintf(text + length, TEXT_BYTES - (size_t)length,
                           found == MAX_POINTERS ? "%s..."
                           : offset              ? "%s%.20s+%" PRIu64
                                                 : "%s%.20s",
                           found ? ", " : ": ", buffer->about.name, offset);
        found++;
    }
    snprintf(text + length, TEXT_BYTES - (size_t)length, "}");
}

static void describe_value(char *text, const char *type, uint64_t word, size_t size) {
    ElementType scalar = signature_scalar(type);
    if (scalar == ELEMENT_TYPE_COUNT || element_size(scalar) != size)
        scalar = guess_scalar(&word, size);
    Buffer value = buffer_of("", scalar, 1, 1, &word);
    if (*type && type[strlen(type) - 1] == '*')
        snprintf(text, TEXT_BYTES, word ? "0x%" PRIx64 : "null", word);
    else
        snprintf(text, TEXT_BYTES, "%s", buffer_text(&value, 0).text);
}

/* An empty class takes one byte, which holds anything. */
static bool is_class(const char *type, size_t size) {
    if (!*type || type[strlen(type) - 1] == '*')
        return false;
    return strpbrk(type, "<{") ||
           (size == 1 && signature_scalar(type) == ELEMENT_TYPE_COUNT && strcmp(type, "char") != 0);
}

static void store_one(Buffers *buffers, int process, int position, Argument argument,
                      const char *bytes, size_t size) {
    char text[TEXT_BYTES], type[LONGEST_TYPE + 4];
    uint64_t word = word_at(bytes, size);
    LiveBuffer *buffer = size == 8 ? buffers_at(buffers, process, word) : NULL;
    ElementType pointee = pointee_of(argument.type);
    if (buffer) {
        buffers_guess(buffers, buffer, pointee, TYPE_FROM_SIGNATURE);
        argument.buffer = buffer->id;
    } else if (is_class(argument.type, size) || guess_scalar(bytes, size) == ELEMENT_TYPE_COUNT) {
        describe_struct(text, bytes, size, buffers, process, pointee);
    } else if (*argument.name && !strcmp(argument.type, "void*")) {
        snprintf(text, sizeof text, "host");
    } else {
        describe_value(text, argument.type, word, size);
    }
    snprintf(type, sizeof type, "%.*s%s", LONGEST_TYPE, argument.type,
             strlen(argument.type) > LONGEST_TYPE ? "..." : "");
    argument.text = text;
    argument.type = type;
    writer_argument(buffers->writer, position, &argument,
                    buffer ? (int64_t)(word - buffer->about.address) : 0);
}

void arguments_store(const Begun *begun, Buffers *buffers, int process) {
    static const Argument of_copy[] = {{.name = "to", .type = "void*"},
                                       {.name = "from", .type = "void*"},
                                       {.name = "bytes", .type = "unsigned long"}};
    const Signature *signature = &begun->signature;
    const char *bytes = begun->bytes;
    uint32_t count = begun->begin.argument_count;
    for (uint32_t i = 0; i < count; bytes += begun->sizes[i++]) {
        Snippet name = cause_parameter(&begun->cause, i);
        Argument argument = {.name = name.text,
                             .type = signature->type_count == count ? signature->types[i] : ""};
        if (begun->begin.kind == CALL_MEMSET && i == 1)
            argument = (Argument){.name = "value", .type = "unsigned long"};
        else if (begun->begin.kind >= CALL_COPY && i < 3)
            argument = of_copy[i];
        store_one(buffers, process, (int)i, argument, bytes, begun->sizes[i]);
    }
    operands_store(&begun->cause, buffers, process);
}
