# What the tests of the program share. A test gets the program as its argument, defines functions
# whose names begin with test_, and calls run_tests. Each runs in an empty folder of its own.
set -euo pipefail
program=$(realpath "$1")
tests=$(realpath "$(dirname "${BASH_SOURCE[0]}")/..")
# Terrain that a test can work out for itself. See the file.
export ramp=$tests/support/ramp.yaml
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

terrane() {
    "$program" "$@"
}

fail() {
    echo "FAILED: $*" >&2
    exit 1
}

# Skips the whole test unless these programs are there.
needs() {
    for tool; do
        command -v "$tool" >/dev/null || { echo "skipped: no $tool" && exit 77; }
    done
}

# Skips the whole test in a sanitized build: for one that links its own programs to the libraries,
# or one that is slow there and only repeats paths that other tests take.
needs_plain_build() {
    if grep -q '^TERRANE_SANITIZE:STRING=.' "$(dirname "$program")/CMakeCache.txt"; then
        echo 'skipped: the release build runs it' && exit 77
    fi
}

# Whether the program is the one for Windows, which a script beside it starts in Wine.
on_windows() {
    [[ -f $program.exe ]]
}

# expect_equal ACTUAL EXPECTED
expect_equal() {
    [[ $1 == "$2" ]] || fail "\"$1\" is not \"$2\""
}

# expect_refusal STATUS PART ARGUMENT...: the program says PART on standard error, and nothing on
# standard output.
expect_refusal() {
    local expected=$1 part=$2 status=0
    shift 2
    terrane "$@" >"$scratch/said" 2>"$scratch/complained" || status=$?
    ((status == expected)) || fail "status $status, not $expected, from: $*"
    grep -qF -- "$part" "$scratch/complained" || fail "no \"$part\" in: $(<"$scratch/complained")"
    [[ ! -s $scratch/said ]] || fail "standard output is not empty after: $*"
}

# expect_files NAME...: the folder holds these and nothing else, hidden files included.
expect_files() {
    expect_equal "$(find . -mindepth 1 -maxdepth 1 -printf '%P\n' | sort)" \
        "$(printf '%s\n' "$@" | sort)"
}

expect_no_files() {
    expect_files ''
}

# Runs tests/readers/NAME.js, or skips the test where scripts/readers has not been run.
run_reader() {
    needs node
    [[ -d $tests/readers/node_modules ]] || { echo "skipped: run scripts/readers" && exit 77; }
    cd "$scratch"
    TERRANE=$program node "$tests/readers/$1.js"
}

run_tests() {
    for name in $(compgen -A function test_); do
        if on_windows && grep "^$name " "$tests/support/not_on_windows.txt" | sed 's/^/skipped: /'; then
            continue
        fi
        echo "$name"
        mkdir "$scratch/$name"
        (cd "$scratch/$name" && "$name")
    done
}
