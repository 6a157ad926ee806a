/* A program names the FlexIO release that it was written for in FLEXIO_VER_USED. The emulator ignores the choice. */
#ifndef FLEXIO_VER_H_
#define FLEXIO_VER_H_

#define FLEXIO_VER(major, minor, patch) (((major) << 16) | ((minor) << 8) | (patch))

#endif
