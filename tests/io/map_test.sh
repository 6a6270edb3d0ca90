#!/usr/bin/env bash
# What maps show. The tests are in tests/readers.
source "$(dirname "$0")/../support/program.bash"
run_reader map
