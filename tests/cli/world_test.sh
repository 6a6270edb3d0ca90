#!/usr/bin/env bash
# The `world` commands and --world, as a script would use them.
set -euo pipefail
terrane=$1
source_folder=$(cd "$(dirname "$0")/../.." && pwd)
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"

fail() {
    echo "FAILED: $*" >&2
    exit 1
}

# Usage: refuses STATUS TEXT ARGUMENT...
refuses() {
    local status=0
    "$terrane" "${@:3}" >output 2>errors || status=$?
    [[ $status == "$1" ]] || fail "${*:3}: exit status $status, not $1"
    grep -qF -- "$2" errors || fail "${*:3}: \"$(<errors)\" lacks \"$2\""
}

ground_at() {
    "$terrane" probe --world home.terrane --at "$1" --json | jq -r '"\(.y) \(.ground)"'
}

mkdir recipe
cp "$source_folder/recipes/models/cabin.vox" recipe/house.vox
cat >recipe/flat.yaml <<'YAML'
terrane: 1
params:
  level: {value: 0, min: -50, max: 50}
fields: {height: level}
blocks: {stone: {}, brick: {}}
biomes:
  plain: {ground: [stone]}
structures:
  house: {model: house.vox, spacing: 64}
YAML

# A world needs no other file, and holds just what its recipe generates.
options=(--recipe recipe/flat.yaml --seed -7 --set level=5)
box=-70,0,-70,140,32,140
generated=$("$terrane" hash "${options[@]}" --box "$box")
"$terrane" world new home.terrane "${options[@]}"
"$terrane" hash --world home.terrane "${options[@]}" --box "$box" >output
echo "# A comment does not contradict the world." >>recipe/flat.yaml
"$terrane" hash --world home.terrane "${options[@]}" --box "$box" >output
mv recipe moved
[[ $("$terrane" hash --world home.terrane --box "$box") == "$generated" ]] || fail "another world"
"$terrane" world info home.terrane --json >output
jq -e '.seed == "-7" and .params.level == 5 and .files == ["house.vox"] and .chunks == 0' \
    output >/dev/null || fail "info gave $(<output)"

# A fill is seen by the commands that read terrain.
"$terrane" world fill home.terrane --box -33,100,-1,2,3,2 brick
[[ $(ground_at -33,-1) == "103 brick" && $(ground_at -34,-1) == "5 stone" ]] || fail "probe"
"$terrane" world info home.terrane --json >output
jq -e '.chunks == 4 and .bounds == [-64, 96, -32, 64, 32, 64]' output >/dev/null ||
    fail "info gave $(<output)"
"$terrane" world check home.terrane >output

# What is refused leaves the file as it was.
cp home.terrane before
info=$("$terrane" world info home.terrane --json)
fill=(world fill home.terrane --box "0,0,0,1,1,1")
refuses 1 "already exists" world new home.terrane
refuses 1 "seed" "${fill[@]}" brick --seed 7
refuses 1 "recipe" "${fill[@]}" brick --recipe meadow
refuses 1 "level" "${fill[@]}" brick --set level=6
refuses 1 "seed" hash --world home.terrane --box "$box" --seed 1
refuses 1 '"brick"' "${fill[@]}" brik
refuses 1 "262144" world fill home.terrane --box 0,0,0,100000,100,100000 brick
refuses 1 "not a Terrane world" world info moved/flat.yaml
refuses 1 "absent.terrane" world fill absent.terrane --box 0,0,0,1,1,1 brick
chmod a-w home.terrane
refuses 1 "read-only" "${fill[@]}" brick
chmod u+w home.terrane
cmp home.terrane before || fail "the file has changed"
(ulimit -f 40 && refuses 1 home.terrane world fill home.terrane --box 0,0,0,2000,1,500 brick)
[[ $("$terrane" world info home.terrane --json) == "$info" ]] || fail "the world has changed"
[[ $(echo ./*) == "./before ./errors ./home.terrane ./moved ./output" ]] || fail "litter:" ./*

# Damage is named, and not papered over.
sqlite3 home.terrane "UPDATE chunks SET data = zeroblob(40) WHERE x = -2 AND z = 0"
refuses 1 "chunk -2,3,0" world check home.terrane --json
jq -e '.faults | map(.chunk) == [[-2, 3, 0]]' output >/dev/null || fail "check gave $(<output)"
refuses 1 "chunk -2,3,0" hash --world home.terrane --box -64,96,0,32,32,32
refuses 1 "chunk -2,3,0" world fill home.terrane --box -64,96,0,32,32,32 brick
