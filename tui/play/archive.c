/* Adds games to the archive. */
#include "tui/play/archive.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "boards/game_write.h"

ArchivePath archive_path(void) {
    ArchivePath path;
    const char *state = getenv("XDG_STATE_HOME"), *home = getenv("HOME");
    if (state && *state == '/')
        snprintf(path.text, sizeof path.text, "%s/warpwalk/played.ggf", state);
    else
        snprintf(path.text, sizeof path.text, "%s/.local/state/warpwalk/played.ggf",
                 home ? home : "");
    return path;
}

static void make_folders_of(ArchivePath path) {
    for (char *slash = path.text; (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        mkdir(path.text, 0700);
    }
}

/* Adds the whole line or none of it, whatever other copies of the program are doing. */
static int append_line(int file, const char *line) {
    off_t size = flock(file, LOCK_EX) ? -1 : lseek(file, 0, SEEK_END);
    if (size < 0)
        return errno;
    if (dprintf(file, "%s\n", line) >= 0 && !fdatasync(file))
        return 0;
    int error = errno;
    return ftruncate(file, size) ? errno : error;
}

bool archive_add(const Game *game, Failure *failure) {
    ArchivePath path = archive_path();
    make_folders_of(path);
    int file = open(path.text, O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
    int error = file < 0 ? errno : append_line(file, game_write_ggf(game).text);
    if (file >= 0)
        close(file);
    return !error ||
           fail(failure, STATUS_SYSTEM, "cannot write %s: %s", path.text, strerror(error));
}
