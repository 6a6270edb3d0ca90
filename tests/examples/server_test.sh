#!/usr/bin/env bash
# The example server and its clients, over loopback.
source "$(dirname "$0")/../support/program.bash"
needs jq
examples=$(dirname "$program")/examples
declare -A to from

# Sets `server` and `port`.
start_server() {
    coproc serving { exec "$examples/server" home.terrane; }
    server=$!
    trap 'kill $(jobs -p) 2>/dev/null || true' EXIT
    read -r port <&"${serving[0]}"
}

start_client() {
    local input output
    mkfifo "$1.in" "$1.out"
    "$examples/client" "$ramp" 5 <"$1.in" >"$1.out" &
    exec {input}>"$1.in" {output}<"$1.out"
    to[$1]=$input from[$1]=$output
    join "$1"
}

say() {
    echo "${*:2}" >&"${to[$1]}"
}

join() {
    say "$1" join "$port" 0 0 0
}

# Sets `digest` to that of the last of these clients, once each has the server's.
settle() {
    local client verdict
    for client; do
        say "$client" wait
        read -r digest verdict <&"${from[$client]}"
        expect_equal "$verdict" 'as on the server'
    done
}

expect_saved() {
    expect_equal "$(terrane probe --world home.terrane --at "$1" --json | jq -r ".$2")" "$3"
}

test_builders_a_latecomer_and_a_restarted_server_end_with_the_same_blocks_and_light() {
    terrane world new home.terrane --recipe "$ramp" --seed 5
    start_server
    start_client ann
    start_client bob
    settle ann bob
    untouched=$digest

    # Both build across the corner of four chunks, and want the same block in the middle.
    for i in {-6..6}; do
        say ann set "$i" 9 0 stone
        say bob set 0 9 "$i" moss
    done
    say ann set -1 12 -1 lamp
    say bob set -12 -5 0 air # under the sea's bed, and then through it
    say bob set -12 -4 0 air
    settle ann bob
    built=$digest
    [[ $built != "$untouched" ]] || fail 'nothing was built'
    start_client cat
    settle cat
    expect_equal "$digest" "$built"

    # The server dies with these on their way, and misses the last one altogether.
    say ann set 6 9 0 air
    say bob set 5 14 5 lamp
    kill -KILL "$server"
    wait "$server" || true
    say cat set -8 8 8 sand
    expect_saved -1,12,-1 block lamp
    start_server
    for client in ann bob cat; do join "$client"; done
    settle ann bob cat
    final=$digest
    for client in ann bob; do
        settle "$client"
        expect_equal "$digest" "$final"
    done

    expect_saved -6,9,0 block stone
    expect_saved 0,9,6 block moss
    expect_saved 6,9,0 block air
    expect_saved -8,8,8 block sand
    expect_saved 5,14,8 block_light 12
    expect_saved -12,-5,0 'block[:5]' water
}

test_a_client_with_another_seed_is_told_so_and_the_server_goes_on() {
    terrane world new home.terrane --recipe "$ramp" --seed 5
    start_server
    if "$examples/client" "$ramp" 6 <<<"join $port 0 0 0" 2>said; then fail 'it joined'; fi
    expect_equal "$(<said)" 'the peer has another seed'
    if printf '%s\n' "join $port 0 0 0" 'set 17 0 0 lamp' wait | "$examples/client" "$ramp" 5; then
        fail 'it built beyond its reach'
    fi
    start_client ann
    settle ann
}

run_tests
