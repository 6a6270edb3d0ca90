#!/usr/bin/env bash
# `world settle` finds the flow that earlier commands left pending.
source "$(dirname "$0")/../support/program.bash"
needs jq

make_plain() {
    cat >plain.yaml <<'YAML'
terrane: 2
fields: {height: 0}
blocks: {stone: {}, water: {class: liquid}}
biomes: {plain: {ground: stone}}
YAML
    terrane world new wet.terrane --recipe plain.yaml
}

block_at() {
    terrane probe --world wet.terrane --at "$1" --json | jq -r .block
}

settle() {
    terrane world settle wet.terrane --json | jq -r '"\(.changes) \(.ticks)"'
}

test_a_spring_spreads_and_when_it_has_drained_the_file_is_empty() {
    make_plain
    terrane world fill wet.terrane --box 0,0,0,1,1,1 water
    expect_equal "$(block_at 3,0,0)" air
    expect_equal "$(settle)" '112 7'
    expect_equal "$(block_at 3,0,0)" 'water[level=3]'
    expect_equal "$(settle)" '0 0'
    terrane world fill wet.terrane --box 0,0,0,1,1,1 air
    settle
    expect_equal "$(terrane world info wet.terrane --json | jq .chunks)" 0
}

test_a_missing_file_is_named() {
    expect_refusal 1 gone.terrane world settle gone.terrane
}

run_tests
