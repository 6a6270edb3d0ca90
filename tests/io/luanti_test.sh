#!/usr/bin/env bash
# Luanti's own server, on loopback, loads an exported world and reads it back.
source "$(dirname "$0")/../support/program.bash"

# Debian's /usr/games/minetestserver is a wrapper that would listen on every address.
PATH=/usr/lib/minetest:$PATH:/usr/games
[[ -x /usr/lib/minetest/minetestserver ]] || needs /usr/lib/minetest/minetestserver
needs minetestmapper

# start_server WORLD: runs the server in the background, with the mod on standard input. Every step
# of the server runs the liquids and the active blocks, which it usually does once a second.
start_server() {
    mkdir -p "$1/worldmods/check"
    cat >"$1/worldmods/check/init.lua"
    echo 'name = check' >"$1/worldmods/check/mod.conf"
    cat >server.conf <<END
bind_address = 127.0.0.1
port = $((20000 + $$ % 10000))
ipv6_server = false
enable_ipv6 = false
server_announce = false
dedicated_server_step = 0.01
liquid_update = 0.001
abm_interval = 0.001
abm_time_budget = 100
active_block_mgmt_interval = 0.001
END
    rm -f server.log
    HOME=$PWD MINETEST_SUBGAME_PATH=/usr/share/games/minetest/games timeout 120 minetestserver \
        --config server.conf --world "$1" --logfile server.log >/dev/null 2>&1 &
    server=$!
}

# Runs the server until the mod on standard input has given its verdict.
ask_server() {
    start_server "$1"
    wait $server || true
    grep -q 'verdict: sound' server.log || fail "$(tail server.log)"
    if grep ERROR server.log; then fail 'the server logged errors'; fi
}

