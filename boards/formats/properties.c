/* Reads GGF and SGF. Both write a game as "(;" NAME[value]... ")", and where they share a name it
 * means the same, so one reader serves both. Of an SGF tree it follows the main line. */
#include <ctype.h>
#include <string.h>
#include <time.h>

#include "boards/formats/cells.h"
#include "boards/notation.h"

typedef struct {
    Reader *reader;
    Game *game;
    /* SGF's set-up may come in any order, so it waits for the first move. */
    Squares placed[NOBODY + 1];
    Color first_mover;
    Span result;
    double komi;
} Record;

/* The length of the "(;" that `text` starts with, or 0. A property's name must follow. */
static size_t start_length(Span text) {
    if (!span_starts(text, "("))
        return 0;
    size_t length = 1;
    while (length < text.size && isspace((unsigned char)text.data[length]))
        length++;
    return length < text.size && text.data[length] == ';' ? length + 1 : 0;
}

bool properties_has_start(Span line) {
    if (span_is(span_trim(line), "("))
        return true;
    for (; line.size; span_take(&line, 1))
        if (start_length(line))
            return true;
    return false;
}

static void set_text(char field[GAME_NAME_SIZE], Span value) {
    reader_set_text(field, value, '\\');
}

/* "f5", or SGF's two letters "fe". An empty value and "tt" are passes. */
static int parse_move(Span text) {
    int move = MOVE_PASS;
    if (span_is(text, "tt") || notation_scan_move(text.data, text.size, &move) == text.size)
        return move;
    if (text.size != 2)
        return MOVE_NONE;
    unsigned column = tolower((unsigned char)text.data[0]) - 'a';
    unsigned row = tolower((unsigned char)text.data[1]) - 'a';
    return column < BOARD_MAX_SIDE && row < BOARD_MAX_SIDE ? square_at(column, row) : MOVE_NONE;
}

/* "1:30:00", "15:00" or "900", in seconds. */
static double parse_time(Span text) {
    double seconds = 0, part;
    text = span_take_until(&text, ",");
    for (int i = 0; i < 3 && span_number(span_take_until(&text, ":"), &part) && part >= 0; i++)
        seconds = seconds * 60 + part;
    return seconds;
}

static void apply_setup(Record *record, Color next_mover) {
    Position start = record->game->position;
    Squares placed = record->placed[BLACK] | record->placed[WHITE] | record->placed[NOBODY];
    if (placed & ~position_squares(&start)) {
        reader_reject(record->reader, "a disc is set up off the %dx%d board", start.width,
                      start.height);
    } else if (placed || (record->first_mover != NOBODY && !record->game->plies)) {
        for (Color color = BLACK; color <= NOBODY; color++)
            while (record->placed[color])
                position_put(&start, squares_take(&record->placed[color]), color);
        start.mover = record->first_mover == NOBODY ? next_mover : record->first_mover;
        reader_set_start(record->reader, &start);
    }
}

/* "F5", "F5/eval" or "F5/eval/time". */
static void read_move(Record *record, Color color, Span value) {
    Game *game = record->game;
    Span text = span_trim(span_take_until(&value, "/"));
    int move = parse_move(text), plies = game->plies;
    apply_setup(record, color);
    if (move == MOVE_NONE)
        reader_reject_move(record->reader, text);
    else
        reader_play(record->reader, color, move);
    if (game->plies == plies)
        return;
    span_take_until(&value, "/");
    double seconds = parse_time(value);
    game->seconds[game->plies - 1] = (float)seconds;
    if (game->clock.base > 0)
        game->clock.left[color] += (move == MOVE_PASS ? 0 : game->clock.increment) - seconds;
}

/* One square, or the corners of a rectangle: "dd:ee". */
static void read_placement(Record *record, Color color, Span value) {
    Span second = value;
    int from = parse_move(span_take_until(&second, ":"));
    int to = second.size ? parse_move(second) : from;
    if (value.size && (from < 0 || to < 0))
        reader_reject(record->reader, "the set-up names something that is not a square");
    else if (value.size)
        for (int row = square_row(from); row <= square_row(to); row++)
            for (int column = square_column(from); column <= square_column(to); column++)
                record->placed[color] |= squares_of(square_at(column, row));
}

