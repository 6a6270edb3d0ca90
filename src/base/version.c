#include <terrane/base.h>

#define TEXT_OF(major, minor, patch) #major "." #minor "." #patch
#define VERSION_TEXT(...) TEXT_OF(__VA_ARGS__)

const char *trn_version(void) {
    return VERSION_TEXT(TRN_VERSION_MAJOR, TRN_VERSION_MINOR, TRN_VERSION_PATCH);
}
