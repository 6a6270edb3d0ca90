# What the tests that drive a real window share: a private X server, and one program running on it.
# Each works in an empty folder, where the program's standard error is the file `log`.
source "$(dirname "${BASH_SOURCE[0]}")/program.bash"
needs Xvfb xdotool
cd "$scratch" || exit
export XDG_DATA_HOME=$scratch/data XDG_CACHE_HOME=$scratch/cache LP_NUM_THREADS=1
unset DISPLAY WAYLAND_DISPLAY SDL_VIDEODRIVER
server="" running="" poll_seconds=0.05

clean_up() {
    local status=$?
    # Asked to end, a program with unsaved work would wait for an answer.
    [[ -z $running ]] || kill -KILL "$running" 2>/dev/null || true
    [[ -z $server ]] || kill "$server" 2>/dev/null || true
    wait
    ((status == 0)) || cat log >&2
    rm -rf "$scratch"
}
trap clean_up EXIT

# Usage: wait_for COMMAND...
wait_for() {
    local deadline=$((SECONDS + 180))
    until "$@" >/dev/null 2>&1; do
        ((SECONDS < deadline)) || fail "$* never held"
        [[ -z $running ]] || kill -0 "$running" || fail "the program ended before $* held"
        sleep "$poll_seconds"
    done
}

# Usage: start_display WIDTHxHEIGHT. The screen's pixels are kept in the file Xvfb_screen0.
start_display() {
    Xvfb -displayfd 3 -screen 0 "$1x24" -fbdir . -nolisten tcp -noreset 3>display 2>/dev/null &
    server=$!
    wait_for test -s display
    DISPLAY=:$(<display)
    export DISPLAY
}

# Usage: open_window TITLE_PATTERN ARGUMENT...
open_window() {
    "$program" "${@:2}" 2>log &
    running=$!
    wait_for xdotool search --onlyvisible --name "$1" windowfocus --sync
}

wait_for_exit() {
    local process=$running
    running=""
    wait_for eval "! kill -0 $process"
    wait "$process" || fail "the program failed"
}
