# What the tests of the manual share.
source "$(dirname "${BASH_SOURCE[0]}")/../support/program.bash"

# Debian's own Python, which sees the packages that scripts/test installs.
python=$(PATH=/usr/bin:$PATH command -v python3 || echo python3)
needs "$python" cc cmake pkg-config sqlite3 mpiexec jq
if grep -qE '^TERRANE_(SANITIZE:STRING=.|VIEWER:BOOL=OFF)' "$(dirname "$program")/CMakeCache.txt"; then
    echo 'skipped: the manual describes the plain build, with the viewer' && exit 77
fi

check_pages() {
    "$python" -B "$tests/docs/check.py" "$program" "$@"
}
