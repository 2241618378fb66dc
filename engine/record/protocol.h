/* What the library inside a program says to the recorder, over a socket of its own for each
 * process.
 *
 *     BEGIN, answered by a RecorderAnswer     before a launch, copy or memset
 *     CHANGES, BUFFERs and PAGEs, DONE        what happened since the step before, if anything
 *     INSIDE and so on, INSIDE_END            what happened inside it, if that is wanted
 *     CHANGES, BUFFERs and PAGEs, DONE        what the step did
 *     AMENDMENT, BUFFERs and so on, DONE      what has been learnt of earlier steps
 *
 * A CALLER, or an OPERATOR and OPERANDs, may follow a VERDICT_RECORD, and a checkpoint's MEMBERs
 * come before its DONE. A SUMMARY stands in for a buffer's PAGEs.
 * If the settings ask for any inside, a WishMessage follows each VERDICT_RECORD.
 * The DONE of CHANGES is answered once it is all in the file, so a program never gets ahead of its
 * trace, except by two steps once all are summarised. Both ends come from one build, so none of
 * this is a promise. */
#pragma once

#include "engine/trace/raw.h"

#define VARIABLE_LIBRARY "WARPWALK_LIBRARY"
/* "FILL LOG CHECK COSTS CHOSEN BYTES SOCKET": whether to fill fresh allocations, what is wanted of
 * the insides of launches, whether the user chose the launches, how many bytes of buffers to
 * follow, and the abstract name to connect to. */
#define VARIABLE_RECORDER "WARPWALK_RECORDER"

typedef enum {
    MESSAGE_BEGIN,   /* a BeginMessage, the name with its NUL, each argument's size, their bytes */
    MESSAGE_CHANGES, /* a ChangesMessage */
    MESSAGE_BUFFER,  /* a BufferMessage */
    MESSAGE_PAGE,    /* a PageMessage, and the page unless it is all one byte */
    MESSAGE_DONE,
    MESSAGE_CANCEL,    /* the step that began did not happen */
    MESSAGE_FREE,      /* a buffer's key */
    MESSAGE_NOTE,      /* a sentence on what cannot be seen */
    MESSAGE_REFUSAL,   /* a note that says why CUDA cannot be recorded */
    MESSAGE_DEVICE,    /* the name of a card in use */
    MESSAGE_CALLER,    /* the line and the file that made the step */
    MESSAGE_MEMBER,    /* a MemberMessage */
    MESSAGE_SUMMARY,   /* a SummaryMessage */
    MESSAGE_OPERATOR,  /* an OperatorMessage */
    MESSAGE_OPERAND,   /* an OperandMessage */
    MESSAGE_AMENDMENT, /* the serial of the operator that has returned, or 0 */

    MESSAGE_CODE,       /* a CodeMessage, and a piece of an ELF file */
    MESSAGE_INSIDE,     /* an InsideMessage */
    MESSAGE_REQUEST,    /* from request_pack */
    MESSAGE_CUT,        /* the first block that may lack its end */
    MESSAGE_ARRAY,      /* an ArrayMessage */
    MESSAGE_FINDING,    /* a RawFinding, and which of the process's steps its `other` is of */
    MESSAGE_COST,       /* a RawCost */
    MESSAGE_UNSEEN,     /* a sentence */
    MESSAGE_INSIDE_END, /* a byte each: whether all blocks were checked, and counted */
} MessageType;

enum {
    MESSAGE_MAX_BYTES = 1 << 17,
    RECORD_NAME_BYTES = 96,
    RECORD_MAX_SYMBOL = 1 << 15,
    RECORD_MAX_ARGUMENTS = 1024,
    RECORD_ARGUMENT_BYTES = 1 << 15, /* CUDA allows a kernel 32,764 */
    RECORD_MAX_PAGE_BYTES = 1 << 16,
    RECORD_PATH_BYTES = 4096,
    RECORD_MAX_MEMBERS = 1 << 14,
    RECORD_MAX_OPERANDS = 1 << 13,
};

typedef struct {
    uint32_t type, bytes;
} MessageHead;

/* The arguments of a copy are to, from and bytes, and a memset's are to, value and bytes. */
typedef enum {
    CALL_KERNEL,
    CALL_GRAPH,
    CALL_HOST,
    CALL_COPY,
    CALL_MEMSET,
    CALL_CHECKPOINT
} CallKind;

typedef struct {
    CallKind kind;
    Shape shape;
    uint32_t shared_bytes;
    int device, stream;
    uint32_t argument_count;
    bool unseen;  /* it must be left out */
    bool hurried; /* it goes by the answer to the step before, and its own is read later */
} BeginMessage;

typedef enum { VERDICT_RECORD, VERDICT_SKIP, VERDICT_SKIP_THE_REST } Verdict;

