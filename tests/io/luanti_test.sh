#!/usr/bin/env bash
# Luanti's own server, on loopback, loads an exported world and reads it back.
source "$(dirname "$0")/../support/program.bash"

# Debian's /usr/games/minetestserver is a wrapper that would listen on every address.
PATH=/usr/lib/minetest:$PATH:/usr/games
[[ -x /usr/lib/minetest/minetestserver ]] || needs /usr/lib/minetest/minetestserver
needs minetestmapper

# Runs the server on the world until the mod on standard input has given its verdict.
ask_server() {
    mkdir "$1/worldmods/check"
    cat >"$1/worldmods/check/init.lua"
    cat >server.conf <<END
bind_address = 127.0.0.1
port = $((20000 + $$ % 10000))
ipv6_server = false
enable_ipv6 = false
server_announce = false
END
    HOME=$PWD MINETEST_SUBGAME_PATH=/usr/share/games/minetest/games timeout 120 minetestserver \
        --config server.conf --world "$1" --logfile server.log >/dev/null 2>&1 || true
    grep -q 'verdict: sound' server.log || fail "$(tail server.log)"
    if grep ERROR server.log; then fail 'the server logged errors'; fi
}

test_the_server_reads_the_same_blocks_and_light() {
    terrane world new ramp.world --recipe "$ramp"
    terrane world fill ramp.world --box 10,-12,10,5,3,3 air    # a sealed room
    terrane world fill ramp.world --box 10,-11,11,1,1,1 lamp   # lit from one end
    terrane world fill ramp.world --box 20,14,-30,9,1,9 stone  # a roof in the open
    terrane export --world ramp.world --box -37,-20,-50,90,45,85 --format luanti -o land
    ask_server land <<'END'
local function expected(x, y, z)
    if x < -37 or x > 52 or y < -20 or y > 24 or z < -50 or z > 34 then return "air" end
    if x == 10 and y == -11 and z == 11 then return "default:meselamp" end
    if x >= 10 and x < 15 and y >= -12 and y < -9 and z >= 10 and z < 13 then return "air" end
    if x >= 20 and x < 29 and y == 14 and z >= -30 and z < -21 then return "default:stone" end
    local top = math.floor(x / 4 + z / 8 + 1 / 16)
    if y >= top then return y < 0 and "default:water_source" or "air" end
    if y < top - 1 then return "default:stone" end
    return top < 0 and "default:sand" or "default:dirt_with_grass"
end

-- By day, and by night.
local function light(x, y, z)
    local both = minetest.get_node({x = x, y = y, z = -1 - z}).param1
    return both % 16 .. "/" .. math.floor(both / 16)
end

local function check()
    for x = -38, 53 do for y = -21, 25 do for z = -51, 35 do
        local name = minetest.get_node({x = x, y = y, z = -1 - z}).name
        assert(name == expected(x, y, z), name .. " at " .. x .. "," .. y .. "," .. z)
    end end end
    assert(light(0, 1, 0) == "15/0", "the open air")
    assert(light(0, 60, 0):match("^15/"), "the generated sky")
    assert(light(24, 13, -26) == "10/0", "five blocks in under the roof")
    assert(light(-20, -3, 0) == "12/0", "three blocks under water")
    assert(light(14, -11, 11) == "10/10", "four from the lamp")
end

minetest.after(0, minetest.emerge_area, {x = -38, y = -21, z = -36}, {x = 53, y = 60, z = 50},
    function(_, _, remaining)
        if remaining > 0 then return end
        local sound, fault = pcall(check)
        minetest.log("action", "verdict: " .. (sound and "sound" or fault))
        minetest.request_shutdown()
    end)
END
}

test_the_mapper_draws_the_sea_to_the_north_west() {
    terrane export --recipe "$ramp" --box -32,-16,-32,64,32,64 -o land.luanti
    printf 'default:water_source 0 0 255\ndefault:dirt_with_grass 0 255 0\n' >colors.txt
    minetestmapper -i land.luanti -o map.bmp --colors colors.txt --noshading --geometry -32:-32+64+64
    # A BMP has its bottom row first, and blue before green. The shore is where 2x + z = 0.
    pixel() {
        od -An -tu1 -N3 -j $((54 + ((31 - $2) * 64 + $1 + 32) * 3)) map.bmp | xargs
    }
    expect_equal "$(pixel 0 -20)/$(pixel -20 0)" '255 0 0/255 0 0'
    expect_equal "$(pixel 0 20)/$(pixel 20 0)" '0 255 0/0 255 0'
}

test_only_the_map_of_an_earlier_export_is_replaced_and_only_when_asked() {
    local job=(export --recipe "$ramp" --box '0,0,0,8,8,8' --format luanti)
    terrane "${job[@]}" -o land/
    touch land/players.sqlite
    expect_refusal 1 --overwrite "${job[@]}" -o land
    [[ -e land/players.sqlite ]] || fail 'the world was touched'
    mkdir land/worldmods/mine && touch land/worldmods/mine/init.lua
    echo 'load_mod_mine = true' >>land/world.mt
    echo old | tee land/map.sqlite >land/map.sqlite-journal
    expect_refusal 1 'open in Luanti' "${job[@]}" -o land --overwrite
    rm land/map.sqlite-journal
    terrane "${job[@]}" -o land --overwrite
    expect_equal "$(head -c 6 land/map.sqlite)" SQLite
    ls land/players.sqlite land/worldmods/mine/init.lua >/dev/null
    grep -q load_mod_mine land/world.mt
    rm land/terrane.json
    expect_refusal 1 'did not export' "${job[@]}" -o land --overwrite
    mkdir photos && touch photos/cat
    expect_refusal 1 'neither an empty folder' "${job[@]}" -o photos --overwrite
    expect_files land photos
}

test_a_world_that_holds_an_input_is_never_replaced() {
    local job=(export --box '0,0,0,8,8,8' --format luanti -o land --overwrite)
    terrane "${job[@]}" --recipe "$ramp"
    cp "$ramp" land/worldmods/ramp.yaml
    terrane world new land/ramp.world --recipe "$ramp"
    expect_refusal 1 'an input of this run' "${job[@]}" --recipe land/worldmods/ramp.yaml
    expect_refusal 1 'an input of this run' "${job[@]}" --world land/ramp.world
    [[ -e land/worldmods/ramp.yaml && -e land/ramp.world ]] || fail 'an input is gone'
}

test_a_far_box_moves_into_the_world() {
    terrane export --recipe "$ramp" --box 1000000000000,0,0,8,8,8 -o far.luanti 2>notice
    grep -q 'moved by -1000000000000,0,0' notice || fail "$(<notice)"
}

run_tests
