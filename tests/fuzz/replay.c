// Stands in for libFuzzer: runs a target once on each file that is named.
#include "fuzz/fuzz.h"

#include "base/memory.h"
#include "base/platform.h"

#include <stdio.h>

int main(int count, char **arguments) {
    expect(count > 1, "usage: %s FILE...", arguments[0]);
    for (int i = 1; i < count; i++) {
        struct arena arena = arena_make(&memory_default, 0);
        trn_file file;
        trn_error error;
        expect(platform_read_file(&arena, arguments[i], 1 << 24, &file, &error), "%s",
               error.message);
        fprintf(stderr, "%s\n", arguments[i]);
        LLVMFuzzerTestOneInput(file.bytes, file.byte_count);
        arena_destroy(&arena);
    }
    return 0;
}
