/* The Q16.16 intrinsics. Each result is the nearest that the format holds. */
#include <dpaintrin.h>
#include <math.h>

#define ONE 65536.0

static int nearest(double value) {
    return (int)lround(fmax(INT32_MIN, fmin(INT32_MAX, value * ONE)));
}

int doca4j_emu_fxp_rcp(int number) {
    return nearest(ONE / number);
}

int doca4j_emu_fxp_pow2(int number) {
    return nearest(exp2(number / ONE));
}

int doca4j_emu_fxp_log2(unsigned number) {
    return nearest(log2(number / ONE));
}
