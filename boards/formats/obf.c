/* Reads a board that is written on one line. */
#include "boards/formats/obf.h"

#include <string.h>

#include "boards/formats/cells.h"
#include "boards/notation.h"

static const char separators[] = ",/|\"";

/* The place of the wrong character in a long word that is otherwise squares, or -1. */
static long typo_in(Span word) {
    long first = -1;
    size_t wrong = 0, discs = 0;
    for (size_t i = 0; i < word.size; i++) {
        int color = cells_color(word.data[i]);
        discs += color == BLACK || color == WHITE;
        if (color < 0 && !wrong++)
            first = (long)i;
    }
    return word.size >= 16 && discs >= 2 && wrong <= word.size / 2 ? first : -1;
}

/* The reader's size if it fits; failing that the width of the first word, or a square. */
static bool find_size(const Reader *reader, bool sized, size_t area, size_t first_word, int *width,
                      int *height) {
    bool in_rows = first_word >= BOARD_MIN_SIDE && first_word <= BOARD_MAX_SIDE && !sized;
    *width = in_rows ? (int)first_word : reader->width;
    *height = in_rows ? (int)(area / first_word) : reader->height;
    if ((size_t)*width * *height == area || sized)
        return (size_t)*width * *height == area && position_size_valid(*width, *height);
    for (*width = BOARD_MIN_SIDE; *width <= BOARD_MAX_SIDE; *width += 2)
        if ((size_t)*width * *width == area) {
            *height = *width;
            return true;
        }
    return false;
}

static void set_start(Reader *reader, const Cells *cells, size_t first_word, Color mover,
                      bool sized) {
    size_t area = cells->count;
    if (mover == NOBODY && area % 2 && area <= sizeof cells->colors)
        mover = cells->colors[--area];
    int width, height;
    if (!find_size(reader, sized, area, first_word, &width, &height))
        reader_reject(reader, "the board has %zu squares, where %dx%d has %d%s", area,
                      reader->width, reader->height, reader->width * reader->height,
                      sized ? "" : " (for another size, start the line with it, as in 4x6)");
    else if (mover == NOBODY)
        reader_reject(reader, "the board does not say whose turn it is: add X or O after it");
    else
        cells_set_start(cells, width, height, mover, reader);
}

static bool is_ruler(const Cells *cells) {
    size_t kept = cells->count < sizeof cells->colors ? cells->count : sizeof cells->colors;
    return !memcmp(cells->colors, cells->colors + 1, kept - 1);
}

/* The words of squares that a line starts with, after any number. */
typedef struct {
    Cells cells;
    Span first, last;
    Span next, rest; /* the word after them, and what follows up to a semicolon */
    Span scores;     /* from the semicolon on */
} Scan;

static bool scan_board(Span line, Scan *scan) {
    const char *semicolon = memchr(line.data, ';', line.size);
    scan->rest = span_take(&line, semicolon ? (size_t)(semicolon - line.data) : line.size);
    scan->scores = line;
    scan->next = span_take_word(&scan->rest, separators);
    Span number = scan->next;
    if (number.size < 8 && span_is_number(span_take_word(&number, ".:)")))
        scan->next = span_take_word(&scan->rest, separators);
    scan->first = scan->last = scan->next;
    scan->cells.count = 0;
    while (scan->next.size && cells_add(&scan->cells, scan->next)) {
        scan->last = scan->next;
        scan->next = span_take_word(&scan->rest, separators);
    }
    return typo_in(scan->next) >= 0 ||
           (scan->cells.count > BOARD_MAX_SIDE && !(is_ruler(&scan->cells) && scan->last.size > 1));
}

bool obf_is_board(Span line) {
    Scan scan;
    return scan_board(line, &scan);
}

/* The side to move where it is a word of its own: after the squares, or after the semicolon. */
static Color take_mover(Scan *scan) {
    Color mover = notation_parse_color(scan->next.data, scan->next.size);
    if (mover != NOBODY) {
        scan->next = span_take_word(&scan->rest, separators);
        return mover;
    }
    if (scan->last.size == 1 && scan->first.size > 1) {
        scan->cells.count--;
        return (Color)cells_color(scan->last.data[0]);
    }
    Span side = span_take_word(&scan->scores, ";\"");
    return scan->cells.count % 2 ? NOBODY : notation_parse_color(side.data, side.size);
}

static StatedAnswer read_scores(Span scores) {
    StatedAnswer answer = {0};
    Squares listed = 0;
    while (scores.size) {
        Span value = span_take_until(&scores, ";"), name = span_trim(span_take_until(&value, ":"));
        int move;
        double score;
        if (!notation_scan_move(name.data, name.size, &move) || !span_number(value, &score))
            continue;
        Squares square = move == MOVE_PASS ? 0 : squares_of(move);
        if (!answer.known || score > answer.score)
            answer = (StatedAnswer){listed, (int)score, true};
        else if (score < answer.score)
            answer.worse |= square;
        listed |= square;
    }
    return answer;
}

bool obf_read_line(Reader *reader, Span *line, bool sized) {
    Scan scan;
    if (!scan_board(*line, &scan))
        return false;
    reader_begin(reader);
    long typo = typo_in(scan.next);
    if (typo >= 0) {
        char symbol[GAME_NAME_SIZE];
        game_set_text(symbol, scan.next.data + typo, 1);
        reader_reject(reader, "square %zu of the board is '%s', not X, O or -",
                      scan.cells.count + typo + 1, symbol);
    }
    reader->entry.answer = read_scores(scan.scores);
    Color mover = take_mover(&scan);
    set_start(reader, &scan.cells, scan.first.size, mover, sized);
    /* "G8:+18" is a score, and "to move" no move. */
    *line = (Span){scan.next.data, scan.next.size + scan.rest.size};
    if (memchr(line->data, ':', line->size) || span_is(scan.next, "to"))
        line->size = 0;
    return true;
}
