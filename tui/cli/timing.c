/* Measures and prints times. */
#include "tui/cli/timing.h"

#include <omp.h>

#include "tui/cli/print.h"

double timing_now(void) {
    return omp_get_wtime();
}

DurationText timing_text(double seconds) {
    DurationText result;
    if (seconds < 999.5e-6)
        snprintf(result.text, sizeof result.text, "%.0f us", seconds * 1e6);
    else if (seconds < 999.5e-3)
        snprintf(result.text, sizeof result.text, "%.3g ms", seconds * 1e3);
    else
        snprintf(result.text, sizeof result.text, seconds < 100 ? "%.3g s" : "%.0f s", seconds);
    return result;
}

void timing_print(const char *device, const char *kernel, Timing timing) {
    char kernels[32] = "", transfer[48] = "";
    if (kernel)
        snprintf(kernels, sizeof kernels, ", %s kernels", kernel);
    if (timing.transfer > 0)
        snprintf(transfer, sizeof transfer, ", transfer %s", timing_text(timing.transfer).text);
    print_remark("%s%s: read %s%s, compute %s", device, kernels, timing_text(timing.read).text,
                 transfer, timing_text(timing.compute).text);
}
