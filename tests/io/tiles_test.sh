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

# expect_shard I/N VARIABLE=VALUE...: with these variables, --shard auto writes that shard's tiles.
expect_shard() {
    local small=(export --recipe "$ramp" --box '0,0,0,192,1,16' --tile 16)
    rm -rf given found && mkdir given found
    terrane "${small[@]}" -o given/a.npy --shard "$1"
    env -i "${@:2}" "$program" "${small[@]}" -o found/a.npy --shard auto
    diff -r given found || fail "not shard $*"
}

# array ID MIN MAX STEP COUNT: prints the variables of a job in a Slurm array.
array() {
    printf 'SLURM_ARRAY_TASK_%s\n' "ID=$1" "MIN=$2" "MAX=$3" "STEP=$4" "COUNT=$5"
}

test_slurm_gives_the_shard() {
    local batch=(SLURM_JOB_ID=9 SLURM_PROCID=0 SLURM_NTASKS=4) jobs
    local srun=("${batch[@]}" SLURM_STEP_ID=0 SLURM_PROCID=1 SLURM_STEP_NUM_TASKS=2)
    expect_shard 0/1 "${batch[@]}"
    expect_shard 1/2 "${srun[@]}"
    mapfile -t jobs < <(array 11 3 11 4 3)
    expect_shard 2/3 "${jobs[@]}" "${batch[@]}"
    expect_shard 5/6 "${jobs[@]}" "${srun[@]}"
    expect_shard 6/9 "${jobs[@]}" "${batch[@]}" OMPI_COMM_WORLD_RANK=0 OMPI_COMM_WORLD_SIZE=3
}

test_a_shard_that_cannot_be_found_is_refused() {
    unset "${!SLURM_@}"
    expect_refusal 2 'found no rank' "${job[@]}" -o a.r16 --shard auto
    local uneven
    mapfile -t uneven < <(array 1 1 7 1 3)
    export "${uneven[@]}"
    expect_refusal 2 'evenly spaced' "${job[@]}" -o a.r16 --shard auto
}

test_a_tile_that_is_not_whole_fails_the_check_and_is_written_again() {
    local small=(export --recipe "$ramp" --box '0,-4,0,48,20,16' --tile 16) format tile damage
    for format in r16 png npy glb vox schem; do
        mkdir -p good other
        terrane "${small[@]}" -o "good/a.$format" 2>/dev/null
        terrane "${small[@]}" -o "other/a.$format" --set base=3 2>/dev/null
        tile=a_x1_y0.$format
        for damage in empty short changed foreign misplaced; do
            cp -r good work
            case $damage in
            empty) truncate -s 0 "work/$tile" ;;
            short) truncate -s -1 "work/$tile" ;;
            changed) printf 'oops' | dd of="work/$tile" bs=1 seek=30 conv=notrunc status=none ;;
            foreign) cp "other/$tile" "other/$tile.json" work ;;
            misplaced) cp "work/a_x0_y0.$format" "work/$tile" && cp "work/a_x0_y0.$format.json" "work/$tile.json" ;;
            esac
            expect_refusal 1 "$tile" "${small[@]}" -o "work/a.$format" --check
            terrane "${small[@]}" -o "work/a.$format" 2>/dev/null
            diff -r good work
            rm -r work
        done
        rm -r good other
    done
}

test_a_check_finds_the_size_of_the_tiles() {
    local small=(export --recipe "$ramp" --box '0,-4,0,40,40,40' --for unity -o a.raw)
    expect_refusal 1 'no tiles to check' "${small[@]}" --check
    terrane "${small[@]}" --tile 33 2>/dev/null
    terrane "${small[@]}" --check 2>/dev/null
}

test_one_file_does_not_take_the_description_of_a_tiled_job() {
    local small=(export --recipe "$ramp" --box '0,-4,0,40,40,16' -o a.r16)
    terrane "${small[@]}" --tile 16 --water
    expect_refusal 1 'describes a tiled job' "${small[@]}"
    terrane "${small[@]}" --overwrite
    expect_files a.r16 a.r16.json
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
