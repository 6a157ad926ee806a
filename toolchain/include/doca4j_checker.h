/* Exempts a function from the emulator's checker. Makefile.dpa supplies this header. */
#ifndef DOCA4J_CHECKER_H_
#define DOCA4J_CHECKER_H_

/*
 * Put it before a function's definition. Nothing is then reported for that function's lines, but the checker still sees
 * what it does, so the rest of the app is checked as before. In a build for a device, the macro is empty.
 */
#ifdef DOCA4J_EMU_INSTRUMENTED
#define DOCA4J_UNCHECKED __attribute__((__section__("doca4j_unchecked"), __noinline__))
#else
#define DOCA4J_UNCHECKED
#endif

#endif
