#!/usr/bin/env bash
# The Debian package, unpacked outside the checkout.
source "$(dirname "$0")/../support/program.bash"
needs cpack dpkg-deb dpkg-shlibdeps
needs_plain_build
build=$(dirname "$program")

test_the_debian_package_holds_a_program_that_works() {
    cpack --config "$build/CPackConfig.cmake" -B . >log 2>&1 || fail "$(<log)"
    dpkg-deb --field terrane_*.deb Depends | grep libyaml >/dev/null
    dpkg-deb --extract terrane_*.deb root
    expect_equal "$(root/usr/bin/terrane hash --box 0,0,0,40,99,40)" \
        "$(terrane hash --box 0,0,0,40,99,40)"
    ls root/usr/share/man/man1/terrane.1 root/usr/share/bash-completion/completions/terrane >/dev/null
}

run_tests
