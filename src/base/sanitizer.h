// Tells AddressSanitizer which parts of an arena are in use, so that overruns inside a page show.
// In other builds this is nothing.
#ifndef TERRANE_BASE_SANITIZER_H
#define TERRANE_BASE_SANITIZER_H

#ifdef __has_feature
#if __has_feature(address_sanitizer)
#define SANITIZER_ON
#endif
#endif

#if defined(SANITIZER_ON) || defined(__SANITIZE_ADDRESS__)
#include <sanitizer/asan_interface.h>
#define SANITIZER_GAP 16
#define sanitizer_allow(memory, bytes) ASAN_UNPOISON_MEMORY_REGION(memory, bytes)
#define sanitizer_forbid(memory, bytes) ASAN_POISON_MEMORY_REGION(memory, bytes)
#else
#define SANITIZER_GAP 0
#define sanitizer_allow(memory, bytes) ((void)(memory), (void)(bytes))
#define sanitizer_forbid(memory, bytes) ((void)(memory), (void)(bytes))
#endif

#endif
