/* The list of suites, and the paths that tests share. */
#include "tests/support/suite.h"

#include <ftw.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

Suite *suites;

void suite_add(Suite *suite) {
    Suite **place = &suites;
    while (*place && strcmp((*place)->name, suite->name) < 0)
        place = &(*place)->next;
    suite->next = *place;
    *place = suite;
}

const char *suite_program(void) {
    static char program[PATH_MAX + 16];
    char self[PATH_MAX];
    assert_non_null(realpath("/proc/self/exe", self));
    char *folder = dirname(self);
    if (!strcmp(strrchr(folder, '/'), "/bench"))
        folder = dirname(folder);
    snprintf(program, sizeof program, "%s/warpwalk", folder);
    return program;
}

const char *suite_shared(const char *name) {
    static char path[PATH_MAX];
    const char *folder = getenv("WARPWALK_SHARED");
    snprintf(path, sizeof path, "%s/%s", folder ? folder : "../shared", name);
    if (access(path, R_OK))
        skip();
    return path;
}

static char scratch[] = "/tmp/warpwalk-tests-XXXXXX";
static pid_t scratch_owner;

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

static void remove_scratch(void) {
    if (getpid() == scratch_owner)
        nftw(scratch, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

const char *suite_scratch(const char *name) {
    static char paths[8][PATH_MAX];
    static unsigned next;
    if (!scratch_owner) {
        assert_non_null(mkdtemp(scratch));
        scratch_owner = getpid();
        atexit(remove_scratch);
        setenv("XDG_STATE_HOME", scratch, 1);
        setenv("XDG_CONFIG_HOME", scratch, 1);
        setenv("XDG_CACHE_HOME", scratch, 1);
    }
    char *path = paths[next++ % 8];
    snprintf(path, PATH_MAX, "%s/%s", scratch, name);
    return path;
}

uint64_t suite_random(uint64_t *state) {
    *state = *state * 6364136223846793005u + 1442695040888963407u;
    uint64_t mixed = (*state ^ *state >> 32) * 0xd6e8feb86659fd93u;
    return mixed ^ mixed >> 32;
}
