#!/usr/bin/env bash
# Each fuzz target runs on its seeds, so that neither goes stale.
source "$(dirname "$0")/../support/program.bash"
source "$(dirname "$0")/seeds.bash"
needs sqlite3

test_every_target_passes_its_seeds() {
    local source name
    for source in "$tests"/fuzz/*_fuzz.c; do
        name=$(basename "$source" _fuzz.c)
        mkdir "$name"
        (cd "$name" && "seeds_$name")
        "$(dirname "$program")/tests/fuzz/${name}_fuzz" "$name"/*
    done
}

run_tests
