// A hint that lets a compiler turn a loop over many arrays into vector code.
#ifndef TERRANE_BASE_LOOPS_H
#define TERRANE_BASE_LOOPS_H

// Before a loop in which no pass reads what another writes. clang's own form of the hint
// fails the build wherever it does not vectorise, as under a sanitizer.
#ifdef __clang__
#define INDEPENDENT_PASSES
#else
#define INDEPENDENT_PASSES _Pragma("GCC ivdep")
#endif

#endif
