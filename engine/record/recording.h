/* Runs a program with the recording library in it, and writes what that reports to a trace.
 *
 * The program waits at each launch for an answer, so it gets on only during recording_advance. */
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

#include "engine/base/failure.h"
#include "engine/record/compile.h"
#include "engine/trace/reader.h"
#include "kernels/base/access.h"

typedef struct {
    int64_t first, last; /* from 1, and both included; 0 leaves that end open */
} LaunchRange;

/* Zero is every default. What it points to must outlive the recording. */
typedef struct {
    char *const *words;      /* the program and its arguments, ending in NULL */
    const char *path;        /* NULL for a nameless temporary trace */
    const char *kernel_name; /* an extended regular expression */
    LaunchRange launches;
    int last;
    size_t max_size; /* 0: a share of the free disk */
    size_t memory;   /* the limit on the buffers of a process; 0: a quarter of what is free */
    bool summarise;  /* from the start, and not only once the size limit nears */
    bool no_fill;
    bool pools;           /* see ChildSetup */
    bool keep_arguments;  /* in the title, which is otherwise the program's name alone */
    int output;           /* see ChildSetup */
    bool silent;          /* likewise */
    CompileSetup compile; /* for a .cu file */

    /* Of each recorded launch: log these blocks, check all, and count the costs of all. */
    bool inside, check, costs;
    BlockChoice blocks;
    /* If a buffer is named, only the writes to this byte of it are logged. */
    const char *sought_buffer;
    uint64_t sought_offset;
    uint32_t sought_argument; /* from 1, if one points into it: a name may not be given yet */
} RecordSetup;

typedef struct {
    int64_t frames;   /* that are stored and will not change, frame 0 included */
    int64_t launches; /* that the program has made */
    int64_t recorded; /* of those */
    int64_t checkpoints, recorded_checkpoints; /* likewise; the second only once it has ended */
    int edition;     /* rises when a buffer in those frames gets another name or type */
    int64_t fault;   /* the step of the first, or 0 */
    int64_t finding; /* likewise */
    char device[96];
    bool gpu;
    const char *notes;   /* a sentence a line */
    const char *stalled; /* a kernel that has just passed RECORD_STALL_SECONDS, or NULL */

    bool ended;
    const char *faults; /* the launches that failed and why, a line each */
    bool saved;         /* the trace is at the path */
    int status;         /* the program's, as a shell gives it */
    bool refused;       /* by the Compute Sanitizer API, whose error is in `failure` */
    Failure failure;    /* that, or why the trace lacks the rest, if a disk failed */
} RecordState;

enum { RECORD_STALL_SECONDS = 10 };

typedef struct Recording Recording;

/* Protects as inputs the program, the files that its words name and standard input, and refuses a
 * `path` that is one of those or that holds anything but a trace. The path may be NULL. */
bool recording_may_save(char *const *words, const char *path, Failure *failure);

/* Asks recording_may_save. An old file at the path is replaced when the first launch or checkpoint
 * is recorded, or at the end of a program that only copied and succeeded. */
Recording *recording_start(const RecordSetup *setup, Failure *failure);
/* Returns when there is another frame, a stall or the end, or once `wake` is readable, if that is a
 * descriptor. The state lasts as long as the recording. */
const RecordState *recording_advance(Recording *recording, int wake);
/* Kills the program if it is running. Harmless on NULL. */
void recording_close(Recording *recording);

struct sqlite3 *recording_database(const Recording *recording);
/* What has been recorded, until the next call on the recording. NULL on failure. */
const TraceReader *recording_reader(Recording *recording, Failure *failure);
/* With what it has settled, such as the compiled program. It lasts as long as the recording. */
const RecordSetup *recording_setup(const Recording *recording);
const char *recording_title(const Recording *recording);
/* The program's pid, or 0 once it has ended. It is safe in a signal handler. */
pid_t recording_process(const Recording *recording);
