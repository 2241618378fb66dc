/* Demangles a name, and takes the result apart at its brackets. */
#include "engine/record/types.h"

#include <stdlib.h>
#include <string.h>

enum { LONGEST_NAME = 32 };

/* The C++ ABI's, from libstdc++. */
char *__cxa_demangle(const char *symbol, char *buffer, size_t *length, int *status);

/* 1 for a character that opens a bracket, and -1 for one that closes it. */
static int nesting(char c) {
    return (c == '(' || c == '<' || c == '[' || c == '{') -
           (c == ')' || c == '>' || c == ']' || c == '}');
}

/* The bracket that is closed just before `end`, or `start`. */
static const char *opening(const char *start, const char *end) {
    for (int depth = 0; end > start;)
        if ((depth += nesting(*--end)) == 0)
            break;
    return end;
}

/* Just past the last `separator` that is outside all brackets, or `start`. */
static const char *after_last(const char *start, const char *end, const char *separator) {
    const char *found = start;
    size_t length = strlen(separator);
    for (int depth = 0; start + length < end; depth += nesting(*start++))
        if (!depth && *start == *separator && !strncmp(start, separator, length))
            found = start + length;
    return found;
}

/* Template arguments go first, and then namespaces. */
static const char *shorten(const Signature *signature) {
    const char *bare = signature->bare;
    if (strlen(signature->full) <= LONGEST_NAME)
        return signature->full;
    return strlen(bare) <= LONGEST_NAME ? bare : after_last(bare, bare + strlen(bare), "::");
}

static bool split_types(Signature *signature, const char *start, const char *end) {
    if (!(signature->types = calloc((size_t)(end - start) / 2 + 1, sizeof *signature->types)))
        return false;
    int depth = 0;
    for (const char *at = start; start < end; depth += nesting(*at++)) {
        if (at < end && (depth || *at != ','))
            continue;
        if (!(signature->types[signature->type_count++] = strndup(start, (size_t)(at - start))))
            return false;
        start = at < end ? at + 2 : end;
    }
    return true;
}

bool signature_read(const char *symbol, Signature *signature) {
    char *text = strncmp(symbol, "_Z", 2) == 0 ? __cxa_demangle(symbol, NULL, NULL, NULL) : NULL;
    *signature = (Signature){.text = text ? text : strdup("")};
    const char *start = text ? text : symbol, *end = start + strlen(start);
    if (text && end > start && end[-1] == ')') {
        const char *parameters = opening(start, end);
        if (!split_types(signature, parameters + 1, end - 1))
            return false;
        end = parameters;
        start = after_last(start, end, " "); /* a template has its return type there */
    }
    const char *bare_end = text && end > start && end[-1] == '>' ? opening(start, end) : end;
    signature->full = strndup(start, (size_t)(end - start));
    signature->bare = strndup(start, (size_t)(bare_end - start));
    if (!signature->text || !signature->full || !signature->bare)
        return false;
    signature->name = shorten(signature);
    return true;
}

void signature_free(Signature *signature) {
    for (size_t i = 0; i < signature->type_count; i++)
        free(signature->types[i]);
    free(signature->types);
    free(signature->text);
    free(signature->full);
    free(signature->bare);
    *signature = (Signature){0};
}

/* Plain char is not here: a char* says that the type is not known. */
static const struct {
    const char *name;
    ElementType type;
} scalars[] = {
    {"signed char", ELEMENT_I8},
    {"unsigned char", ELEMENT_U8},
    {"uchar", ELEMENT_U8},
    {"bool", ELEMENT_U8},
    {"short", ELEMENT_I16},
    {"unsigned short", ELEMENT_U16},
    {"ushort", ELEMENT_U16},
    {"int", ELEMENT_I32},
    {"unsigned int", ELEMENT_U32},
    {"uint", ELEMENT_U32},
    {"long", ELEMENT_I64},
    {"long long", ELEMENT_I64},
    {"longlong", ELEMENT_I64},
    {"unsigned long", ELEMENT_U64},
    {"unsigned long long", ELEMENT_U64},
    {"ulong", ELEMENT_U64},
    {"ulonglong", ELEMENT_U64},
    {"float", ELEMENT_F32},
    {"double", ELEMENT_F64},
    {"__half", ELEMENT_F16},
    {"c10::Half", ELEMENT_F16},
    {"__nv_bfloat16", ELEMENT_BF16},
    {"c10::BFloat16", ELEMENT_BF16},
};

/* With `vectors`, float4 is float. */
static ElementType find_scalar(const char *type, size_t length, bool vectors) {
    for (size_t i = 0; i < sizeof scalars / sizeof *scalars; i++) {
        size_t own = strlen(scalars[i].name);
        if (!strncmp(type, scalars[i].name, own) &&
            (length == own || (vectors && length == own + 1 && strchr("1234", type[own]))))
            return scalars[i].type;
    }
    return ELEMENT_TYPE_COUNT;
}

ElementType signature_scalar(const char *type) {
    return find_scalar(type, strlen(type), false);
}

ElementType signature_pointee(const char *type) {
    const char *wrapped = strstr(type, "_ptr<"), *start = wrapped ? wrapped + 5 : type;
    size_t length = strcspn(start, wrapped ? ">" : "*");
    if (!start[length] || start[length + 1] == '*')
        return ELEMENT_TYPE_COUNT;
    for (const char *const *word = (const char *[]){" volatile", " const", NULL}; *word; word++)
        if (length > strlen(*word) && !memcmp(start + length - strlen(*word), *word, strlen(*word)))
            length -= strlen(*word);
    return find_scalar(start, length, true);
}
