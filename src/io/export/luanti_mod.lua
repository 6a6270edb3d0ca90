-- Registers the nodes of a world that Terrane exported, and starts players on its land. Everything
-- particular to the world is in world.json.
local file = assert(io.open(minetest.get_modpath("terrane") .. "/world.json"))
local world = minetest.parse_json(file:read("*a"))
file:close()

local function texture(block, side)
    return block.node:gsub(":", "_") .. "_" .. side .. ".png"
end

local function sides(block)
    return {texture(block, "top"), texture(block, "bottom"), texture(block, "side")}
end

-- What each class of block adds to a plain cube.
local classes = {}

function classes.solid() end

function classes.clear(node, block)
    node.sunlight_propagates = not block.sways
    node.paramtype = "light"
    node.drawtype = block.sways and "allfaces" or "glasslike"
    node.tiles = {texture(block, "side")}
    node.use_texture_alpha = "clip"
    node.waving = block.sways and 2 or 0
end

function classes.plant(node, block)
    node.paramtype = "light"
    node.sunlight_propagates = true
    node.walkable = false
    node.buildable_to = true
    node.groups = {dig_immediate = 3}
    node.tiles = {texture(block, "side")}
    node.inventory_image = texture(block, "side")
    node.use_texture_alpha = "clip"
    if block.shape == "flat" then
        node.drawtype = "nodebox"
        node.node_box = {type = "fixed", fixed = {-0.5, -0.5, -0.5, 0.5, -0.47, 0.5}}
    else
        -- Luanti scales a plant from its foot, which would part a hanging one from its ceiling.
        local is_upright = block.shape == "upright"
        node.drawtype = "plantlike"
        node.visual_scale = is_upright and block.height or 1
        node.waving = is_upright and block.sways and 1 or 0
    end
end

-- A range of 0 keeps a liquid where it is. Otherwise every step of a river would flood its banks,
-- and the sea would pour from the sides of the box.
function classes.liquid(node, block)
    node.paramtype = "light"
    node.drawtype = "liquid"
    node.liquidtype = "source"
    node.liquid_alternative_source = block.node
    node.liquid_alternative_flowing = block.node
    node.liquid_range = 0
    node.liquid_renewable = false
    node.liquid_viscosity = 1
    node.walkable, node.pointable, node.diggable = false, false, false
    node.buildable_to = true
    node.post_effect_color = block.color .. "80"
    local image = texture(block, "top") .. (block.glow == 0 and "^[opacity:192" or "")
    node.tiles = {{name = image, backface_culling = false}, image}
    node.use_texture_alpha = block.glow == 0 and "blend" or "opaque"
    if block.flowing then
        -- It is only drawn and swum in as a liquid, or the engine would dry it up.
        node.liquidtype, node.liquid_range = "none", 8
        node.liquid_move_physics, node.move_resistance = true, 1
        node.drawtype, node.paramtype2 = "flowingliquid", "flowingliquid"
        node.liquid_alternative_source = block.source
        node.special_tiles = node.tiles
    end
end

local function cube(block)
    return {description = block.name, tiles = sides(block), light_source = block.glow,
            groups = {dig_immediate = 2}, is_ground_content = false}
end

-- Fences and panes reach for the mod's own nodes, and for those of a game that stand in for them.
local joined_groups = {"group:terrane_joined", "group:fence", "group:pane", "group:stone",
                       "group:wood", "group:tree"}

local function add_shape(node, block)
    node.paramtype2 = block.facedir and "facedir" or nil
    node.walkable = block.collides
    node.groups.terrane_joined = block.takes_arms and 1 or nil
    if block.node_box then
        node.drawtype, node.node_box = "nodebox", block.node_box
        node.paramtype = "light"
        node.sunlight_propagates = block.passes_sun
        node.connects_to = block.node_box.type == "connected" and joined_groups or nil
    end
end

-- A state that shares another's node is listed as false.
local nodes = {}
for _, block in ipairs(world.blocks) do
    nodes[#nodes + 1] = block or nil
end

for _, block in ipairs(nodes) do
    local node = cube(block)
    classes[block.class](node, block)
    add_shape(node, block)
    if block.flowing and block.flowing ~= block.node then
        minetest.register_alias(block.node, block.flowing)
    else
        minetest.register_node(block.node, node)
    end
end

-- Ground that draws the water plant above it, as many sixteenths of a node tall as its param2.
for _, pair in ipairs(world.rooted) do
    local ground, plant = world.blocks[pair.ground], world.blocks[pair.plant]
    local node = cube(ground)
    node.drawtype = "plantlike_rooted"
    node.paramtype2 = "leveled"
    node.special_tiles = {{name = texture(plant, "side"), tileable_vertical = true}}
    node.drop = ground.node
    minetest.register_node(pair.node, node)
end

-- Where the game has the node that the recipe names, the map loads as that node. Liquids stay as
-- they are, since the game's own would flow.
local function use_nodes_of_game()
    for _, block in ipairs(nodes) do
        local theirs = minetest.registered_nodes[block.luanti or ""]
        if theirs and theirs.liquidtype == "none" and block.class ~= "liquid"
                and theirs.mod_origin ~= "terrane" then
            minetest.register_alias_force(block.node, theirs.name)
        end
    end
end

minetest.register_on_mods_loaded(function()
    if table.indexof(minetest.get_dir_list(minetest.get_worldpath(), true), "game") < 0 then
        use_nodes_of_game()
    end
    -- The engine looks these up even when it generates nothing.
    for _, name in ipairs({"mapgen_stone", "mapgen_water_source", "mapgen_river_water_source"}) do
        if not minetest.registered_nodes[name] then
            minetest.register_alias(name, "air")
        end
    end
end)

-- There is only air beyond the box, so players must start on the exported land.
local function place(player)
    local at = vector.new(unpack(world.start))
    local function is_solid(rise)
        local position = vector.offset(at, 0, rise, 0)
        minetest.load_area(position)
        return (minetest.registered_nodes[minetest.get_node(position).name] or {}).walkable
    end
    while is_solid(0) or is_solid(1) do
        at.y = at.y + 1
    end
    player:set_pos(at)
    return true
end
minetest.register_on_newplayer(place)
minetest.register_on_respawnplayer(place)
