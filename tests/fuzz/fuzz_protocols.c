/* What a controller says to `warpwalk gtp` and to `warpwalk nboard`: every input goes to both, and
 * neither may fail or answer outside its protocol. */
#include "tests/fuzz/fuzz.h"

/* The caller frees the replies. */
static char *converse(const char *command, const uint8_t *data, size_t size) {
    Failure failure = {0};
    char *replies = fuzz_command((const char *[]){command, "--seed=1", "--memory=16M", NULL}, data,
                                 size, &failure);
    REQUIRE(!failure.status);
    return replies;
}

static bool nboard_knows(const char *line) {
    static const char *const starts[] = {"set myname ", "status", "search ",   "nodestats ",
                                         "=== ",        "pong",   "analysis ", "learned"};
    for (size_t i = 0; i < COUNT(starts); i++)
        if (!strncmp(line, starts[i], strlen(starts[i])))
            return true;
    return false;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *replies = converse("gtp", data, size);
    for (const char *reply = replies; *reply; reply += 2)
        REQUIRE((*reply == '=' || *reply == '?') && (reply = strstr(reply, "\n\n")));
    free(replies);
    replies = converse("nboard", data, size);
    for (const char *line = replies; *line; line++)
        REQUIRE(nboard_knows(line) && (line = strchr(line, '\n')));
    free(replies);
    return 0;
}
