/* The macros that NVIDIA's toolchain defines by itself. dpa-clang puts this before each source. */
#ifndef DOCA4J_EMU_PREDEFINED_H_
#define DOCA4J_EMU_PREDEFINED_H_

#ifndef DOCA4J_EMULATED
#define DOCA4J_EMULATED 1
#endif
#ifndef __DPA__
#define __DPA__ 1
#endif

/* __NV_DPA is one of these. The real numbers are not public; NVIDIA's headers rely on later chips having larger ones.
 */
#define __NV_DPA_CX7 1
#define __NV_DPA_BF3 2
#define __NV_DPA_CX8 3
#define __NV_DPA_CX9 4

#define DPA_INTRIN_VERSION(major, minor) (100 * (major) + (minor))

/* The marker leaves a trace on types, for dpacc to insist on. */
#ifndef __dpa_global__
#define __dpa_global__ __attribute__((__unused__))
#endif
#ifndef __dpa_rpc__
#define __dpa_rpc__
#endif

#endif
