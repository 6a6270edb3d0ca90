#!/usr/bin/env bash
# Exports to Minecraft. The tests are in tests/readers.
source "$(dirname "$0")/../support/program.bash"
run_reader schem
