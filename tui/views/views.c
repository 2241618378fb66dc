/* The table of views. */
#include "tui/views/views.h"

#include <string.h>

static const View *const views[] = {&apsp_view, &mst_view,    &triangles_view,
                                    &sort_view, &search_view, NULL};

const View *view_find(const char *algorithm) {
    for (const View *const *view = views; *view; view++)
        if (!strcmp((*view)->algorithm, algorithm))
            return *view;
    return NULL;
}
