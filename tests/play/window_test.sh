#!/usr/bin/env bash
# Plays in a real window: walks, digs, places, swims, quits, reopens and finds the edits.
#
# It watches the game through the world file, which a reader may open beside the writer. Each step
# ends against a wall or at a count, so the result is the same at any frame rate.
source "$(dirname "$0")/../support/window.bash"
needs jq
poll_seconds=0.25 # each look opens the world

player_is() {
    terrane world info "$world" --json | jq -e ".player | select(.) | .x -= $east | $1"
}

# Usage: ground_is X Z "Y BLOCK", with x counted from `east`.
ground_is() {
    [[ $(terrane probe --world "$world" --at "$((east + $1)),$2" --json |
        jq -r '"\(.y) \(.ground)"') == "$3" ]]
}

# Usage: hold KEY CONDITION
hold() {
    xdotool keydown "$1"
    wait_for player_is "$2"
    xdotool keyup "$1"
}

start_game() {
    open_window '^Terrane$' play --recipe pool.yaml --size 160x120 --range 32 --horizon 0 \
        --quality low "$@"
    wait_for grep -q "kept in" log
    world=$(sed -n 's/.*kept in //p' log)
}

quit_game() {
    xdotool key ctrl+q
    wait_for_exit
}

# From north to south: a wall at z < -3, a floor at y = 0, a pool from z = 4, and a wall from z = 10.
cat >pool.yaml <<'YAML'
terrane: 1
fields:
  height: 9 * clamp(-3 - z, 0, 1) - 6 * clamp(z - 3, 0, 1) + 15 * clamp(z - 9, 0, 1)
sea: {block: water, level: 0}
blocks: {stone: {}, brick: {color: "#a04030"}, water: {class: liquid}}
biomes:
  yard: {ground: [stone]}
YAML
east=1000000000000

unset XDG_RUNTIME_DIR
expect_refusal 1 'no display' play --recipe pool.yaml
expect_equal "$(wc -l <complained)" 1
[[ ! -e data ]] || fail "a world was made with no display"

start_display 400x300
start_game --at "$east.5,2,0.5" --look 0,-60
[[ $world == "$XDG_DATA_HOME"/terrane/* ]] || fail "the world is kept in $world"
wait_for player_is '.y == 0'

# Walk to the north wall, and dig a hole to fall into.
hold w '.z < -2.69 and .x == 0.5'
hold Down '.pitch < -89'
xdotool click 1
wait_for player_is '.y == -1'
ground_is 0 -3 "-1 stone" || fail "no hole"

# No block can be placed where the player stands. Flight turns on and off. Jump out of the hole.
xdotool key 2 click 3 key f
wait_for player_is '.flying'
xdotool key f
xdotool keydown s
hold space '.z > -1'

# Walk on south into the pool, swim across it, and dive to its bed.
wait_for player_is '.z > 9.69 and .y > -2 and .y < 0'
xdotool keyup s
hold c '.y == -6'
quit_game

# The position is kept. Place a brick on the bed, undo it, and place it again.
start_game --look 0,-45
wait_for player_is '.pitch == -45 and .y == -6 and .z > 9.69'
# Clicks do nothing until the ground has loaded, which a step back and forth shows.
xdotool keydown c
hold w '.z < 9.69'
hold s '.z > 9.69 and .y == -6'
xdotool keyup c key 2 click 3
wait_for ground_is 0 8 "-5 brick"
xdotool key z
wait_for ground_is 0 8 "-6 stone"
xdotool click 3
wait_for ground_is 0 8 "-5 brick"

# The mouse turns the view, and the window takes a new size, with the map and the help on it.
xdotool mousemove_relative 100 0
wait_for player_is '.yaw > 1 and .yaw < 90'
xdotool search --name '^Terrane$' windowsize --sync 200 150
screenshot_is_resized() {
    xdotool key m F2 F1
    od -An -tx1 -j16 -N8 "$(sed -n 's/^Saved //p' log | tail -n 1)" | grep "00 c8 00 00 00 96"
}
wait_for screenshot_is_resized
quit_game

ground_is 0 -3 "-1 stone" || fail "the hole is gone"
ground_is 0 8 "-5 brick" || fail "the brick is gone"
terrane world check "$world" >/dev/null
