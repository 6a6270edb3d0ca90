#!/usr/bin/env bash
# The installed library, used from outside the checkout.
source "$(dirname "$0")/../support/program.bash"
needs cmake pkg-config cc c++ nm readelf jq python3
build=$(dirname "$program")
needs_plain_build

# An installed tree must not care where it is.
cmake --install "$build" --prefix "$scratch/first" >/dev/null
prefix=$scratch/moved
mv "$scratch/first" "$prefix"
libraries=$(dirname "$(find "$prefix" -name libterrane.so)")
examples=$prefix/share/doc/terrane/examples
export PKG_CONFIG_PATH=$libraries/pkgconfig
ground="the ground at 0,0 is at y = $(terrane probe --at 0,0 --json | jq .y)"

test_libraries_have_sonames_and_export_exactly_the_public_functions() {
    for name in terrane terrane-io; do
        readelf -d "$libraries/lib$name.so" | grep -E "soname: \[lib$name\.so\.0\]" >/dev/null
        nm -D --defined-only --format=just-symbols "$libraries/lib$name.so"
    done | sort >exported
    cat "$prefix"/include/terrane/*.h | grep -oP '^TRN_API [^(]*\b\Ktrn_\w+(?=\()' | sort |
        diff - exported
    nm --extern-only --defined-only --format=just-symbols "$libraries"/libterrane{,-io}.a |
        grep -v '^$\|:$' | sort | diff - exported
}

test_the_headers_and_the_libraries_have_one_version() {
    local version
    version=$(echo 'TRN_VERSION_MAJOR TRN_VERSION_MINOR TRN_VERSION_PATCH' |
        cc -E -P -include "$prefix/include/terrane/base.h" - | tail -n 1 | tr ' ' .)
    expect_equal "$(terrane --version)" "terrane $version"
    expect_equal "$(pkg-config --modversion terrane)" "$version"
}

test_each_header_compiles_alone_as_c_and_as_cpp() {
    local strict=(-fsyntax-only -Wall -Wextra -Wpedantic -Werror -I "$prefix/include")
    cc -std=c11 -x c "${strict[@]}" "$prefix"/include/terrane/*.h
    c++ -std=c++11 -x c++ "${strict[@]}" "$prefix"/include/terrane/*.h
}

test_pkg_config_links_shared_and_static() {
    local flags
    read -ra flags < <(pkg-config --cflags --libs terrane)
    echo '#include <terrane/terrane.h>
          #include <cstdio>
          int main() { std::puts(trn_version()); }' | c++ -x c++ - "${flags[@]}" -o version
    expect_equal "terrane $(LD_LIBRARY_PATH=$libraries ./version)" "$(terrane --version)"
    read -ra flags < <(pkg-config --static --cflags --libs terrane-io | sed -E 's/-l(terrane\S*)/-l:lib\1.a/g')
    cc "$examples/edits.c" "${flags[@]}" -o edits
    expect_equal "$(./edits tower.world)" 'storeys: 1'
}

test_find_package_builds_examples_that_work() {
    cp -r "$examples" source
    echo 'add_executable(alone heightmap.c)
          target_link_libraries(alone terrane::terrane_static)' >>source/CMakeLists.txt
    cmake -S source -B . -DCMAKE_PREFIX_PATH="$prefix" >/dev/null
    cmake --build . >/dev/null
    expect_equal "$(./heightmap | tail -n 1)" "$ground"
    expect_equal "$(./alone | tail -n 1)" "$ground"
    expect_equal "$(./job_system)" 'the blocks agree, and 0 allocations are left'
    expect_equal "$(./edits tower.world && ./edits tower.world)" $'storeys: 1\nstoreys: 2'
    ./streaming | grep -E '^[1-9][0-9]+ meshes of [1-9][0-9]+ triangles came, and [1-9]' >/dev/null
}

run_tests