static void read_size(Record *record, Color unused, Span value) {
    (void)unused;
    int width, height;
    if (!span_size(value, &width, &height)) {
        reader_reject_size(record->reader, value);
        return;
    }
    Position start = position_start(width, height);
    reader_set_start(record->reader, &start);
}

/* GGF's type is the size and then letters for the variant: "8", "10r20". BO has the last word. */
static void read_type(Record *record, Color unused, Span value) {
    Span size = span_take_until(&value, "aAkKrRbBwW");
    span_take(&size, span_starts(size, "s"));
    Position usual = position_start(record->reader->width, record->reader->height);
    if (size.size && position_equal(&record->game->position, &usual))
        read_size(record, unused, size);
}

/* The size, the squares and the side to move. */
static void read_board(Record *record, Color unused, Span value) {
    read_size(record, unused, span_take_word(&value, ""));
    int width = record->game->start.width, height = record->game->start.height;
    size_t area = width * height;
    Cells cells = {0};
    bool understood = true;
    while (value.size && understood)
        understood = cells_add(&cells, span_take_word(&value, ""));
    if (understood && cells.count == area + 1 && cells.colors[area] != NOBODY)
        cells_set_start(&cells, width, height, cells.colors[area], record->reader);
    else
        reader_reject(record->reader, "BO must hold %zu squares (*, O or -) and the side to move",
                      area);
}

static void read_kind(Record *record, Color unused, Span value) {
    (void)unused;
    char kind[GAME_NAME_SIZE];
    set_text(kind, value);
    if (span_is(value, "2"))
        record->reader->format = "SGF";
    else if (!span_is(value, "Othello") && !span_is(value, "Reversi"))
        reader_reject(record->reader, "GM[%s] is another game than Othello", kind);
}

/* "start/increment/extension", for one side or for NOBODY in particular. */
static void read_clock(Record *record, Color color, Span value) {
    GameClock *clock = &record->game->clock;
    clock->base = parse_time(span_take_until(&value, "/"));
    clock->increment = parse_time(span_take_until(&value, "/"));
    for (Color side = BLACK; side <= WHITE; side++)
        if (color != color_other(side))
            clock->left[side] = clock->base;
}

static void read_time_left(Record *record, Color color, Span value) {
    record->game->clock.left[color] = parse_time(value);
}

static void read_player(Record *record, Color color, Span value) {
    set_text(record->game->players[color], value);
}

/* The GGS server wrote seconds since 1970, and later "2003.12.15_12:33:18.MST". */
static void set_date(char date[GAME_NAME_SIZE], Span value) {
    time_t seconds = 0;
    struct tm day;
    bool counted = span_is_number(value) && value.size >= 9 && value.size <= 10;
    for (size_t i = 0; counted && i < value.size; i++)
        seconds = seconds * 10 + (value.data[i] - '0');
    if (counted && gmtime_r(&seconds, &day))
        strftime(date, GAME_NAME_SIZE, "%Y.%m.%d", &day);
    else
        set_text(date, span_take_until(&value, "_"));
}

static void read_note(Record *record, const char *name, Span value) {
    Game *game = record->game;
    if (!strcmp(name, "EV") || (!strcmp(name, "PC") && !game->event[0]))
        set_text(game->event, value);
    else if (!strcmp(name, "DT"))
        set_date(game->date, value);
    else if (!strcmp(name, "PL"))
        record->first_mover = notation_parse_color(value.data, value.size);
    else if (!strcmp(name, "RE"))
        record->result = value;
    else if (!strcmp(name, "KM"))
        span_number(value, &record->komi);
}

static void read_property(Record *record, const char *name, Span value) {
    static const struct {
        const char *name;
        void (*read)(Record *record, Color color, Span value);
        Color color;
    } properties[] = {
        {"B", read_move, BLACK},        {"W", read_move, WHITE},
        {"AB", read_placement, BLACK},  {"AW", read_placement, WHITE},
        {"AE", read_placement, NOBODY}, {"SZ", read_size, NOBODY},
        {"TY", read_type, NOBODY},      {"BO", read_board, NOBODY},
        {"GM", read_kind, NOBODY},      {"TI", read_clock, NOBODY},
        {"TM", read_clock, NOBODY},     {"TB", read_clock, BLACK},
        {"TW", read_clock, WHITE},      {"BL", read_time_left, BLACK},
        {"WL", read_time_left, WHITE},  {"PB", read_player, BLACK},
        {"PW", read_player, WHITE},
    };
    for (size_t i = 0; i < sizeof properties / sizeof *properties; i++)
        if (!strcmp(name, properties[i].name)) {
            properties[i].read(record, properties[i].color, value);
            return;
        }
    read_note(record, name, value);
}

