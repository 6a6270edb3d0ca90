#!/usr/bin/env bash
# Terrane within another project, by FetchContent.
source "$(dirname "$0")/../support/program.bash"
export LC_ALL=C
needs cmake ninja git jq
needs_plain_build

test_a_subproject_builds_only_the_core_and_generates_the_same() {
    mkdir upstream game
    cp -r "$tests"/../{CMakeLists.txt,cmake,include,src,recipes} upstream
    git -C upstream init -q -b main
    git -C upstream add .
    git -C upstream -c user.name=test -c user.email=test@localhost commit -qm Terrane
    cp "$tests/../examples/heightmap.c" game
    cat >game/CMakeLists.txt <<END
cmake_minimum_required(VERSION 3.21)
project(game C)
include(FetchContent)
FetchContent_Declare(terrane GIT_REPOSITORY file://$PWD/upstream GIT_TAG main)
FetchContent_MakeAvailable(terrane)
add_executable(heightmap heightmap.c)
target_link_libraries(heightmap terrane::terrane)
END
    { cmake -G Ninja -S game -B build && cmake --build build --parallel 2; } >log 2>&1 || fail "$(<log)"
    expect_equal "$(build/heightmap | tail -n 1)" \
        "the ground at 0,0 is at y = $(terrane probe --at 0,0 --json | jq .y)"
    expect_equal "$(find build -name 'lib*.a' -printf '%f\n' -o -name 'lib*.so*' -print | sort | xargs)" \
        'libterrane-internal.a libterrane.a'
}

run_tests
