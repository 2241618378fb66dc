/* Running a sample part of the way, and drawing it with its own view. */
#include "tui/menu/preview.h"

enum { OPEN_ENDED_LAUNCH = 5 };

void preview_update(Preview *preview, const Algorithm *algorithm) {
    Session *session = preview->session;
    if (preview->settled)
        return;
    if (!session) {
        Options options = {.device = DEVICE_CPU, .threads = 1, .size = {8, 8}, .depth = 4};
        preview->session = session_start(&options, algorithm, NULL, &(Failure){0});
        preview->settled = !preview->session;
        return;
    }
    if (session->stage != SESSION_READY)
        return;
    preview->settled = !session->view;
    if (preview->settled)
        return;
    if (!preview->seeking) {
        int64_t total = timeline_poll(session->timeline).total;
        timeline_seek(session->timeline,
                      total == TIMELINE_UNKNOWN ? OPEN_ENDED_LAUNCH : total * 2 / 3);
        preview->seeking = true;
    }
    TimelineState state = timeline_poll(session->timeline);
    preview->settled = !state.busy;
    preview->frame = state.busy ? NULL : state.frame;
}

void preview_wait(const Preview *preview, Wait *wait) {
    if (preview->settled)
        return;
    if (!preview->session)
        wait->seconds = 0; /* it starts once the menu is on the screen */
    else
        wait->descriptors[wait->count++] = preview->seeking
                                               ? timeline_descriptor(preview->session->timeline)
                                               : preview->session->descriptor;
}

void preview_draw(const Preview *preview, Canvas canvas) {
    if (preview->frame)
        preview->session->view->draw(preview->session->view_state, canvas,
                                     &(Scene){preview->frame, preview->frame->previous, 1});
}

void preview_close(Preview *preview) {
    session_close(preview->session);
    *preview = (Preview){0};
}
