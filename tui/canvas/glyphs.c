/* The table of glyphs and their ASCII forms. */
#include "tui/canvas/glyphs.h"

#include <stddef.h>
#include <uchar.h>

static const struct {
    char ascii;
    const char32_t *glyphs;
} forms[] = {
    {'-', U"─╌┄┈╴╶–—−▬"},
    {'=', U"━═╸╺≡"},
    {'|', U"│┃║╎┆┊╵╷▏▎▕↕"},
    {'+', U"┌┐└┘├┤┬┴┼╭╮╰╯┏┓┗┛┣┫┳┻╋╔╗╚╝╬┿╂╪±▒"},
    {'/', U"╱↗↙÷"},
    {'\\', U"╲↖↘"},
    {'#', U"█▉▊▋▌▐▀▄▅▆▇▓■▮"},
    {':', U"░▍"},
    {'_', U"▁▂▃"},
    {'.', U"·∙⋅"},
    {'*', U"•◆★✱✦◉▪"},
    {'@', U"●⬤"},
    {'O', U"○◯"},
    {'o', U"◦◇□▫°"},
    {'x', U"×✗✕╳✂"},
    {'<', U"←◀◂◄‹«≤"},
    {'>', U"→▶▸►›»≥"},
    {'^', U"↑▲▴△"},
    {'v', U"↓▼▾▽✓"},
    {'~', U"…≈∞↔⇄"},
    {'!', U"≠⚠"},
    {'\'', U"‘’"},
    {'"', U"“”‖"},
    {'u', U"µůúùûü"},
    {'a', U"áàâäãå"},
    {'e', U"éèêë"},
    {'i', U"íìîï"},
    {'o', U"óòôöõø"},
    {'n', U"ñ∩"},
    {'c', U"ç"},
    {'2', U"²"},
    {'3', U"³"},
    {' ', U"\u00a0"},
};

static const struct {
    char32_t glyph;
    const char *text;
} spellings[] = {
    {U'∞', "inf"}, {U'≤', "<="}, {U'≥', ">="},  {U'≠', "!="},
    {U'↔', "<>"},  {U'±', "+-"}, {U'…', "..."},
};

uint32_t glyph_ascii(uint32_t glyph) {
    if (glyph < 0x80)
        return glyph;
    for (size_t i = 0; i < sizeof forms / sizeof *forms; i++)
        for (const char32_t *known = forms[i].glyphs; *known; known++)
            if (*known == glyph)
                return (uint32_t)forms[i].ascii;
    return '?';
}

const char *glyph_spelling(uint32_t glyph) {
    for (size_t i = 0; i < sizeof spellings / sizeof *spellings; i++)
        if (spellings[i].glyph == glyph)
            return spellings[i].text;
    return NULL;
}
