#!/usr/bin/env bash
# A tiled job under MPICH's own launcher, on loopback.
source "$(dirname "$0")/../support/program.bash"
needs mpiexec.mpich

test_three_ranks_together_equal_one_run() {
    local job=(export --recipe classic --box '-70,-64,-50,130,256,100' --tile 48 --weights ground)
    mkdir one mpi
    terrane "${job[@]}" -o one/a.r16
    mpiexec.mpich -launcher fork -iface lo -n 3 "$program" "${job[@]}" -o mpi/a.r16 --shard auto
    diff -r one mpi
}

run_tests
