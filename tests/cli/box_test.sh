#!/usr/bin/env bash
# Every command that takes a box refuses one beyond docs/limits.md, before it does any work.
source "$(dirname "$0")/../support/program.bash"

edge=$((1 << 40))

# refuses PART BOX ARGUMENT...
refuses() {
    expect_refusal 1 "$1" "${@:3}" --box "$2" --recipe classic
}

test_a_box_lies_within_the_world() {
    terrane world new a.terrane --recipe classic
    local line words
    for line in hash profile 'export -o a.npy' 'find seeds --land 0..1 --count 1' 'world fill a.terrane stone'; do
        read -ra words <<<"$line"
        [[ $line == world* ]] || words+=(--recipe classic)
        terrane "${words[@]}" --box "$((edge - 1)),32767,-$edge,1,1,1" >/dev/null
        expect_refusal 2 'leaves the world' "${words[@]}" --box "$((edge - 1)),0,0,2,1,1"
        expect_refusal 2 'leaves the world' "${words[@]}" --box 0,32767,0,1,2,1
        expect_refusal 2 'leaves the world' "${words[@]}" --box "0,0,-$((edge + 1)),1,1,1"
    done
}

test_a_command_has_a_largest_box() {
    refuses '2^36' "0,0,0,$((1 << 23)),1,$(((1 << 23) + 1))" hash
    terrane profile --recipe classic --box 0,0,0,2048,1,1 >/dev/null
    refuses '64 chunks' 0,0,0,2049,1,1 profile
    terrane world new a.terrane --recipe classic
    expect_refusal 1 262144 world fill a.terrane stone --box 0,0,0,8192,129,8192
}

test_a_format_has_a_largest_box() {
    refuses glb 0,0,0,1024,1024,1025 export -o a.glb
    refuses 65536 0,0,0,65537,1,1 export -o a.png
    refuses 500000000 0,0,0,1000,500,1001 export -o a.vox
    refuses "2000 x 2000" 0,0,0,1,1,2001 export -o a.vox
    refuses "1000 high" 0,0,0,1,1001,1 export --tile 16 -o a.vox
    refuses "only 384" 0,0,0,1,385,1 export -o a.schem
    refuses "only 4064" 0,0,0,1,4065,1 export --minecraft-height 4064 -o a.schem
    refuses 65535 0,0,0,65536,1,1 export -o a.schem
    refuses 2147483647 0,0,0,2048,1024,1024 export -o a.schem
    refuses 61760 0,0,0,61761,1,1 export -o a.luanti
    refuses npy 0,0,0,1048576,1,1048577 export -o a.npy
    refuses 1048576 0,0,0,1048577,1,1 export -o a.geojson
    refuses 1000000 0,0,0,16000,1,16001 export --tile 16 -o a.npy
    expect_no_files
    terrane export --recipe classic --box 0,0,0,65536,1,1 -o a.png 2>/dev/null
    terrane export --recipe classic --box 0,0,0,65535,1,1 -o a.schem 2>/dev/null
}

run_tests
