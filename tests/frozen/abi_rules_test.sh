#!/usr/bin/env bash
# The comparison behind scripts/abi, tried on changed copies of the headers.
source "$(dirname "$0")/../support/program.bash"
source "$(dirname "$0")/../frozen/abi.bash"
needs abidw abidiff gcc
needs_plain_build

# describe_headers SED_SCRIPT
describe_headers() {
    rm -rf headers && mkdir headers
    cp "$tests"/../include/terrane/*.h headers
    sed -i -e "$1" headers/*.h
    grep -ohP 'trn_\w+(?=\()' headers/*.h | abi_describe headers libterrane.so.0
}

# expect_verdict passes|fails SED_SCRIPT
expect_verdict() {
    [[ -e old.abi ]] || describe_headers '' >old.abi
    describe_headers "$2" >new.abi
    ! cmp -s old.abi new.abi || fail "this changes nothing: $2"
    local verdict=passes
    abi_compare old.abi new.abi >report || verdict=fails
    [[ $verdict == "$1" ]] || fail "$2 $verdict: $(<report)"
}

test_additions_pass() {
    expect_verdict passes 's/^TRN_API void trn_mesh_destroy.*/& TRN_API int trn_more(trn_box box);/'
    expect_verdict passes 's/^} trn_world_options;/bool more; &/'
    expect_verdict passes 's/^} trn_event;/uint64_t more; bool yet_more; &/'
    expect_verdict passes 's/^} trn_block_info;/double more; &/'
    expect_verdict passes 's/^} trn_status;/TRN_MORE, &/'
}

test_other_changes_to_functions_fail() {
    expect_verdict fails '/^TRN_API void trn_mesh_destroy/d'
    expect_verdict fails 's/trn_preset_at(size_t/trn_preset_at(int/'
    expect_verdict fails 's/trn_stream_wait(trn_stream \*stream/&, int more/'
}

test_other_changes_to_structs_fail() {
    expect_verdict fails 's/^} trn_event;/bool in_old_padding; &/'
    expect_verdict fails 's/^} trn_section;/uint64_t more; &/'
    expect_verdict fails 's/^} trn_allocator;/void *more; &/'
    expect_verdict fails 's/double yaw, pitch;/double pitch, yaw;/'
    expect_verdict fails 's/double yaw, pitch;/double heading, pitch;/'
    expect_verdict fails 's/float detail;/int32_t detail;/; s/^} trn_stream_options;/double more; &/'
    expect_verdict fails 's/^typedef struct trn_mesh {/& uint64_t first;/'
}

test_other_changes_to_enums_fail() {
    expect_verdict fails 's/^    TRN_DAMAGED,/TRN_MORE, &/'
    expect_verdict fails 's/^    TRN_CANCELLED,/TRN_STOPPED,/'
}

run_tests
