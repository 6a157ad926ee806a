/* The release of the loaded libraries. */
#ifndef DOCA_VERSION_H_
#define DOCA_VERSION_H_

#ifdef __cplusplus
extern "C" {
#endif

const char *doca_version_runtime(void);

#ifdef __cplusplus
}
#endif

#endif
