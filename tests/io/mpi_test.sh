#!/usr/bin/env bash
# A tiled job under the launchers of MPICH and Open MPI, on loopback.
source "$(dirname "$0")/../support/program.bash"
needs mpiexec.mpich mpiexec.openmpi

# expect_one_run LAUNCHER...
expect_one_run() {
    local job=(export --recipe classic --box '-70,-64,-50,130,256,100' --tile 48 --weights ground)
    mkdir one mpi
    terrane "${job[@]}" -o one/a.r16
    "$@" -n 3 "$program" "${job[@]}" -o mpi/a.r16 --shard auto --json >results
    diff -r one mpi
    expect_equal "$(grep -c '"tiles_written": *3\b' results)" 3
}

test_three_ranks_of_mpich_share_the_tiles() {
    expect_one_run mpiexec.mpich -launcher fork -iface lo
}

test_three_ranks_of_open_mpi_share_the_tiles() {
    expect_one_run mpiexec.openmpi --allow-run-as-root --oversubscribe --host localhost \
        --mca plm isolated --mca oob_tcp_if_include lo
}

run_tests
