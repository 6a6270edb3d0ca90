#!/usr/bin/env bash
# The manual page and the shell's completion.
source "$(dirname "$0")/../support/program.bash"
needs man

test_the_manual_renders_without_warnings() {
    terrane manual | MANWIDTH=100 LC_ALL=C man --warnings -l - >page 2>warnings
    expect_equal "$(<warnings)" ''
    grep -q -- '--order forward|reverse|shuffle' page || fail 'an option is missing'
    grep -q 'npy: ' page || fail 'the formats are missing'
}

offers_for() {
    COMP_WORDS=(terrane "$@")
    COMP_CWORD=$#
    _terrane terrane "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
    echo "${COMPREPLY[*]}"
}

test_completion_offers_commands_options_and_values() {
    # shellcheck disable=SC1090
    source <(terrane completion)
    expect_equal "$(offers_for rec)" recipe
    expect_equal "$(offers_for recipe '')" 'check list schema show upgrade'
    expect_equal "$(offers_for map --seed 3 --sl)" --slice
    expect_equal "$(offers_for export --for un)" 'unity unreal'
    expect_equal "$(offers_for find river --recipe me)" meadow
    expect_equal "$(offers_for map -o '')" ''
}

run_tests
