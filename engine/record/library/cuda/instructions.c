/* The fields are as nvdisasm shows them for sm_75, 86, 90 and 120. */
#include "engine/record/library/cuda/instructions.h"

typedef struct {
    uint64_t low, high;
} Instruction;

/* The lowest 9 bits name the operation, and the next 3 the form of its operands. */
enum { LD = 0x180, LDG = 0x181, LDS = 0x184, ATOM_CAS = 0x18b, ATOMS_CAS = 0x18d };
enum {
    BAR = 0x11d,
    BAR_ARRIVE = 1 /* the mode that does not wait, for which no patch is called */
};
enum { ATOMG_CAS = 0x1a9, MEMBAR = 0x992, UCGABAR_ARV = 0x9c7, HGMMA = 0x9f0, QGMMA = 0x9f3 };
enum { UTMALDG = 0x1b4, UTMASTG = 0x1b5, UTMAREDG = 0x1b6, UBLKCP = 0x3ba, UBLKRED = 0x3bb };

enum { ATOM = 0x18a, ATOMS = 0x18c, ATOMG = 0x1a8, ATOMIC_EXCHANGE = 8 };

/* The operations below the first are arithmetic on a thread's own registers. */
enum { FIRST_UNIFORM = 0x80, MOV = 0x202, IMAD = 0x224, ZERO_REGISTER = 255, GUESS_DISTANCE = 96 };

/* Volatile accesses have the system's scope, and count as plain ones. */
static uint8_t scope_of(Instruction instruction, int major) {
    uint64_t order = instruction.high >> 13 & 15;
    return order == (major < 8 ? 10 : 7)  ? TRAIT_DEVICE_SCOPE
           : order == (major < 8 ? 8 : 5) ? TRAIT_BLOCK_SCOPE
                                          : 0;
}

static bool is_volatile(Instruction instruction, int major) {
    return (instruction.high >> 13 & 15) == (major < 8 ? 11 : 10);
}

/* The register that an instruction only copies, or -1. */
static int copied_register(Instruction instruction) {
    uint64_t opcode = instruction.low & 0xfff;
    bool times_zero = (instruction.low >> 24 & 255) == ZERO_REGISTER;
    return opcode == MOV                  ? (int)(instruction.low >> 32 & 255)
           : opcode == IMAD && times_zero ? (int)(instruction.high & 255)
                                          : -1;
}

/* An atomic that the card lacks is a load, and then a compare-and-swap with the loaded value, which
 * is followed back through copies. A comparison seems to write register 0. */
static void mark_guess(const Instruction *code, size_t swap, uint8_t *traits) {
    int compared = (int)(code[swap].low >> 32 & 255);
    for (size_t i = swap; i-- && swap - i < GUESS_DISTANCE && compared != ZERO_REGISTER;) {
        uint64_t operation = code[i].low & 0x1ff;
        if ((int)(code[i].low >> 16 & 255) != compared)
            continue;
        if (operation == LD || operation == LDG || operation == LDS) {
            traits[i] |= TRAIT_GUESS;
            return;
        }
        if (copied_register(code[i]) >= 0)
            compared = copied_register(code[i]);
        else if (compared && operation < FIRST_UNIFORM)
            return;
    }
}

static uint32_t unfollowed_in(uint64_t opcode) {
    uint64_t operation = opcode & 0x1ff;
    if (opcode == UBLKCP || opcode == UBLKRED || (operation >= UTMALDG && operation <= UTMAREDG))
        return UNFOLLOWED_BULK_COPY;
    if (opcode >= HGMMA && opcode <= QGMMA)
        return UNFOLLOWED_WGMMA;
    return opcode == UCGABAR_ARV ? UNFOLLOWED_CLUSTER : 0;
}

void instructions_scan(const Cubin *cubin, const Elf64_Shdr *section, int major, CodeFacts *facts,
                       uint8_t *traits) {
    const Instruction *code = (const Instruction *)(cubin->bytes + section->sh_offset);
    uint8_t *own = traits ? traits + (section->sh_offset >> INSTRUCTION_SHIFT) : NULL;
    for (size_t i = 0; i < section->sh_size / sizeof *code; i++) {
        uint64_t opcode = code[i].low & 0xfff, operation = opcode & 0x1ff;
        uint64_t scope =
            code[i].high >> 12 & 7; /* nvcc -G ends each kernel with a fence of scope 5 */
        if (opcode == MEMBAR && scope <= 3)
            facts->fences |= scope < 2 ? CHECK_BLOCK_FENCES : CHECK_DEVICE_FENCES;
        if (operation == BAR && (code[i].high >> 13 & 3) == BAR_ARRIVE)
            facts->unfollowed |= UNFOLLOWED_NAMED_BARRIER;
        if (major >= 9)
            facts->unfollowed |= unfollowed_in(opcode);
        if ((operation == LD || operation == LDG) &&
            (is_volatile(code[i], major) || scope_of(code[i], major)))
            facts->fences |= CHECK_POLLS;
        if (own)
            own[i] = scope_of(code[i], major);
        if (own && (operation == ATOM || operation == ATOMS || operation == ATOMG) &&
            (code[i].high >> 23 & 15) == ATOMIC_EXCHANGE)
            own[i] |= TRAIT_EXCHANGE;
        if (own && (operation == ATOM_CAS || operation == ATOMS_CAS || operation == ATOMG_CAS))
            mark_guess(code, i, own);
    }
}
