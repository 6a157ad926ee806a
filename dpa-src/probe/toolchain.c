/* What the device's toolchain may refuse. The probe builds each part by itself. */
#include <doca_dpa_dev.h>

#ifdef COMPARE_AND_SWAP
__dpa_rpc__ uint64_t swap_if_zero(uint64_t word) {
    uint64_t expected = 0;
    return __atomic_compare_exchange_n((uint64_t *)word, &expected, 1, 0, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST);
}
#endif

#ifdef NARROW_PARAMETERS
__dpa_rpc__ uint64_t add_narrow(int8_t first, uint16_t second, uint8_t third) {
    return (uint64_t)(first + second + third);
}
#endif

#ifdef NEWER_FUNCTIONS
__dpa_global__ void use_newer_functions(doca_dpa_dev_completion_element_t element) {
    if (doca_dpa_dev_completion_element_get_qpn(element) == 0) {
#ifdef RETRIGGER
        doca_dpa_dev_thread_retrigger();
#endif
    }
    doca_dpa_dev_thread_finish();
}
#endif
