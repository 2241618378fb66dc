/* The program's entry point. */
#include "engine/failure.h"

int main(void) {
    return STATUS_INPUT;
}
