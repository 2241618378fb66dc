/* The theme in use, and arithmetic on its colours. */
#include "tui/canvas/theme.h"

#include <math.h>

#include "tui/canvas/themes.h"

static ThemeId current;

const char *theme_name(ThemeId theme) {
    return (const char *const[]){"dark", "light", "projector"}[theme];
}

ThemeId theme_current(void) {
    return current;
}

void theme_use(ThemeId theme) {
    current = theme;
}

static Ink resolve(Ink color) {
    return color < COLOR_ROLES ? themes[current]->roles[color] : color;
}

static double unit(double value) {
    return fmin(fmax(value, 0), 1);
}

static int channel(Ink color, int index) {
    return (int)(resolve(color) >> 8 * index & 0xff);
}

uint32_t color_rgb(Ink color) {
    return resolve(color) & 0xffffff;
}

int color_basic(Ink color) {
    return (int)(resolve(color) >> BASIC_SHIFT & 7);
}

double color_lightness(Ink color) {
    double red = channel(color, 2), green = channel(color, 1), blue = channel(color, 0);
    return sqrt(0.2126 * red * red + 0.7152 * green * green + 0.0722 * blue * blue) / 255;
}

Ink color_ramp(double level) {
    return themes[current]->ramp[lround(unit(level) * (RAMP_STOPS - 1))];
}

Ink color_category(uint64_t index) {
    return themes[current]->categories[index % COLOR_CATEGORIES];
}

Ink color_mix(Ink from, Ink to, double amount) {
    amount = unit(amount);
    uint32_t rgb = 0;
    for (int i = 0; i < 3; i++)
        rgb |= (uint32_t)lround(channel(from, i) * (1 - amount) + channel(to, i) * amount) << 8 * i;
    return SHADE(rgb, (uint32_t)color_basic(amount < 0.5 ? from : to));
}

double color_contrast(Ink color) {
    return fabs(color_lightness(color) - color_lightness(COLOR_BACKGROUND));
}

Ink color_faded(Ink color, double strength) {
    return color_mix(COLOR_BACKGROUND, COLOR_MUTED, unit(1.5 * color_contrast(color)) * strength);
}

Ink color_readable_on(Ink background) {
    return color_lightness(background) > 0.5 ? SHADE(0x080808, BLACK) : SHADE(0xffffff, WHITE);
}

/* xterm has a 6x6x6 cube of the levels 0, 95, 135 ... 255, and then 24 greys 8, 18 ... 238. */
int color_indexed(Ink color) {
    int mean = (channel(color, 0) + channel(color, 1) + channel(color, 2)) / 3;
    int grey = mean < 3 ? 0 : mean > 238 ? 23 : (mean - 3) / 10;
    int cube = 0, cube_error = 0, grey_error = 0;
    for (int i = 2; i >= 0; i--) {
        int value = channel(color, i);
        int step = value < 48 ? 0 : value < 115 ? 1 : (value - 35) / 40;
        int off_cube = value - (step ? 55 + 40 * step : 0), off_grey = value - (8 + 10 * grey);
        cube = cube * 6 + step;
        cube_error += off_cube * off_cube;
        grey_error += off_grey * off_grey;
    }
    return grey_error < cube_error ? 232 + grey : 16 + cube;
}
