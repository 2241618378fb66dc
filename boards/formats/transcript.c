/* Tells the moves in a line from the numbers and words around them. */
#include "boards/formats/transcript.h"

#include <ctype.h>

#include "boards/notation.h"

static const char separators[] = ",;:.|/-+>\"'()[]!?=&";

typedef enum {
    WORD_FILLER, /* a move number, a score, the colour before a move */
    WORD_PROSE,
    WORD_MOVES,
    WORD_TYPO, /* meant as moves */
} WordKind;

static WordKind kind_of(Span word) {
    if (span_is_number(word))
        return WORD_FILLER;
    Span rest = word;
    int move;
    for (size_t length; (length = notation_scan_move(rest.data, rest.size, &move));)
        span_take(&rest, length);
    if (!rest.size)
        return WORD_MOVES;
    size_t squares = 0;
    for (size_t i = 1; i < word.size; i++)
        squares += isalpha((unsigned char)word.data[i - 1]) && isdigit((unsigned char)word.data[i]);
    return squares >= (word.size <= 3 ? 1 : 2) ? WORD_TYPO : WORD_PROSE;
}

static bool take_word(Span *line, Span *word, WordKind *kind) {
    *word = span_take_word(line, separators);
    *kind = kind_of(*word);
    Span after = *line;
    if (notation_parse_color(word->data, word->size) != NOBODY) {
        Span next = span_take_word(&after, separators);
        if (next.size && kind_of(next) == WORD_MOVES)
            *kind = WORD_FILLER;
    }
    return word->size > 0;
}

/* How a line fits a position: how many moves it has, and how many of them can be played. */
typedef struct {
    size_t moves, legal;
    bool prose;
} Fit;

static Fit fit_of(Span line, Position position) {
    Fit fit = {0};
    Span word;
    for (WordKind kind; take_word(&line, &word, &kind);) {
        fit.prose |= kind == WORD_PROSE;
        while (kind >= WORD_MOVES && word.size) {
            int move = MOVE_NONE;
            size_t length = notation_scan_move(word.data, word.size, &move);
            if (fit.legal == fit.moves++ && length)
                fit.legal +=
                    position_play(&position, move) ||
                    (position_play(&position, MOVE_PASS) && position_play(&position, move));
            span_take(&word, length ? length : 2);
        }
    }
    return fit;
}

bool transcript_has_moves(const Reader *reader, Span line) {
    Fit fit = fit_of(line, position_start(reader->width, reader->height));
    if (fit.moves != 1 || !fit.prose || fit.legal)
        return fit.moves > 0;
    return reader->open && fit_of(line, reader->entry.game.position).legal;
}

bool transcript_continues(const Reader *reader, Span line, bool wrapped) {
    const Game *game = &reader->entry.game;
    Span rest = line;
    if (!reader->open || (game->plies && span_is(span_take_word(&rest, separators), "1")) ||
        position_over(&game->position))
        return false;
    Fit anew = fit_of(line, position_start(reader->width, reader->height));
    if (reader->entry.problem)
        return wrapped && anew.legal < anew.moves;
    Fit onward = fit_of(line, game->position);
    return onward.legal > anew.legal || (wrapped && onward.legal == anew.legal);
}

static void set_event(Game *game, const char *from, const char *to) {
    Span text = {from, to - from};
    while (text.size && !isalnum((unsigned char)text.data[text.size - 1]) &&
           (unsigned char)text.data[text.size - 1] < 0x80 && text.data[text.size - 1] != ')')
        text.size--;
    if (!game->event[0])
        game_set_text(game->event, text.data, text.size);
}

void transcript_play(Reader *reader, Span line) {
    Span word, prose = {0};
    bool begun = false;
    for (WordKind kind; take_word(&line, &word, &kind);) {
        if (kind == WORD_PROSE && !prose.data)
            prose = word;
        if (kind < WORD_MOVES)
            continue;
        if (prose.data && begun)
            reader_reject_move(reader, prose);
        else if (prose.data)
            set_event(&reader->entry.game, prose.data, word.data);
        prose.data = NULL;
        begun = true;
        reader_play_word(reader, word);
    }
    /* A letter or two at the very end are a move that was cut short. */
    if (prose.data && line.data - prose.data <= 2)
        reader_reject_move(reader, prose);
    else if (prose.data)
        set_event(&reader->entry.game, prose.data, line.data);
}
