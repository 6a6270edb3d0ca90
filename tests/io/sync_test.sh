#!/usr/bin/env bash
# An export is on the disk when the program ends, as its system calls show.
source "$(dirname "$0")/../support/program.bash"
needs strace
needs_plain_build
strace -o /dev/null true 2>/dev/null || { echo 'skipped: processes cannot be traced' && exit 77; }

test_each_file_is_synced_before_it_has_its_name_and_its_folder_after() {
    mkdir out
    strace -y -o calls -e 'trace=fsync,/^rename' "$program" export --recipe "$ramp" \
        --box 0,-4,0,9,20,9 --water -o out/a.png
    expect_equal "$(sed -nE 's/^fsync.*\/out>.*/folder/p; s/^fsync.*/file/p; s/^rename.*/name/p' calls | xargs)" \
        'file name folder file name folder file name folder'
}

test_a_luanti_world_is_synced_with_its_folders() {
    mkdir out
    strace -y -o calls -e 'trace=fsync,fdatasync' "$program" export --recipe "$ramp" \
        --box 0,-4,0,9,20,9 -o out/a.luanti 2>/dev/null
    local synced
    for synced in map.sqlite out $(find out/a.luanti -mindepth 1 -type d -printf '%P\n'); do
        grep -qF "/$synced>" calls || fail "$synced was not synced"
    done
}

run_tests
