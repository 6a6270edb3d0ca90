#!/usr/bin/env bash
# Exports of heightmaps. The tests are in tests/readers.
source "$(dirname "$0")/../support/program.bash"
run_reader heightmap
