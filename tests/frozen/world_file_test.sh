#!/usr/bin/env bash
# home.terrane was written by the first release, from recipes/stages.yaml and edits.txt.
source "$(dirname "$0")/../support/program.bash"
needs jq
needs_plain_build
frozen=$tests/frozen

test_it_opens_alone_with_all_that_was_put_in() {
    cp "$frozen/home.terrane" .
    terrane world check home.terrane >/dev/null
    terrane world info home.terrane --json >info.json
    jq -e '.seed == "-7" and .recipe == "stages.yaml" and .params == {relief: 400}
           and (.files | index("hand.vox") and index("builtin:cabin"))
           and .player == {x: -33.25, y: 140, z: 1000000000000.5, yaw: 135, pitch: -20.5, flying: true}' \
        info.json >/dev/null || fail "$(<info.json)"
    cmp home.terrane "$frozen/home.terrane"
}

# The recipe's own hashes hold the fresh world still.
test_its_edits_and_the_land_around_them_are_as_if_made_today() {
    cp "$frozen/home.terrane" .
    local sources=(--recipe "$frozen/recipes/stages.yaml" --seed -7 --set relief=400) box block x y z
    terrane world new fresh.terrane "${sources[@]}" 2>/dev/null
    while read -r box block; do
        terrane world fill fresh.terrane --box "$box" "$block"
    done <"$frozen/edits.txt"
    expect_equal "$(terrane world info home.terrane --json | jq -c '[.chunks, .bounds]')" \
        "$(terrane world info fresh.terrane --json | jq -c '[.chunks, .bounds]')"
    while IFS=', ' read -r x y z _; do
        box=$((x - 70)),$((y < 32000 ? y - 70 : 32768 - 160)),$((z - 70)),160,160,160
        block=$(terrane hash --world home.terrane --box $box)
        expect_equal "$block" "$(terrane hash --world fresh.terrane --box $box)"
        [[ $block != "$(terrane hash "${sources[@]}" --box $box)" ]] || fail "no edit in $box"
    done <"$frozen/edits.txt"
}

test_its_own_model_stands_where_it_did() {
    cp "$frozen/home.terrane" .
    local box sources=(--recipe "$frozen/recipes/stages.yaml" --seed -7 --set relief=400)
    box=$(terrane find structure mark "${sources[@]}" --from 500,500 --json | jq -r '.box | join(",")')
    expect_equal "$(terrane hash --world home.terrane --box "$box")" \
        "$(terrane hash "${sources[@]}" --box "$box")"
}

test_it_takes_new_edits_and_keeps_the_old() {
    cp "$frozen/home.terrane" .
    local before
    before=$(terrane hash --world home.terrane --box -33,-33,-33,34,34,34)
    terrane world fill home.terrane --box 1,1,1,4,4,4 gold
    terrane world check home.terrane >/dev/null
    expect_equal "$(terrane hash --world home.terrane --box -33,-33,-33,34,34,34)" "$before"
}

run_tests
