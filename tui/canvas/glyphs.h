/* What stands for each glyph where only ASCII can be shown. */
#pragma once

#include <stdint.h>

/* In a single cell. '?' for a glyph that has no ASCII form. */
uint32_t glyph_ascii(uint32_t glyph);
/* In running text, where it is longer than a cell ("inf" for ∞); otherwise NULL. */
const char *glyph_spelling(uint32_t glyph);
