#!/usr/bin/env bash
# Every example in the manual works or is marked as not run, and every link leads somewhere.
# Usage: tests/docs/manual_test.sh PROGRAM [PAGE...]   (every page by default)
source "$(dirname "$0")/support.bash"

shift
if (($# == 0)); then
    cd "$tests/.."
    set -- README.md docs/*.md
    for page in docs/*.md; do
        grep -qF "]($page)" README.md || fail "README.md does not list $page"
    done
fi
check_pages "$@"
