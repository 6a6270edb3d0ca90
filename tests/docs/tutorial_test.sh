#!/usr/bin/env bash
# The tutorial's worlds hold what it says that they do.
repository=$(cd "$(dirname "$0")/../.." && pwd)
source "$(dirname "$0")/../support/program.bash"
needs python3 jq

test_each_step_has_its_picture() {
    "$repository/scripts/tutorial-recipes" .
    local steps=(step-*.yaml)
    expect_equal "${#steps[@]}" "$(grep -c '(pictures/tutorial-' "$repository/docs/tutorial.md")"
}

test_the_tutorial_s_coast_has_sand_under_its_sea() {
    "$repository/scripts/tutorial-recipes" .
    terrane probe --recipe step-2.yaml --seed 2 --at -1800,-2200 --json |
        jq -e '.ground == "sand" and .water == 0' >/dev/null || fail 'there is no sandy sea bed'
}

test_the_tutorial_ends_with_rivers_and_every_biome_near_its_start() {
    "$repository/scripts/tutorial-recipes" .
    local world=(--recipe step-6.yaml --seed 2) biome
    terrane export "${world[@]}" --box -1000,0,-1000,1000,1,1000 -o rivers.geojson
    jq -e '.features | length > 0' rivers.geojson >/dev/null || fail 'there are no rivers'
    for biome in meadow maples firs peaks; do
        terrane find biome "$biome" "${world[@]}" --json |
            jq -e '.x * .x + .z * .z < 3000 * 3000' >/dev/null || fail "$biome is out of sight"
    done
}

run_tests
