/* The emulated GPU, whose memory is the host's. */
#ifndef EMU_GPU_H_
#define EMU_GPU_H_

#include <doca_gpunetio.h>

#include "core/call/call.h"

#define GPU_ADDRESS "0000:CA:00.0"

/* Whether this thread has a CUDA context, which DOCA needs for whatever touches the GPU. */
bool doca4j_emu_has_cuda_context(void);

#define REQUIRE_CUDA()                                                                                                 \
    EMU_FORBID(!doca4j_emu_has_cuda_context(), DRIVER, "this thread has no CUDA context; initialise CUDA first")

#endif
