/* The table of views. */
#include <string.h>

#include "tui/viewer/view.h"

static const View *const views[] = {NULL};

const View *view_find(const char *algorithm) {
    for (const View *const *view = views; *view; view++)
        if (!strcmp((*view)->algorithm, algorithm))
            return *view;
    return NULL;
}
