#include <terrane/base.h>

const char *trn_version(void) {
    return TERRANE_VERSION;
}
