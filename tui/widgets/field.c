/* Editing a line of UTF-8. */
#include "tui/widgets/field.h"

#include <string.h>
#include <sys/param.h>

#include "tui/canvas/text.h"

static char *caret_of(const Field *field) {
    return field->text + strlen(field->text) - field->after;
}

void field_draw(const Field *field, Canvas line, const char *placeholder) {
    canvas_put(canvas_cut_left(&line, 2), 0, 0, U'›', style_bold(COLOR_ACCENT));
    int column = text_width(line, field->text) - text_width(line, caret_of(field));
    int shift = MAX(0, column - line.width + 2);
    text_draw(line, -shift, 0, style_plain(COLOR_BRIGHT), field->text);
    if (!*field->text)
        text_fit(line, 2, 0, line.width - 2, ALIGN_LEFT, style_plain(COLOR_MUTED), placeholder);
    Cell *caret = canvas_cell(line, column - shift, 0);
    if (caret)
        caret->style = style_marked(COLOR_CURSOR);
}

static void insert(Field *field, uint32_t character) {
    char bytes[8] = "", *caret = caret_of(field);
    text_append(bytes, sizeof bytes, character < ' ' ? ' ' : character);
    size_t length = strlen(bytes);
    if (strlen(field->text) + length >= field->size)
        return;
    memmove(caret + length, caret, field->after + 1);
    for (size_t i = 0; i < length; i++)
        caret[i] = bytes[i];
}

/* The bytes of the character on one side of the caret. */
static size_t length_before(const Field *field) {
    const char *caret = caret_of(field), *start = caret;
    for (const char *next = field->text; next < caret; text_next(&next))
        start = next;
    return (size_t)(caret - start);
}

static size_t length_after(const Field *field) {
    const char *caret = caret_of(field), *end = caret;
    if (*end)
        text_next(&end);
    return (size_t)(end - caret);
}

static void erase_before(Field *field, size_t length) {
    char *caret = caret_of(field);
    memmove(caret - length, caret, field->after + 1);
}

static void press(Field *field, int key) {
    size_t next = length_after(field);
    if (key == PRESS_LEFT)
        field->after += length_before(field);
    else if (key == PRESS_HOME || key == PRESS_CONTROL('a'))
        field->after = strlen(field->text);
    else if (key == PRESS_END || key == PRESS_CONTROL('e'))
        field->after = 0;
    else if (key == PRESS_BACKSPACE)
        erase_before(field, length_before(field));
    else if (key == PRESS_CONTROL('u'))
        erase_before(field, strlen(field->text) - field->after);
    else if (key == PRESS_RIGHT || key == PRESS_DELETE)
        field->after -= next;
    else if (key >= ' ' && key < PRESS_LEFT)
        insert(field, (uint32_t)key);
    if (key == PRESS_DELETE)
        erase_before(field, next);
}

bool field_handle(Field *field, const Event *event) {
    size_t length = strlen(field->text);
    if (event->kind == EVENT_KEY)
        press(field, event->key);
    if (event->kind == EVENT_PASTE)
        for (const char *text = event->text; *text && strcmp(text, "\n") != 0;)
            insert(field, text_next(&text));
    return strlen(field->text) != length;
}
