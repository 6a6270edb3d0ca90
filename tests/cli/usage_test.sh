#!/usr/bin/env bash
# The command line itself: help, options, and what a mistake is told.
source "$(dirname "$0")/../support/program.bash"
needs jq

test_every_listed_command_explains_itself() {
    local commands
    commands=$(terrane --help | sed -nE 's/^  ([a-z]+( [a-z]+)?)  .*/\1/p')
    grep -qx 'recipe check' <<<"$commands" || fail "the list lacks a command: $commands"
    while read -ra words; do
        terrane "${words[@]}" --help >help.txt
        grep -q "^Usage: terrane ${words[*]}" help.txt || fail "no usage for ${words[*]}"
    done <<<"$commands"
    expect_equal "$(terrane help map)" "$(terrane map -h)"
    [[ $(terrane --version) =~ ^terrane\ [0-9]+\.[0-9]+\.[0-9]+$ ]] || fail 'no version'
}

test_a_wrong_name_gets_the_nearest() {
    expect_refusal 2 'did you mean "probe"' porbe
    expect_refusal 2 'did you mean "show"' recipe shwo
    expect_refusal 2 'did you mean "--center"' map --centre 0,0
    expect_refusal 2 'did you mean "reverse"' hash --order revers
    expect_refusal 1 'did you mean "earth"' probe --recipe eart
    expect_refusal 1 'did you mean "biome"' map --layer biomes -o a.png
    expect_refusal 1 'did you mean "base"' probe --recipe "$ramp" --set bass=1
    expect_no_files
}

test_wrong_usage_has_status_2() {
    expect_refusal 2 Usage
    expect_refusal 2 'recipe list' recipe
    expect_refusal 2 'needs --box' hash
    expect_refusal 2 'needs -o' map
    expect_refusal 2 'needs NAME' recipe show
    expect_refusal 2 'needs a value' probe --at
    expect_refusal 2 'does not expect "earth"' probe earth
    expect_refusal 2 'takes no value' probe --json=yes
    for place in 1 1,2,3,4 '1,' a,b 0.5,1 nan,0 0x10,0 ''; do
        expect_refusal 2 'takes X,Y,Z|X,Z' probe --at "$place"
    done
    for setting in base base= =1 base=high base=inf; do
        expect_refusal 2 PARAM=VALUE probe --set $setting
    done
    expect_refusal 2 'writes only PNG' map -o a.jpg
    expect_refusal 2 'names no format' export --box 0,0,0,1,1,1 -o a.obj
    expect_refusal 2 'only for .png' export --box 0,0,0,1,1,1 -o a.npy --for unreal
    expect_refusal 2 'counts weight maps' export --box 0,0,0,1,1,1 -o a.png --layers 8 --weights none
    expect_refusal 2 'only for .schem' export --box 0,0,0,1,1,1 -o a.npy --minecraft-height 512
    expect_refusal 2 'no shard 4 of 4' export --box 0,0,0,1,1,1 -o a.npy --shard 4/4
    expect_no_files
}

test_a_limit_is_named() {
    expect_refusal 2 1099511627775 probe --at 99999999999999999999,0
    expect_refusal 2 '1 to 65536' map --size 0x10 -o a.png
    expect_refusal 2 '1 to 256' probe --threads 0
    expect_refusal 2 32768 hash --box 0,32760,0,1,9,1
    expect_refusal 2 --box hash --box 9223372036854775807,0,0,9223372036854775807,1,1
    expect_refusal 1 '2^36' hash --box 0,0,0,1e12,1,1e12
    expect_refusal 1 'edge of the world' map --center 1099511627000,0 -o a.png
    expect_refusal 1 65535 export --box 0,0,0,70000,1,1 -o a.schem
    expect_refusal 1 500000000 export --box 0,0,0,2000,256,2000 -o a.vox
    expect_refusal 1 65536 export --box 0,0,0,70000,1,1 -o a.png
    expect_refusal 1 1073741824 export --box 0,0,0,9000,256,9000 -o a.glb
    expect_refusal 1 61760 export --box 0,0,0,70000,1,1 -o a.luanti
    expect_refusal 1 1000000 export --box 0,0,0,1e6,1,1e6 --tile 16 -o a.npy
    expect_no_files
}

test_values_may_be_negative_joined_spaced_or_early() {
    local expected
    expected=$(terrane probe --recipe "$ramp" --at -33,-1000 --json)
    expect_equal "$(terrane probe --recipe="$ramp" --at=-33,-1e3 --json)" "$expected"
    expect_equal "$(terrane --recipe "$ramp" --json probe --at '-33, -1000')" "$expected"
}

test_seeds_keep_all_their_bits_and_are_printed_back() {
    local seed digests=''
    for seed in 0 1 4294967297 -1 -9223372036854775808 'två ord'; do
        terrane probe --recipe meadow --at 0,0 --seed "$seed" --json >column.json
        expect_equal "$(jq -r .seed_text column.json)" "$seed"
        digests+=$(terrane hash --recipe meadow --box 0,0,0,32,32,32 --seed "$seed")$'\n'
    done
    expect_equal "$(sort -u <<<"$digests" | grep -c .)" 6
    expect_equal "$(terrane probe --recipe meadow --seed 18446744073709551615 --json | jq -r .seed)" -1
}

