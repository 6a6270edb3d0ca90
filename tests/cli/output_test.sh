#!/usr/bin/env bash
# An output file appears whole or not at all.
source "$(dirname "$0")/../support/program.bash"

test_a_failed_write_keeps_the_old_file_and_leaves_no_other() {
    for format in npy png r16 glb vox schem luanti; do
        [[ $format == luanti ]] || echo old >"a.$format"
        (
            ulimit -f 1
            expect_refusal 1 "a.$format: cannot write" export --recipe classic \
                --box 0,-64,0,64,256,64 -o "a.$format"
        )
        [[ $format == luanti ]] || { expect_equal "$(<"a.$format")" old && rm "a.$format"; }
        expect_no_files
    done
}

test_a_place_that_cannot_be_written_is_named() {
    mkdir folder.png
    expect_refusal 1 'none/a.png: cannot write' map --recipe "$ramp" -o none/a.png
    expect_refusal 1 'none/a.npy: cannot write' export --box 0,0,0,1,1,1 -o none/a.npy
    expect_refusal 1 'folder.png: cannot write' map --recipe "$ramp" -o folder.png
    if terrane recipe list >/dev/full 2>/dev/null; then fail 'a full standard output passed'; fi
    expect_files folder.png
}

test_a_world_is_not_replaced_by_mistake() {
    terrane world new home.png --recipe "$ramp"
    cp home.png copy
    expect_refusal 1 'is a world' export --recipe "$ramp" --box 0,0,0,1,1,1 -o home.png
    expect_refusal 1 'is a world' map --recipe "$ramp" -o home.png
    expect_refusal 1 'is a world' planet --size 8 -o home.png
    expect_refusal 1 'is a world' sheet --recipe "$ramp" --seeds 1..2 -o home.png
    cmp home.png copy
}

test_a_file_beside_an_export_replaces_a_world_only_when_asked() {
    local job=(export --recipe "$ramp" --box '0,0,0,1,1,1')
    terrane world new q.npy.json --recipe "$ramp"
    cp q.npy.json h.water.png
    expect_refusal 1 'q.npy.json is a world' "${job[@]}" -o q.npy
    expect_refusal 1 'q.npy.json is a world' "${job[@]}" -o q.npy --tile 16
    expect_refusal 1 'h.water.png is a world' "${job[@]}" -o h.png --water
    expect_files q.npy.json h.water.png
    cmp q.npy.json h.water.png
    expect_refusal 1 'q.npy.json is an input' "${job[@]}" --world q.npy.json -o q.npy --overwrite
    terrane "${job[@]}" -o q.npy --overwrite
    expect_equal "$(jq -r .format q.npy.json)" npy
}

test_an_input_is_not_replaced_under_any_name() {
    local said='is an input of this run' job=(export --box '0,0,0,1,1,1' --overwrite)
    mkdir art
    terrane map --recipe "$ramp" --size 9x9 -o art/m_x0_y0.png
    cat >art/p.yaml <<'END'
terrane: 1
images: {paint: {file: m_x0_y0.png}}
fields: {height: paint()}
blocks: {stone: {}}
biomes: {land: {ground: stone}}
END
    terrane world new art/w.terrane --recipe art/p.yaml
    cp -r art copy
    ln -s art/m_x0_y0.png link.png
    expect_refusal 1 "$said" map --recipe art/p.yaml -o ./art/m_x0_y0.png
    expect_refusal 1 "$said" map --recipe art/p.yaml -o link.png
    expect_refusal 1 "$said" sheet --recipe art/p.yaml --seeds 1..2 -o link.png
    expect_refusal 1 "$said" "${job[@]}" --recipe art/p.yaml --format npy -o art/p.yaml
    expect_refusal 1 "$said" "${job[@]}" --recipe art/p.yaml --tile 16 -o art/m.png
    expect_refusal 1 "$said" "${job[@]}" --world art/w.terrane --format npy -o art/w.terrane
    diff -r art copy
}

test_a_link_is_followed_and_a_pipe_is_written() {
    echo old >real.png
    ln -s real.png link.PNG
    terrane map --recipe "$ramp" --size 9x9 -o link.PNG
    terrane map --recipe "$ramp" --size 9x9 --format png -o /dev/stdout | cmp - real.png
    [[ -L link.PNG ]] || fail 'the link was replaced'
}

# Sends the signal once the program is waiting for it, and gives the exit status.
interrupt() {
    local signal=$1 status=0
    shift
    "$program" "$@" 2>"$scratch/complained" &
    until (($(sed -n 's/^SigCgt:\t/0x/p' /proc/$!/status) & 1 << 14)) &&
        [[ $(readlink /proc/$!/exe) == "$program" ]]; do sleep 0.01; done
    sleep 0.05
    kill -s "$signal" $!
    wait $! 2>/dev/null || status=$?
    echo "$status"
}

test_an_interrupted_job_leaves_nothing() {
    local endless=(--recipe classic --box '0,0,0,30000,64,30000')
    expect_equal "$(interrupt INT map --recipe classic --size 60000x60000 -o a.png)" 1
    expect_equal "$(interrupt INT hash "${endless[@]}" --order shuffle)" 1
    expect_equal "$(interrupt TERM export "${endless[@]}" -o a.luanti)" 1
    expect_equal "$(<"$scratch/complained")" 'terrane: interrupted'
    expect_no_files
}

test_ctrl_c_also_ends_a_job_that_cannot_stop_cleanly() {
    mkfifo unread
    expect_equal "$(interrupt INT map --recipe classic --size 9x9 --format png -o unread)" 130
}

run_tests
