#!/usr/bin/env bash
# Tiled jobs: resuming, sharding, and keeping jobs apart.
source "$(dirname "$0")/../support/program.bash"
needs jq

job=(export --recipe classic --box '-70,-64,-50,130,256,100' --tile 48)

test_shards_together_equal_one_run() {
    for format in png npy glb vox schem; do
        mkdir -p one many
        terrane "${job[@]}" -o "one/a.$format" 2>/dev/null
        for shard in 2 0 1; do
            terrane "${job[@]}" -o "many/a.$format" --shard $shard/3 --threads 1 2>/dev/null
        done
    done
    diff -r one many
}

test_slurm_gives_the_rank() {
    mkdir slurm
    SLURM_PROCID=1 SLURM_NTASKS=4 terrane "${job[@]}" -o slurm/a.r16 --shard auto
    (cd slurm && expect_files a.r16.json a_x1_y0.r16 a_x2_y1.r16)
    expect_refusal 2 'found no rank' "${job[@]}" -o slurm/a.r16 --shard auto
}

test_a_missing_tile_is_noticed_and_only_it_is_written_again() {
    terrane "${job[@]}" --water -o a.png
    terrane "${job[@]}" --water -o a.png --check 2>/dev/null
    mv a_x1_y2.png lost
    rm a_x0_y0.water.png
    expect_refusal 1 a_x1_y2.png "${job[@]}" --water -o a.png --check
    expect_equal "$(terrane "${job[@]}" --water -o a.png --json 2>/dev/null |
        jq -c '[.tiles, .tiles_written, .tiles_kept]')" '[9,2,7]'
    cmp lost a_x1_y2.png
}

test_tiles_of_different_jobs_never_mix() {
    terrane "${job[@]}" -o a.npy --shard 0/2
    expect_refusal 1 '"seed" differs' "${job[@]}" -o a.npy --seed 2
    expect_refusal 1 '"recipe" differs' "${job[@]}" -o a.npy --recipe cliffs
    expect_refusal 1 '"tiles" differs' "${job[@]}" -o a.npy --tile 64
    terrane "${job[@]}" -o a.npy --tile 200 --seed 2 --overwrite
    expect_files a.npy.json a_x0_y0.npy a_x0_y0.npy.json
    rm a.npy.json
    expect_refusal 1 'unknown job' "${job[@]}" -o a.npy
}

test_a_parameter_or_an_edit_makes_another_job() {
    local small=(export --box '0,0,0,20,8,20' --tile 16 -o a.vox)
    terrane world new ramp.world --recipe "$ramp"
    terrane "${small[@]}" --world ramp.world
    expect_refusal 1 '"recipe" differs' "${small[@]}" --recipe "$ramp" --set base=1
    terrane world fill ramp.world --box 1,1,1,1,1,1 lamp
    expect_refusal 1 '"edits" differs' "${small[@]}" --world ramp.world
}

run_tests
