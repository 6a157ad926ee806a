/* The release of the loaded libraries. */
#ifndef DOCA_VERSION_H_
#define DOCA_VERSION_H_

const char *doca_version_runtime(void);

#endif
