#!/usr/bin/env bash
# The performance page's chart shows the figures of its table.
repository=$(cd "$(dirname "$0")/../.." && pwd)
source "$(dirname "$0")/../support/program.bash"

test_the_chart_is_current() {
    "$repository/scripts/chart" | diff "$repository/docs/pictures/speed.svg" - ||
        fail 'run scripts/chart >docs/pictures/speed.svg'
}

test_the_chart_has_a_bar_for_each_row() {
    expect_equal "$("$repository/scripts/chart" | grep -c ', against ')" \
        "$(sed -n '/^| work /,/^$/p' "$repository/docs/performance.md" | grep -c ': ')"
}

run_tests
