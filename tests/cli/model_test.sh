#!/usr/bin/env bash
# terrane model, and models named by a recipe on disk.
set -euo pipefail
terrane=$1
folder=$(mktemp -d)
trap 'rm -r "$folder"' EXIT
cd "$folder"

fail() {
    echo "$1" >&2
    exit 1
}

refuses() {
    local cause=$1 status=0
    shift
    "$terrane" "$@" >out 2>err || status=$?
    [[ $status == 1 && ! -s out ]] || fail "$*: status $status"
    grep -qF "$cause" err || fail "$*: $(cat err)"
}

# Two voxels, of colours 1 and 255, at (0, 0, 0) and (1, 2, 3) with Z up.
mkdir -p "my world/modèles"
model="my world/modèles/vieux pin.vox"
{
    printf 'VOX \x96\0\0\0MAIN\0\0\0\0\x30\0\0\0'
    printf 'SIZE\x0c\0\0\0\0\0\0\0\x02\0\0\0\x03\0\0\0\x04\0\0\0'
    printf 'XYZI\x0c\0\0\0\0\0\0\0\x02\0\0\0\0\0\0\x01\x01\x02\x03\xff'
} >"$model"

found=$("$terrane" model "$model" --json | jq -c '[.voxels, .size, [.colors[].color]]')
[[ $found == '[2,[2,4,3],["ffffff","111111"]]' ]] || fail "the JSON holds $found"
"$terrane" model "$model" | grep -F '2 x 4 x 3' >/dev/null || fail "the text lacks the size"

cat >"my world/recipe.yaml" <<'END'
terrane: 1
fields: {height: 0}
blocks: {stone: {}}
trees: {pine: {model: modèles/vieux pin.vox}}
biomes: {land: {ground: stone, trees: {kinds: pine, density: 1}}}
END
"$terrane" recipe check "my world/recipe.yaml" >/dev/null

truncate -s 60 "$model"
refuses "vieux pin.vox: the file is truncated" model "$model"
refuses "recipe.yaml:4:23: modèles/vieux pin.vox: the file is truncated" recipe check "my world/recipe.yaml"
truncate -s 2G "$model"
refuses "vieux pin.vox" model "$model"
refuses "recipe.yaml:4:23:" recipe check "my world/recipe.yaml"
rm "$model"
refuses "vieux pin.vox" model "$model"
refuses "recipe.yaml:4:23:" recipe check "my world/recipe.yaml"
refuses "not a MagicaVoxel file" model "my world/recipe.yaml"
refuses "my world" model "my world"