/* GGF: "+12.00", less any komi, then ":r" or ":t". SGF: "B+12", "W+Resign", "B+Time". */
static void apply_result(Record *record) {
    Span text = record->result;
    double sign = span_starts(text, "W+") ? -1 : 1, score = 0;
    bool named = sign < 0 || span_starts(text, "B+");
    span_take(&text, named ? 2 : 0);
    bool scored = span_number(text, &score);
    if (!named)
        span_take_until(&text, ":");
    Ending ending = span_starts(text, "r")   ? ENDING_RESIGNED
                    : span_starts(text, "t") ? ENDING_TIME
                                             : ENDING_RECORDED;
    if (scored)
        reader_set_result(record->reader, ending, sign * score + record->komi);
    else if (named && ending != ENDING_RECORDED)
        reader_set_result(record->reader, ending,
                          sign * record->game->start.width * record->game->start.height);
}

/* Takes "[value]". A value that holds the start of another game was never closed. */
static bool take_value(Reader *reader, const char *name, Span *value) {
    Span rest = reader->rest;
    bool is_move = !strcmp(name, "B") || !strcmp(name, "W");
    size_t length = 1;
    while (length < rest.size && rest.data[length] != ']' && !(is_move && rest.data[length] == '('))
        length += rest.data[length] == '\\' ? 2 : 1;
    if (length >= rest.size || rest.data[length] != ']') {
        reader_reject(reader, "the value of %s has no closing ']'", name);
        reader_take(reader, length);
        return false;
    }
    *value = span_trim((Span){rest.data + 1, length - 1});
    reader_take(reader, length + 1);
    return true;
}

/* Old SGF spells names out, and only their capitals count: "PlayerBlack" is PB. */
static void take_name(Reader *reader, char name[8]) {
    size_t size = 0, length = 0;
    while (size < reader->rest.size && isalpha((unsigned char)reader->rest.data[size]))
        size++;
    Span word = reader_take(reader, size);
    for (size_t i = 0; i < word.size && length < 7; i++)
        if (word.size <= 2 || isupper((unsigned char)word.data[i]))
            name[length++] = (char)toupper((unsigned char)word.data[i]);
    name[length] = 0;
}

static bool starts_another_game(Span text) {
    size_t length = start_length(text);
    span_take(&text, length);
    return length && (span_starts(text, "GM[") || span_starts(text, "FF["));
}

/* Reads from after the opening bracket to the one that closes it. The main line of a tree ends at
 * the first closing bracket. */
static void read_tree(Record *record) {
    Reader *reader = record->reader;
    char name[8] = "";
    bool main_line = true;
    for (size_t depth = 1; depth;) {
        if (!reader->rest.size || starts_another_game(reader->rest)) {
            reader_reject(reader, "the record is cut short: it has no closing ')'");
            return;
        }
        char next = reader->rest.data[0];
        Span value;
        if (isalpha((unsigned char)next)) {
            take_name(reader, name);
        } else if (next == '[') {
            if (!take_value(reader, name, &value))
                return;
            if (main_line)
                read_property(record, name, value);
        } else {
            if (next == ']')
                reader_reject(reader, "a ']' closes nothing");
            depth += (next == '(') - (next == ')');
            main_line &= next != ')';
            reader_take(reader, 1);
        }
    }
}

void properties_read(Reader *reader) {
    reader->format = "GGF";
    while (reader->rest.size && !reader->stopped) {
        size_t length = start_length(reader->rest);
        if (!length) {
            reader_take(reader, 1);
            continue;
        }
        reader_begin(reader);
        reader_take(reader, length);
        Record record = {reader, &reader->entry.game, .first_mover = NOBODY, .result = span_of("")};
        read_tree(&record);
        apply_setup(&record, BLACK);
        apply_result(&record);
    }
}
