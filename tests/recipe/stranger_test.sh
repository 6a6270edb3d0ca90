#!/usr/bin/env bash
# A recipe on the disk: which files it may read, and where its names may lead.
source "$(dirname "$0")/../support/program.bash"

boulder=$tests/../recipes/models/boulder.vox
outside="outside the recipe's folder"

# Prints a recipe that names this model.
recipe_with() {
    cat <<END
terrane: 1
fields: {height: 0.5 + 1.5 * perlin(20.5)}
blocks: {stone: {}}
biomes: {land: {ground: stone}}
structures:
  rock:
    spacing: 20
    model: $1
END
}

digest() {
    terrane hash --box 0,0,0,40,9,40 --recipe "$@"
}

test_it_reads_nothing_outside_its_folder_unless_allowed() {
    mkdir -p art/models art-private
    cp "$boulder" art-private/a.vox
    ln -s ../art-private/a.vox art/link.vox
    ln -s ../art-private art/linked
    local name
    for name in ../art-private/a.vox '..\art-private\a.vox' models/../../art-private/a.vox \
        "$PWD/art-private/a.vox" link.vox linked/a.vox; do
        recipe_with "$name" >art/a.yaml
        expect_refusal 1 "art/a.yaml:8:12: ${name//\\//}: $outside" recipe check art/a.yaml
        terrane recipe check art/a.yaml --allow-outside-files >/dev/null
    done
}

test_a_message_does_not_tell_what_there_is_outside() {
    local name
    for name in ../missing.vox "$PWD/missing.vox" .. 'C:\models\a.vox'; do
        recipe_with "$name" >a.yaml
        expect_refusal 1 "$outside" recipe check a.yaml
    done
}

test_it_never_waits_on_a_pipe_or_a_device() {
    mkfifo pipe.vox
    ln -s /dev/null device.vox
    mkdir folder.vox
    local name
    for name in pipe.vox device.vox folder.vox; do
        recipe_with "$name" >a.yaml
        expect_refusal 1 'not an ordinary file' recipe check a.yaml
        expect_refusal 1 'not an ordinary file' recipe check a.yaml --allow-outside-files
    done
}

test_a_recipe_from_a_pipe_has_no_folder() {
    cp "$boulder" a.vox
    recipe_with a.vox >a.yaml
    expect_refusal 1 'has no folder' recipe check /dev/stdin <a.yaml
    expect_refusal 1 'has no folder' recipe check <(cat a.yaml)
    mkfifo pipe.yaml
    cat a.yaml >pipe.yaml &
    expect_refusal 1 'has no folder' recipe check pipe.yaml
    expect_equal "$(digest <(recipe_with builtin:boulder))" "$(digest a.yaml)"
}

test_a_path_is_taken_as_it_is_spelt() {
    local composed=$'mod\xc3\xa8les/\xec\x82\xb0 1.vox'
    local decomposed=$'mode\xcc\x80les/\xe1\x84\x89\xe1\x85\xa1\xe1\x86\xab 1.vox'
    local left=$'\xe2\x80\x9c' right=$'\xe2\x80\x9d' expected on_disk name
    expected=$(digest <(recipe_with builtin:boulder))
    for on_disk in "$composed" "$decomposed"; do
        rm -rf Ärger && mkdir -p "Ärger/$(dirname "$on_disk")"
        cp "$boulder" "Ärger/$on_disk"
        for name in "$on_disk" ".\\${on_disk//\//\\}" "$left$on_disk$right"; do
            recipe_with "$name" >Ärger/地図.yaml
            expect_equal "$(digest Ärger/地図.yaml)" "$expected"
        done
    done
}

test_its_names_choose_no_file_and_reach_no_code() {
    local name='../../x\"]]..os.exit()--'
    cat >a.yaml <<END
terrane: 1
fields: {height: 2}
blocks: {"$name": {luanti: "$name", minecraft: "$name"}}
biomes: {"$name": {ground: "$name"}}
END
    mkdir -p one/two/out
    local job=(export --recipe a.yaml --box '0,0,0,4,4,4') format
    expect_refusal 1 'not the id of a block' "${job[@]}" -o one/two/out/a.schem
    expect_refusal 1 'not the name of a node' "${job[@]}" -o one/two/out/a.luanti
    sed -i 's/{luanti: .*/{}}/' a.yaml
    for format in npy glb vox schem luanti; do
        terrane "${job[@]}" -o "one/two/out/a.$format" 2>/dev/null
    done
    terrane "${job[@]}" --weights biome -o one/two/out/biome.png 2>/dev/null
    terrane "${job[@]}" --weights ground -o one/two/out/ground.png 2>/dev/null
    expect_equal "$(find . -type f -not -path './one/two/out/*')" ./a.yaml
    expect_equal "$(find one -name '*[^a-zA-Z0-9_.-]*')" ''
    expect_equal "$(grep -rl os.exit --include '*.lua' --include '*.conf' --include '*.mt' one)" ''
    expect_equal "$(jq -r '.blocks[1].name' one/two/out/a.npy.json)" "${name/\\/}"
    expect_equal "$(jq -r '.weights[0].name' one/two/out/biome.png.json)" "${name/\\/}"
}

test_the_program_keeps_decimal_points_in_any_locale() {
    localedef -i de_DE -f ISO-8859-1 ./de_DE
    local german=(env LOCPATH="$PWD" LC_ALL=de_DE) line
    expect_equal "$("${german[@]}" locale decimal_point)" ,
    for line in 'probe --fields --json' 'probe --fields' 'map --size 9x9 --scale 0.5 --format png -o /dev/stdout'; do
        read -ra line <<<"$line --recipe meadow --set magnitude=7.5"
        expect_equal "$("${german[@]}" "$program" "${line[@]}" | cksum)" "$(terrane "${line[@]}" | cksum)"
    done
}

run_tests