test_a_value_means_the_same_however_it_is_spelt() {
    local expected at
    expected=$(terrane probe --recipe "$ramp" --at -33,1000 --set base=-2 --json)
    for at in '−33,1000' '－３３，１０００' $' -33,\t+1000.0\r' $'-33,\xc2\xa01e3\n'; do
        expect_equal "$(terrane probe --recipe "$ramp" --at "$at" --set ' base = −2' $'--json\r')" \
            "$expected"
    done
    for seed in '1000 ' $'1000\r' 1e3 1,000 +1000 １０００; do
        expect_equal "$(terrane probe --recipe "$ramp" --seed "$seed" --json | jq -r .seed)" 1000
    done
    expect_equal "$(terrane recipe show ' meadow ')" "$(terrane recipe show meadow)"
    terrane map --recipe "$ramp" --size 8×8 --layer 'biome ' -o=a.png
    terrane map --recipe "$ramp" --size 8X8 --layer biome $'-ob.png\r'
    cmp a.png b.png
}

test_an_unclear_value_is_refused_with_the_cause() {
    expect_refusal 2 thousands probe --seed 1.000
    expect_refusal 2 spreadsheet probe --seed 1.23457E+18
    on_windows || expect_refusal 2 'not UTF-8' probe --seed $'caf\xe9'
    expect_refusal 2 thousands probe --at 1,000
    expect_refusal 2 thousands find river --radius 30.000
    expect_refusal 2 'two hyphens' world new $'\xe2\x80\x93json'
    expect_refusal 2 'in full, as "--recipe"' probe --rec meadow
    expect_refusal 2 'no option "--se"' probe --se 1
    expect_refusal 2 'no option "-x"' probe -x
    expect_no_files
}

test_a_path_that_is_not_utf8_works_but_not_in_json() {
    expect_refusal 2 'not UTF-8' world new $'caf\xe9.terrane' --recipe "$ramp" --json
    expect_no_files
    terrane world new $'caf\xe9.terrane' --recipe "$ramp"
    terrane world info $'caf\xe9.terrane' >said
    LC_ALL=C grep -aq $'caf\xe9.terrane' said || fail 'the name was changed'
}

test_no_option_is_ignored_or_clamped() {
    expect_refusal 2 'upright slice' map --center-y 5 -o a.png
    expect_refusal 2 'colour scale' map --range 0,9 -o a.png
    expect_refusal 2 'colour scale' sheet --seeds 1..2 --layer biome --range 0,9 -o a.png
    expect_refusal 2 'not both' sheet --seeds 1..2 --seed 3 -o a.png
    expect_refusal 2 'beyond the limits' sheet --seeds 1e19..2e19 -o a.png
    expect_refusal 2 'leave out --columns' sheet --seeds 1..2 --sweep a=1..2:1 --columns 1 -o a.png
    expect_refusal 2 'varies a' sheet --sweep a=1..2:1 --set a=3 -o a.png
    expect_refusal 2 'varies a' sheet --sweep a=1..2:1 --against a=1..2:1 -o a.png
    expect_refusal 2 'give both' find seeds --radius 9
    if terrane --help | grep '^ *play' >/dev/null; then
        expect_refusal 2 'chooses the height' shot --vista --at 0,90,0 -o a.png
        expect_refusal 2 pitch play --look 0,120
        expect_refusal 2 'at least 800x500' edit --size 600x600
    fi
    expect_no_files
}

test_an_empty_value_is_wrong_usage() {
    expect_refusal 2 '--seed is empty' probe --seed ''
    expect_refusal 2 '--seed is empty' probe --seed=
    expect_refusal 2 '--seed is empty' planet --seed ' ' -o planet.png
    expect_refusal 2 '--world is empty' probe --world ''
    expect_no_files
}

test_a_recipe_in_the_wrong_place_is_pointed_to_the_right_one() {
    expect_refusal 2 'goes after --recipe' map island -o map.png
    expect_refusal 2 'goes after --recipe' probe mine.yaml
    cp "$ramp" desert.yaml
    expect_refusal 1 'did you mean "desert.yaml"' recipe check desert
    expect_refusal 1 'did you mean "desert.yaml"' probe --recipe desert
    if terrane --help | grep '^ *play' >/dev/null; then
        expect_refusal 2 'use --recipe island' play island
        expect_refusal 2 'use --recipe desert.yaml' play desert.yaml
    fi
    expect_files desert.yaml
}

test_every_range_needs_its_lower_end_first() {
    expect_refusal 2 'LOW must be less' map --range 5,1 -o a.png
    expect_refusal 2 'LOW must be less' sheet --seeds 1..2 --range 5,1 -o a.png
    expect_refusal 2 'LOW must be less' export --box 0,0,0,9,9,9 --range 5,5 -o a.png
}

test_a_built_in_model_is_described_by_its_name() {
    expect_equal "$(terrane model builtin:cabin)" "$(terrane model "$tests/../recipes/models/cabin.vox")"
    expect_refusal 1 'no model builtin:hut' model builtin:hut
}

run_tests