test_the_server_reads_the_same_blocks_and_light_with_no_game_installed() {
    terrane world new ramp.world --recipe "$ramp"
    terrane world fill ramp.world --box 10,-12,10,5,3,3 air    # a sealed room
    terrane world fill ramp.world --box 10,-11,11,1,1,1 lamp   # lit from one end
    terrane world fill ramp.world --box 20,14,-30,9,1,9 stone  # a roof in the open
    terrane export --world ramp.world --box -37,-20,-50,90,45,85 --format luanti -o land
    sed -i 's/^gameid = .*/gameid = not_installed/' land/world.mt
    ask_server land <<'END'
local function expected(x, y, z)
    if x < -37 or x > 52 or y < -20 or y > 24 or z < -50 or z > 34 then return "air" end
    if x == 10 and y == -11 and z == 11 then return "terrane:lamp" end
    if x >= 10 and x < 15 and y >= -12 and y < -9 and z >= 10 and z < 13 then return "air" end
    if x >= 20 and x < 29 and y == 14 and z >= -30 and z < -21 then return "terrane:stone" end
    local top = math.floor(x / 4 + z / 8 + 1 / 16)
    if y >= top then return y < 0 and "terrane:water" or "air" end
    if y < top - 1 then return "terrane:stone" end
    return top < 0 and "terrane:sand" or "terrane:turf"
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
    for name, node in pairs(minetest.registered_nodes) do
        for _, tile in ipairs(name:match("^terrane:") and node.tiles or {}) do
            local image = (tile.name or tile):match("^[^^]*")
            assert(io.open(minetest.get_modpath("terrane") .. "/textures/" .. image)):close()
        end
    end
    assert(light(0, 1, 0) == "15/0", "the open air")
    assert(light(0, 60, 0):match("^15/"), "the generated sky")
    assert(light(24, 13, -26) == "10/0", "five blocks in under the roof")
    assert(light(-20, -3, 0) == "13/0", "three blocks under water")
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

# The server's rays meet node boxes as it has turned and connected them.
test_shapes_lie_as_they_did() {
    sed '/^blocks:/a\
  stairs: {shape: stairs}\
  fence: {shape: fence}\
  door: {shape: door}\
  beam: {shape: log, boxes: [[4, 0, 4, 12, 16, 12]]}' "$ramp" >shapes.yaml
    terrane world new shapes.world --recipe shapes.yaml
    local x=0 name
    for name in 'stairs[facing='{north,east,south,west}',half='{bottom,top}']' 'beam[axis='{x,z}']' \
        'door[facing=east,open=true]' fence; do
        terrane world fill shapes.world --box $x,40,0,1,1,1 "$name"
        x=$((x + 2))
    done
    terrane world fill shapes.world --box 22,40,-1,1,1,1 stone
    terrane export --world shapes.world --box 0,38,-2,24,4,4 -o land.luanti
    sed -i 's/^gameid = .*/gameid = not_installed/' land.luanti/world.mt
    ask_server land.luanti <<'END'
-- Whether a place in the nth block is filled. It counts from the block's middle, in Terrane's axes.
local function fills(n, x, y, z)
    local at = vector.new(2 * n + x, 40 + y, -1 - z)
    return minetest.raycast(at, vector.offset(at, 0.001, 0.001, 0.001), false, false)() ~= nil
end

local function check()
    for i, way in ipairs({{0, -0.3}, {0.3, 0}, {0, 0.3}, {-0.3, 0}}) do
        for half, y in ipairs({0.3, -0.3}) do
            local n = 2 * i + half - 3
            assert(minetest.get_node(vector.new(2 * n, 40, -1)).name == "terrane:stairs", "node " .. n)
            assert(fills(n, way[1], y, way[2]) and not fills(n, -way[1], y, -way[2]), "stairs " .. n)
        end
    end
    assert(fills(8, 0.4, 0, 0) and not fills(8, 0, 0.4, 0), "axis x")
    assert(fills(9, 0, 0, 0.4) and not fills(9, 0, 0.4, 0), "axis z")
    assert(fills(10, 0, 0, -0.4) and not fills(10, 0, 0, 0.4), "door")
    assert(fills(11, 0, 0, -0.4) and not fills(11, 0, 0, 0.4), "fence")
end

minetest.after(0, minetest.emerge_area, {x = -1, y = 38, z = -3}, {x = 25, y = 42, z = 3},
    function(_, _, remaining)
        if remaining > 0 then return end
        local sound, fault = pcall(check)
        minetest.log("action", "verdict: " .. (sound and "sound" or fault))
        minetest.request_shutdown()
    end)
END
}

# A sea that the box cuts on three sides, a stream that steps down the slope, a tree and some kelp.
export_shore() {
    sed '/^blocks:/a\
  icicle: {class: plant, luanti: air}\
  log: {luanti: "default:tree"}\
  leaves: {class: clear, luanti: "default:leaves"}\
  kelp: {class: plant, liquid: water, luanti: "default:water_source"}' "$ramp" >shore.yaml
    terrane world new shore.world --recipe shore.yaml
    terrane world fill shore.world --box 4,1,0,4,1,1 water
    terrane world fill shore.world --box 8,2,0,4,1,1 water
    terrane world fill shore.world --box 1,5,-7,3,2,3 leaves
    terrane world fill shore.world --box 2,5,-6,1,1,1 log
    terrane world fill shore.world --box -12,-3,0,1,2,1 kelp
    terrane export --world shore.world --box -14,-8,-8,28,16,16 -o land.luanti
}

# watch_shore LEAVES GROUND: after a minute's worth of steps, all water and leaves are where they
# were, and these are the names of the leaves and of the dry ground.
watch_shore() {
    { echo "local leaves, ground = '$1', '$2'" && cat; } <<'END' | ask_server land.luanti
local low, high = vector.new(-16, -16, -16), vector.new(15, 15, 15)
local function find(name) return minetest.find_nodes_in_area(low, high, name) end
local function census()
    return minetest.serialize({find("terrane:water"), find(leaves), #find("group:liquid")})
end

-- An ordinary liquid, far from the rest, shows that the server has run its liquids long enough.
for _, kind in ipairs({"source", "flowing"}) do
    minetest.register_node("check:" .. kind, {liquidtype = kind, paramtype2 = "flowingliquid",
        liquid_alternative_source = "check:source", liquid_alternative_flowing = "check:flowing"})
end
minetest.register_on_mods_loaded(function()
    for _, abm in ipairs(minetest.registered_abms) do abm.interval = abm.interval / 100 end
end)

local before, steps
local function begin()
    before, steps = census(), 0
    for _, at in ipairs(find("terrane:water")) do minetest.transforming_liquid_add(at) end
    for x = -1, 0 do for y = -1, 0 do for z = -1, 0 do
        minetest.forceload_block(vector.new(x, y, z), true)
    end end end
    minetest.set_node(vector.new(40, 40, 0), {name = "check:source"})
    minetest.remove_node(vector.new(2, 5, 5)) -- the log
end

local function check()
    assert(minetest.get_node(vector.new(40, -20, 0)).name == "check:flowing", "liquids stood still")
    assert(#find("terrane:water") > 100 and #find(leaves) == 17, "the water or the leaves are gone")
    assert(census() == before, "water or leaves have moved")
    for _, at in ipairs(find(leaves)) do
        assert(not minetest.get_node_timer(at):is_started(), "leaves have begun to decay")
    end
    assert(minetest.get_node(vector.new(12, 2, -1)).name == ground, "the ground")
    assert((minetest.registered_nodes["terrane:icicle"].name == "air") == (ground ~= "terrane:turf"),
        "the recipe's names hold only in another game")
    local root = minetest.get_node(vector.new(-12, -4, -1))
    assert(root.name == "terrane:kelp_ON_sand" and root.param2 == 32, "the kelp's root")
    assert(minetest.get_node(vector.new(-12, -3, -1)).name == "terrane:water", "around the kelp")
end

minetest.after(0, minetest.emerge_area, vector.new(-32, -32, -32), vector.new(47, 47, 47),
    function(_, _, remaining) if remaining == 0 then minetest.after(0, begin) end end)
minetest.register_globalstep(function()
    steps = steps and steps + 1
    if steps == 100 then
        local sound, fault = pcall(check)
        minetest.log("action", "verdict: " .. (sound and "sound" or fault))
        minetest.request_shutdown()
    end
end)
END
}

test_water_and_leaves_stay_put_for_a_minute() {
    export_shore
    watch_shore terrane:leaves terrane:turf
}

test_in_minetest_game_blocks_become_its_nodes_and_still_stay_put() {
    export_shore
    rm -r land.luanti/game
    watch_shore default:leaves default:dirt_with_grass
}

test_the_map_of_a_running_server_is_not_replaced() {
    local job=(export --recipe "$ramp" --box '0,0,0,8,8,8' -o land.luanti --overwrite) map
    terrane "${job[@]}"
    start_server land.luanti <<'END'
minetest.after(0, minetest.log, "action", "now idle")
minetest.register_globalstep(function()
    if io.open(minetest.get_worldpath() .. "/stop") then minetest.request_shutdown() end
end)
END
    until grep -qs 'now idle' server.log; do
        kill -0 $server || fail "$(tail server.log)"
        sleep 0.05
    done
    map=$(stat -c %i land.luanti/map.sqlite)
    (expect_refusal 1 'is open in Luanti' "${job[@]}") || map=replaced
    touch land.luanti/stop
    wait $server
    expect_equal "$(stat -c %i land.luanti/map.sqlite)" "$map"
    terrane "${job[@]}"
}

test_a_name_that_no_node_could_have_is_refused() {
    sed 's/"default:sand"/Desert Sand/' "$ramp" >typed.yaml
    expect_refusal 1 'blocks.sand.luanti: "Desert Sand"' export --recipe typed.yaml \
        --box 0,0,0,8,8,8 -o land.luanti
    expect_files typed.yaml
}

test_the_mapper_draws_the_sea_to_the_north_west() {
    terrane export --recipe "$ramp" --box -32,-16,-32,64,32,64 -o land.luanti
    minetestmapper -i land.luanti -o map.bmp --colors land.luanti/worldmods/terrane/colors.txt \
        --noshading --geometry -32:-32+64+64
    # A BMP has its bottom row first, and blue before green. The shore is where 2x + z = 0.
    pixel() {
        od -An -tu1 -N3 -j $((54 + ((31 - $2) * 64 + $1 + 32) * 3)) map.bmp | xargs
    }
    expect_equal "$(pixel 0 -20)/$(pixel -20 0)" '192 96 32/192 96 32'
    expect_equal "$(pixel 0 20)/$(pixel 20 0)" '64 160 64/64 160 64'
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
    expect_refusal 1 'not closed cleanly' "${job[@]}" -o land --overwrite
    rm -r land/map.sqlite-journal land/game
    echo mine | tee land/map_meta.txt >land/worldmods/terrane/textures/mine.png
    terrane "${job[@]}" -o land --overwrite
    expect_equal "$(head -c 6 land/map.sqlite)" SQLite
    ls land/players.sqlite land/worldmods/mine/init.lua >/dev/null
    grep -q load_mod_mine land/world.mt
    expect_equal "$(cat land/map_meta.txt land/worldmods/terrane/textures/mine.png | xargs)" 'mine mine'
    [[ ! -e land/game ]] || fail 'the player had chosen another game'
    sed -i 's/^backend = .*/backend = leveldb/' land/world.mt
    expect_refusal 1 'keeps the map in leveldb' "${job[@]}" -o land --overwrite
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