typedef struct {
    uint8_t verdict;
    bool summarise; /* from now on */
    bool again;     /* the changes did not fit, and are to be sent anew */
    bool may_hurry; /* every step is recorded, with no inside, until the trace stops */
    /* The type that each of a kernel's first arguments points to, or ELEMENT_TYPE_COUNT. */
    uint8_t pointees[28];
} RecorderAnswer;

typedef enum {
    CHANGED_BY_HOST,
    CHANGED_IN_GAP,
    CHANGED_BY_STEP,
    CHANGED_AT_LAST, /* by the host, in a buffer that is about to end */
} ChangeCause;

typedef enum {
    FAULT_IN_KERNEL,
    FAULT_REFUSED, /* the launch never began */
    FAULT_EARLIER, /* it was in a launch that was left out */
} FailedLaunchKind;

/* What the card and the kernel allow a launch. Each is 0 if it is not known. */
typedef struct {
    int threads, block_z, grid_x, grid_y, grid_z;
    int registers, shared; /* a block; the most shared memory that a kernel can ask for */
    int kernel_threads, kernel_registers, static_shared, dynamic_shared;
} LaunchLimits;

typedef struct {
    ChangeCause cause;
    double seconds;
    char error[256]; /* of a launch that failed; the rest is used only with it */
    FailedLaunchKind fault;
    uint64_t pc;         /* on the CPU, where the thread was that failed; else 0 */
    LaunchLimits limits; /* of one that was refused */
    bool summarised;     /* as all later ones will be; their DONE is not answered */
} ChangesMessage;

/* A key that is known already gives that buffer a name. */
typedef struct {
    uint32_t key, page_bytes;
    uint64_t address, rows, columns;
    ElementType type; /* ELEMENT_U8 if `unnamed` */
    int device;       /* -1 for host memory */
    bool unnamed, marked, tensor;
    char name[RECORD_NAME_BYTES];
    bool copy;   /* a checkpoint's, which has no address and ends with the next step */
    bool shaped; /* the program gave `dimensions` */
    Dimensions dimensions;
} BufferMessage;

/* An array of the checkpoint under way. */
typedef struct {
    uint32_t key; /* of its buffer, or 0 if it is not stored */
    char name[256], dtype[64], reason[256];
} MemberMessage;

typedef struct {
    uint32_t key;
    int fill; /* the byte that fills it, or -1 */
    uint64_t page;
} PageMessage;

/* In an amendment, it gives an earlier summary the figures for another type. */
typedef struct {
    uint32_t key;
    Summary summary;
} SummaryMessage;

typedef struct {
    uint64_t serial; /* from 1; 0 for a place that is in no operator */
    int line;
    char name[64], file[256];
    char parameters[2048]; /* "x,y,n" */
} OperatorMessage;

enum { OPERAND_MAX_RANK = 8 };

/* A tensor that an operator takes or returns: any view of device memory. It holds no pointer, so
 * that Python makes one with struct.pack("=Qii8q8q96s32s"). A text need not end in NUL. */
typedef struct {
    uint64_t address; /* of its first element */
    int32_t type;     /* a warpwalk_type, or -1 if there is none for it */
    int32_t rank;     /* -1 if its shape is not known */
    int64_t sizes[OPERAND_MAX_RANK];
    int64_t strides[OPERAND_MAX_RANK]; /* in elements */
    /* For its buffer, which keeps the first that it is given. Later buffers of that name are
     * numbered from "#2". With "", a buffer is named after the operator that made it. With a
     * `parameter`, it is only for a buffer that no step has used. */
    char name[96];
    char parameter[32]; /* what the operator calls it, or "" */
} Operand;

/* In an amendment, it is of every step of the operator. */
typedef struct {
    Operand view;
    uint32_t position;
    bool output;
} OperandMessage;

/* The wish's `sought` is 1 + an offset into that buffer. */
typedef struct {
    InsideWish wish;
    char sought_buffer[RECORD_NAME_BYTES];
    uint64_t sought_within; /* unless it is 0, the buffer is the one that holds this address */
} WishMessage;

typedef struct {
    uint64_t key;           /* from 1 */
    uint64_t offset, bytes; /* of this piece, and of the whole */
} CodeMessage;

typedef struct {
    uint32_t code; /* its key, or 0 */
    uint32_t shared_bytes;
} InsideMessage;

typedef struct {
    uint32_t offset, bytes, columns;
    ElementType type;
    char name[RECORD_NAME_BYTES];
} ArrayMessage;

/* Apart from element_size, since the library links none of the engine. */
static inline size_t message_element_size(ElementType type) {
    static const uint8_t sizes[ELEMENT_TYPE_COUNT] = {1, 1, 2, 2, 4, 4, 8, 8, 4, 8, 2, 2};
    return sizes[type];
}

static inline size_t buffer_message_bytes(const BufferMessage *buffer) {
    return buffer->rows * buffer->columns * message_element_size(buffer->type);
}
