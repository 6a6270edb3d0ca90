# Continents with coasts, plains, hills and mountain ranges, and the climates that clothe them.
#
# A block is a metre, and the sea is at y = 0. Read from the top: slow noises lay out the land,
# climate follows from it, and biomes from the climate.
terrane: 2

params:
  relief: {value: 720, min: 0, max: 1500}     # how high the ranges rise
  land: {value: 0.1, min: -0.6, max: 0.6}     # more land, or more sea
  warmth: {value: 0, min: -0.5, max: 0.5}
  wetness: {value: 0, min: -0.5, max: 0.5}

curves:
  # From the deep sea, over the shelf and the beach, to the inland plains.
  shelf: [[-1, -130], [-0.3, -60], [-0.1, -14], [-0.02, -4], [0.015, 2], [0.1, 12], [0.35, 50], [1, 120]]
  # Caverns come in storeys, each with a flat floor and a vault.
  storey: [[0, -0.8], [5, -0.8], [12, 0.06], [26, 0.06], [52, -0.16], [76, -0.8]]

fields:
  # Shape. Warping bends the noises' round blobs into peninsulas and winding ranges.
  drift_x: fbm(perlin, wavelength=4200, octaves=3, amplitude=1300)
  drift_z: fbm(perlin, wavelength=4200, octaves=3, amplitude=1300)
  continent: >
    land + warp(fbm(simplex, wavelength=19000, octaves=3), drift_x, drift_z)
    + fbm(perlin, wavelength=2600, octaves=6, persistence=0.55, amplitude=0.34)
  inland: smoothstep(0, 0.25, continent)
  belts: warp(simplex(wavelength=17000), drift_x, drift_z)
  ranges: >
    smoothstep(0.75, 0.05, abs(belts)) * smoothstep(-0.55, 0.25, perlin(wavelength=9000))
    * smoothstep(-0.3, 0.2, continent)
  # Inland a range stands on a plinth. At the coast it sinks, into fjords and chains of islands.
  plinth: mix(-0.62, 0.3, smoothstep(-0.12, 0.33, continent))
  peaks: ridged(perlin, wavelength=2600, octaves=6, persistence=0.48)
  hilly: inland * smoothstep(-0.25, 0.45, perlin(wavelength=3800) + ranges)
  hills: fbm(perlin, wavelength=620, octaves=4, persistence=0.45)
  bumps: fbm(perlin, wavelength=56, octaves=3)
  height: >
    shelf(continent, smooth=1) + relief * ranges * max(plinth + 0.9 * peaks, -0.08)
    + hilly * (34 + 70 * hills) + bumps * (1.6 + 2.5 * hilly + 7 * ranges)

  # Climate, from 0 to 1. The fray makes borders ragged; it is too slight to set ice beside desert.
  fray: fbm(perlin, wavelength=260, octaves=6, persistence=0.68)
  grit: perlin(wavelength=9)
  latitude: 0.56 + warmth + fbm(perlin, wavelength=15000, octaves=2, persistence=0.35, amplitude=0.85)
  temperature: clamp(latitude, 0.06, 0.96) - max(elevation - 40, 0) / 850 - 0.08 * ranges + 0.05 * fray
  rain: 0.48 + wetness + fbm(perlin, wavelength=6500, octaves=3, amplitude=0.95) + 0.12 * ranges
  moisture: rain + 0.12 * smoothstep(70, 0, water_distance) + fbm(perlin, wavelength=310, octaves=6, persistence=0.68, amplitude=0.1)
  wash: above_water < 0 or (above_water < 0.9 and water_distance < min(discharge, 14) * (3 * bumps + 0.3 * grit))

  # Altitudes that fall toward the poles. The highest peaks are white in any climate.
  snow_line: 150 + 300 * clamp(latitude) + 90 * fray + 8 * grit
  tree_line: snow_line - 90
  spawn: 20 < elevation < 180 and ranges > 0.25 and 0.38 < latitude < 0.62 and 0.42 < rain < 0.7

  # What grows. Trees shrink toward the tree line, and end at it.
  groves: fbm(perlin, wavelength=170, octaves=3, amplitude=2)
  woods: smoothstep(-0.6, -0.25, groves)
  copses: smoothstep(0.35, 0.7, groves)
  stands: perlin(wavelength=230, amplitude=2)
  # Floods keep most of a large river's banks as meadow.
  flooded: smoothstep(70, 25, water_distance) * smoothstep(1, 4, discharge) * smoothstep(7, 3, above_water) * smoothstep(0.45, 0.2, groves)
  vigour: smoothstep(tree_line + 60, tree_line - 70, elevation) * (1 + 0.12 * groves) * (1 - flooded)
  banks: smoothstep(16, 3, water_distance) * (above_water < 6)
  tufts: clamp(1 + perlin(wavelength=13, amplitude=2.4), 0, 2)
  blooms: perlin(wavelength=38)
  drifts: smoothstep(0.05, 0.45, perlin(wavelength=23))
  reef: smoothstep(-0.3, 0.2, blooms) * tufts * (3 < water_depth < 40)

  # Under the ground. These read y, and `depth` is how far below the heightmap a point lies.
  depth: elevation - y
  pillars: smoothstep(0.25, 0.7, perlin3(wavelength=27, stretch=5))
  cave_walls: fbm(perlin3, wavelength=30, octaves=2, stretch=0.6, amplitude=0.09) - 0.4 * pillars
  cave_damp: perlin3(wavelength=330, stretch=0.5)
  cave_vigour: perlin3(wavelength=270, stretch=0.6)
  craggy: smoothstep(0.85, 1.25, slope) * smoothstep(0.1, 0.3, ranges) * smoothstep(-0.05, 0.2, perlin(wavelength=260)) * smoothstep(6, 20, water_distance)
  hoodoos: smoothstep(0.15, 0.4, perlin(wavelength=210))
  fins: smoothstep(0.02, 0.16, perlin(wavelength=300)) * smoothstep(0.6, 0.3, slope)

sea: {level: 0, block: water}

water:
  model: watersheds
  falling_block: waterfall
  rain: 2.8 * rain
  evaporation: 1.2 * max(temperature, 0)
  # Dry lowlands erode little, so they keep their dunes and mesas.
  erosion: clamp(0.1 + smoothstep(0.25, 0.45, rain) + smoothstep(0.6, 0.5, latitude) + 4 * ranges)
  bumps: fbm(perlin, wavelength=52, octaves=4, persistence=0.56, amplitude=5)

blocks:
  stone: {color: 85837f, texture: rock, minecraft: stone, luanti: "default:stone"}
  dirt: {color: 7a5a3c, texture: soil, minecraft: dirt, luanti: "default:dirt"}
  grass: {color: e0e0e0, tint: foliage, top: turf, side: {pattern: fringe, color: 7a5a3c}, bottom: {pattern: soil, color: 7a5a3c}, minecraft: grass_block, luanti: "default:dirt_with_grass"}
  podzol: {color: 62552f, top: turf, side: {pattern: fringe, color: 7a5a3c}, minecraft: podzol, luanti: "default:dirt_with_coniferous_litter"}
  mud: {color: 4f4534, texture: soil, minecraft: mud, luanti: "default:dirt"}
  clay: {color: 9a9a96, texture: soil, minecraft: clay, luanti: "default:clay"}
  sand: {color: dccb98, texture: sand, minecraft: sand, luanti: "default:sand"}
  sandstone: {color: cdb584, texture: layers, minecraft: sandstone, luanti: "default:sandstone"}
  red_sand: {color: c1733f, texture: sand, minecraft: red_sand, luanti: "default:desert_sand"}
  terracotta: {color: a85c3a, texture: layers, minecraft: terracotta, luanti: "default:desert_stone"}
  gravel: {color: 8c867d, texture: pebbles, minecraft: gravel, luanti: "default:gravel"}
  snow: {color: f2f5fa, texture: sand, minecraft: snow_block, luanti: "default:snowblock"}
  water: {class: liquid, color: e0e0e0, tint: water, minecraft: water, luanti: "default:water_source"}
  waterfall: {class: liquid, color: ffffff, tint: water, falling: true, minecraft: water, luanti: "default:water_source"}

  oak_log: {color: 6b5236, shape: log, texture: bark, top: rings, minecraft: oak_log, luanti: "default:tree"}
  birch_log: {color: dedacd, shape: log, texture: dashes, top: rings, minecraft: birch_log, luanti: "default:aspen_tree"}
  spruce_log: {color: 54402e, shape: log, texture: bark, top: rings, minecraft: spruce_log, luanti: "default:pine_tree"}
  pine_log: {color: 8a5b3a, shape: log, texture: bark, top: rings, minecraft: spruce_log, luanti: "default:pine_tree"}
  jungle_log: {color: 857254, shape: log, texture: bark, top: rings, minecraft: jungle_log, luanti: "default:jungletree"}
  acacia_log: {color: 73655a, shape: log, texture: bark, top: rings, minecraft: acacia_log, luanti: "default:acacia_tree"}
  palm_log: {color: 9c8560, shape: log, texture: layers, top: rings, minecraft: jungle_log, luanti: "default:jungletree"}
  cactus: {color: 5a8a48, texture: ribs, minecraft: moss_block, luanti: "default:cactus"}
  oak_leaves: {class: clear, color: c4d0c0, tint: foliage, minecraft: oak_leaves, luanti: "default:leaves"}
  dark_leaves: {class: clear, color: a4bcb0, tint: foliage, minecraft: dark_oak_leaves, luanti: "default:leaves"}
  birch_leaves: {class: clear, color: 8ab04a, texture: leaves, minecraft: birch_leaves, luanti: "default:aspen_leaves"}
  golden_leaves: {class: clear, color: d4ac38, texture: leaves, minecraft: birch_leaves, luanti: "default:aspen_leaves"}
  copper_leaves: {class: clear, color: b0622c, texture: leaves, minecraft: oak_leaves, luanti: "default:leaves"}
  blossom: {class: clear, color: eab8c8, texture: leaves, minecraft: cherry_leaves, luanti: "default:aspen_leaves"}
  willow_leaves: {class: clear, color: 7f9c54, texture: leaves, minecraft: oak_leaves, luanti: "default:leaves"}
  spruce_needles: {class: clear, color: 3f6e48, texture: needles, minecraft: spruce_leaves, luanti: "default:pine_needles"}
  pine_needles: {class: clear, color: 4a7440, texture: needles, minecraft: spruce_leaves, luanti: "default:pine_needles"}
  snowy_needles: {class: clear, color: e6eef2, top: sand, side: {pattern: fringe, color: 3f6e48}, minecraft: spruce_leaves, luanti: "default:pine_needles"}
  jungle_leaves: {class: clear, color: 3a8430, texture: leaves, minecraft: jungle_leaves, luanti: "default:jungleleaves"}
  acacia_leaves: {class: clear, color: 74883a, texture: leaves, minecraft: acacia_leaves, luanti: "default:acacia_leaves"}
  palm_leaves: {class: clear, color: 5c9c36, texture: leaves, minecraft: jungle_leaves, luanti: "default:jungleleaves"}

  tall_grass: {class: plant, color: ffffe8, tint: foliage, width: 1.2, minecraft: short_grass, luanti: "default:grass_4"}
  dry_grass: {class: plant, color: c9b468, height: 1.1, minecraft: short_grass, luanti: "default:dry_grass_4"}
  fern: {class: plant, color: d8e8d8, tint: foliage, texture: fronds, width: 1.3, minecraft: fern, luanti: "default:fern_2"}
  heather: {class: plant, color: 94628c, texture: bush, height: 0.6, minecraft: allium, luanti: "flowers:viola"}
  poppy: {class: plant, color: dc3426, texture: blossoms, height: 0.8, minecraft: poppy, luanti: "flowers:rose"}
  buttercup: {class: plant, color: f6d232, texture: blossoms, height: 0.7, minecraft: dandelion, luanti: "flowers:dandelion_yellow"}
  daisy: {class: plant, color: f6f4ec, texture: blossoms, height: 0.7, minecraft: oxeye_daisy, luanti: "flowers:dandelion_white"}
  bluebell: {class: plant, color: 6474dc, texture: blossoms, height: 0.7, minecraft: cornflower, luanti: "flowers:geranium"}
  lupin: {class: plant, color: 9660d0, texture: spires, height: 1.2, minecraft: allium, luanti: "flowers:viola"}
  toadstool: {class: plant, color: c43c2a, texture: caps, width: 0.6, height: 0.5, minecraft: red_mushroom, luanti: "flowers:mushroom_red"}
  dead_bush: {class: plant, color: 8a6a44, texture: twigs, minecraft: dead_bush, luanti: "default:dry_shrub"}
  reeds: {class: plant, color: 86a04c, texture: stalks, height: 1.8, minecraft: short_grass, luanti: "default:junglegrass"}
  seagrass: {class: plant, color: 4c9448, liquid: water, minecraft: seagrass, luanti: "default:water_source"}
  kelp: {class: plant, color: 6c8030, texture: ribbons, liquid: water, minecraft: kelp_plant, luanti: "default:water_source"}
  pink_coral: {class: plant, color: f06c94, texture: branches, liquid: water, width: 1.3, height: 1.3, minecraft: brain_coral, luanti: "default:water_source"}
  yellow_coral: {class: plant, color: f0c040, texture: bush, liquid: water, width: 1.3, minecraft: horn_coral, luanti: "default:water_source"}
  violet_coral: {class: plant, color: 9c5ce0, texture: branches, liquid: water, minecraft: bubble_coral, luanti: "default:water_source"}

  cobblestone: {color: 7d7b76, texture: cobbles, minecraft: cobblestone, luanti: "default:cobble"}
  mossy_cobblestone: {color: 6b7a58, texture: cobbles, minecraft: mossy_cobblestone, luanti: "default:mossycobble"}
  masonry: {color: a39d8f, texture: {pattern: bricks, accent: 77726a}, minecraft: stone_bricks, luanti: "default:stonebrick"}
  planks: {color: a67f4e, texture: planks, minecraft: oak_planks, luanti: "default:wood"}
  shingles: {color: 7a4030, texture: {pattern: bricks, accent: 4e281e}, minecraft: bricks, luanti: "default:brick"}
  glass: {class: clear, color: cfe6ee, texture: pane, minecraft: glass, luanti: "default:glass"}
  plank_slab: {shape: slab, color: a67f4e, texture: planks, minecraft: oak_slab, luanti: "stairs:slab_wood"}
  plank_stairs: {shape: stairs, color: a67f4e, texture: planks, minecraft: oak_stairs, luanti: "stairs:stair_wood"}
  cobblestone_slab: {shape: slab, color: 7d7b76, texture: cobbles, minecraft: cobblestone_slab, luanti: "stairs:slab_cobble"}
  cobblestone_stairs: {shape: stairs, color: 7d7b76, texture: cobbles, minecraft: cobblestone_stairs, luanti: "stairs:stair_cobble"}
  shingle_slab: {shape: slab, color: 7a4030, texture: {pattern: bricks, accent: 4e281e}, minecraft: brick_slab, luanti: "stairs:slab_brick"}
  shingle_stairs: {shape: stairs, color: 7a4030, texture: {pattern: bricks, accent: 4e281e}, minecraft: brick_stairs, luanti: "stairs:stair_brick"}
  fence: {shape: fence, color: 8f6c40, texture: bark, minecraft: oak_fence, luanti: "default:fence_wood"}
  pane: {shape: pane, class: clear, color: cfe6ee, texture: pane, minecraft: glass_pane, luanti: "xpanes:pane"}
  door: {shape: door, color: 7c5632, texture: bark, minecraft: spruce_door}
  trapdoor: {shape: trapdoor, color: 7c5632, texture: planks, minecraft: spruce_trapdoor}
  torch: {shape: torch, color: ffb850, glow: 0.9, minecraft: torch, luanti: "default:torch", cases: {unless: facing=up, luanti: "default:torch_wall"}}

  slate: {color: 55575e, texture: layers, minecraft: deepslate, luanti: "default:stone"}
  granite: {color: 9a7f73, texture: grain, minecraft: granite, luanti: "default:desert_stone"}
  limestone: {color: b5ad98, texture: rock, minecraft: diorite, luanti: "default:silver_sandstone"}
  ochre_clay: {color: cf9448, texture: layers, minecraft: yellow_terracotta, luanti: "default:desert_sandstone"}
  red_clay: {color: 8e3f2a, texture: layers, minecraft: red_terracotta, luanti: "default:desert_stone"}
  white_clay: {color: dcc3a4, texture: layers, minecraft: white_terracotta, luanti: "default:silver_sandstone"}
  brown_clay: {color: 6e4633, texture: layers, minecraft: brown_terracotta, luanti: "default:desert_cobble"}
  coal_ore: {color: 4a4a4b, texture: {pattern: flecks, color: 202022, accent: 85837f}, minecraft: coal_ore, luanti: "default:stone_with_coal"}
  copper_ore: {color: 6f9a86, texture: {pattern: flecks, color: 3fae8e, accent: 85837f}, minecraft: copper_ore, luanti: "default:stone_with_copper"}
  iron_ore: {color: a8866e, texture: {pattern: flecks, color: d49a6c, accent: 85837f}, minecraft: iron_ore, luanti: "default:stone_with_iron"}
  gold_ore: {color: b09a4c, texture: {pattern: flecks, color: f7d040, accent: 6c6c6e}, minecraft: gold_ore, luanti: "default:stone_with_gold"}
  emerald_ore: {color: 55a070, texture: {pattern: flecks, color: 25d068, accent: 85837f}, minecraft: emerald_ore, luanti: "default:stone_with_mese"}
  diamond_ore: {color: 6fb4b8, texture: {pattern: flecks, color: 8ff2f0, accent: 55575e}, minecraft: deepslate_diamond_ore, luanti: "default:stone_with_diamond"}
  cave_moss: {color: 6ba23c, texture: turf, minecraft: moss_block, luanti: "default:mossycobble"}
  mossy_rock: {color: 7f9468, texture: rock, minecraft: mossy_cobblestone, luanti: "default:mossycobble"}
  cave_fern: {class: plant, color: 74bc48, texture: fronds, minecraft: fern, luanti: "default:fern_3"}
  cave_vine: {class: plant, color: 66a844, texture: ribbons, shape: hanging, minecraft: cave_vines_plant, luanti: "default:junglegrass"}
  glow_berries: {class: plant, color: ffe08a, texture: blossoms, shape: hanging, glow: 1, minecraft: "cave_vines[berries=true]", luanti: "fireflies:firefly"}
  dripstone: {color: b89a72, texture: layers, minecraft: dripstone_block, luanti: "default:desert_sandstone"}
  stalagmite: {class: plant, color: a88a68, texture: spikes, minecraft: pointed_dripstone, luanti: air}
  stalactite: {class: plant, color: a88a68, texture: spikes, shape: hanging, minecraft: "pointed_dripstone[vertical_direction=down]", luanti: air}
  glow_worms: {class: plant, color: bff0e0, texture: ribbons, shape: hanging, glow: 0.7, width: 0.4, minecraft: cave_vines_plant, luanti: "fireflies:firefly"}
  calcite: {color: dcdae2, texture: rock, minecraft: calcite, luanti: "default:silver_sandstone"}
  amethyst: {color: 8a6cb8, texture: cracks, minecraft: amethyst_block, luanti: "wool:violet"}
  crystal: {color: b07cf8, texture: cracks, glow: 0.5, minecraft: pearlescent_froglight, luanti: "default:meselamp"}
  crystal_bud: {class: plant, color: d8b4ff, texture: crystals, glow: 0.6, minecraft: amethyst_cluster, luanti: "fireflies:firefly"}
  mycelium: {color: 5d526e, texture: turf, minecraft: mycelium, luanti: "default:permafrost"}
  mushroom_stem: {color: d9d0ba, texture: bark, minecraft: mushroom_stem, luanti: "default:aspen_wood"}
  mushroom_cap: {color: 2f6f94, texture: grain, minecraft: warped_wart_block, luanti: "wool:cyan"}
  mushroom_gills: {color: 52d8e8, texture: grain, glow: 0.7, minecraft: sea_lantern, luanti: "default:meselamp"}
  glow_caps: {class: plant, color: 62dce8, texture: caps, glow: 0.5, minecraft: warped_fungus, luanti: "flowers:mushroom_brown"}
  blue_ice: {color: 8fbbe8, texture: cracks, minecraft: blue_ice, luanti: "default:cave_ice"}
  clear_ice: {color: 8cd0f8, texture: cracks, glow: 0.25, minecraft: packed_ice, luanti: "default:ice"}
  icicle: {class: plant, color: c4e4fa, texture: spikes, shape: hanging, glow: 0.3, minecraft: hanging_roots, luanti: air}
  basalt: {color: 5c5557, texture: rock, minecraft: basalt, luanti: "default:obsidian"}
  magma: {color: d8561a, texture: molten, glow: 0.6, minecraft: magma_block, luanti: "default:meselamp"}
  lava: {class: liquid, color: ff7a1c, glow: 1, minecraft: lava, luanti: "default:lava_source"}
  lantern: {color: ffd27a, texture: pane, glow: 1, minecraft: glowstone, luanti: "default:meselamp"}

# A biome with a `where` comes first where that holds. Elsewhere the nearest climate wins.
biomes:
  warm_ocean:
    where: elevation < -1.5 and temperature > 0.68
    color: 2f9fc4
    water: 1a9db8
    ground: [{sand: 4}, stone]
    plants: {seagrass: 12 * tufts * (water_depth < 30), pink_coral: 16 * reef, yellow_coral: 14 * reef, violet_coral: 9 * reef}
  ocean:
    where: elevation < -1.5
    color: 2a5d9f
    water: 1f6296
    ground: [{sand: 3}, stone]
    cover: {where: elevation + 40 * fray < -22, ground: [{gravel: 3}, stone]}
    plants:
      seagrass: 16 * tufts * (water_depth < 24)
      kelp: 7 * smoothstep(-0.3, 0.3, groves) * (6 < water_depth < 45)
  beach:
    where: elevation < 2.2 + 4 * fray and continent < 0.07 and temperature > 0.3
    color: e8d9a2
    foliage: 93b352
    water: 2487ad
    ground: [{sand: 4}, {sandstone: 3}, stone]
    trees: {kinds: palm, density: (0.5 + groves) * (temperature > 0.6) * (elevation > 1), spacing: 0.5}
    plants: {dry_grass: 9 * drifts * (elevation > 1.5)}
  snowy_peaks:
    where: elevation > snow_line
    color: ffffff
    foliage: 7c9668
    sky: 7fa9e6
    ground: [{snow: 3}, stone]
    cover: {where: slope < 1 + 0.7 * fray + (elevation - snow_line) / 300, ground: [{snow: 2}, stone]}
  alpine_meadow:
    where: elevation > max(tree_line, 150) and moisture > 0.3 and temperature > 0.12
    color: a5c48b
    foliage: 86a850
    water: 3a93ad
    sky: 7fa9e6
    ground: [grass, {dirt: 2}, stone]
    trees: {kinds: {spruce: 3, bush: 1}, density: 0.06 + 1.2 * copses, size: 0.8 * vigour}
    plants: {tall_grass: 24 * tufts, lupin: 9 * drifts * (blooms > 0.1), buttercup: 12 * drifts * (blooms < 0), daisy: 1.5, bluebell: 1}
  snowfield:
    climate: {temperature: [-9, 0.05], moisture: [-9, 9]}
    color: dfe9f2
    foliage: 6f8c6e
    sky: a6c0e0
    ground: [{snow: 2}, {dirt: 2}, stone]
    trees: {kinds: spruce, density: 0.02 + copses, size: 0.65 * vigour, spacing: 0.5}
    leaves: {spruce_needles: snowy_needles}
  tundra:
    climate: {temperature: 0.22, moisture: [-9, 0.36]}
    color: a3ab96
    foliage: 97985e
    sky: 9dbbe2
    ground: [grass, {dirt: 2}, stone]
    cover: {where: fray + 0.25 * grit > 0.27, ground: [{gravel: 2}, stone]}
    trees: {kinds: {bush: 5, spruce: 1, birch: 1}, density: 0.04 + 0.7 * copses, size: 0.55 * vigour}
    leaves: {birch_leaves: golden_leaves, oak_leaves: {oak_leaves: 2, copper_leaves: 1}}
    plants: {heather: 26 * drifts, dry_grass: 5 * tufts, daisy: 0.4}
  taiga:
    climate: {temperature: 0.27, moisture: [0.52, 9]}
    color: 3f6b58
    foliage: 557f48
    water: 286680
    sky: 93b6e2
    ground: [grass, {dirt: 3}, stone]
    cover: {where: bumps + 0.3 * grit > 0.25 and slope < 0.7 and above_water > 1, ground: [podzol, {dirt: 3}, stone]}
    trees:
      - {kinds: {spruce: 6, pine: 1 + 7 * stands, birch: 0.4 - 2 * stands, snag: 0.15}, density: 0.1 + 2.4 * woods, size: vigour, spacing: 0.45}
      - {kinds: spruce, density: 0.25, size: 0.33 * vigour}
    leaves: {birch_leaves: {golden_leaves: 2, birch_leaves: 1}, oak_leaves: dark_leaves}
    plants: {fern: 9 * tufts, tall_grass: 8, lupin: 8 * drifts * (1 - woods), toadstool: 0.3}
  plains:
    climate: {temperature: [0.48, 0.58], moisture: [-9, 0.38]}
    color: a4c461
    foliage: 8bb046
    ground: [grass, {dirt: 3}, stone]
    trees:
      - {kinds: {oak: 5, birch: 1, willow: 30 * banks}, density: 0.04 + 0.9 * copses + 0.6 * banks, size: (0.45 + 0.35 * copses + 0.4 * banks) * vigour, spacing: 0.5}
      - {kinds: bush, density: 0.05 + 0.4 * copses}
    plants: {tall_grass: 32 * tufts, poppy: 14 * drifts * (blooms > 0.15), buttercup: 10 * drifts * (blooms < -0.15), daisy: 1.5}
  forest:
    climate: {temperature: 0.52, moisture: 0.55}
    color: 529444
    foliage: 659c3b
    ground: [grass, {dirt: 3}, stone]
    trees:
      - {kinds: {oak: 4 + 6 * stands, birch: 1.5 - 6 * stands, spruce: (0.45 - temperature) * 60, willow: 12 * banks}, density: 0.1 + 2 * woods, size: vigour, spacing: 0.35}
      - {kinds: bush, density: 0.3}
    leaves: {oak_leaves: {oak_leaves: 30, dark_leaves: 8, copper_leaves: 1, blossom: 0.5}, birch_leaves: {birch_leaves: 12, golden_leaves: 1}}
    plants: {tall_grass: 22 * tufts, fern: 3 * woods, bluebell: 16 * drifts * (blooms > 0.1), daisy: 4 * (1 - woods), buttercup: 0.6}
  dense_forest:
    climate: {temperature: 0.5, moisture: [0.74, 9]}
    color: 2b6b31
    foliage: 4b8833
    ground: [grass, {dirt: 4}, stone]
    trees:
      - {kinds: {beech: 6, oak: 0.5, spruce: 1 + 4 * stands}, density: 0.3 + 1.2 * woods, size: 1.15 * vigour, spacing: 0.4}
      - {kinds: {bush: 4, birch: 1}, density: 0.4, size: 0.8 * vigour}
    leaves: {oak_leaves: {dark_leaves: 1, oak_leaves: 1}}
    plants: {fern: 14 * tufts, tall_grass: 6, toadstool: 0.6, bluebell: 5 * drifts}
  swamp:
    where: elevation < 14 + 10 * fray - 40 * ranges
    climate: {temperature: 0.65, moisture: [0.76, 9]}
    height: mix(height, 0.5 + 4 * bumps, smoothstep(-2, 1, height) * smoothstep(30, 8, height))
    color: 5c6e46
    foliage: 66783a
    water: 47684a
    sky: a3bfc4
    ground: [grass, {mud: 3}, {clay: 2}, stone]
    cover: {where: above_water < 0.6, ground: [{mud: 3}, {clay: 2}, stone]}
    trees:
      - {kinds: {willow: 5, snag: 1}, density: 0.1 + 0.4 * woods, spacing: 0.7}
      - {kinds: bush, density: 0.2}
    plants: {reeds: 24 * tufts * (above_water < 1.8), tall_grass: 16, fern: 4, toadstool: 0.4, seagrass: 20}
  jungle:
    climate: {temperature: [0.8, 9], moisture: [0.68, 9]}
    color: 1f9a3e
    foliage: 429e2a
    water: 23908e
    sky: 93c4e0
    ground: [grass, {dirt: 4}, stone]
    trees:
      - {kinds: kapok, density: 0.1 + 0.45 * woods, size: vigour, spacing: 0.5}
      - {kinds: {fig: 3, palm: 1 + 9 * banks}, density: 1.3, size: vigour, spacing: 0.3}
      - {kinds: bush, density: 1.1, size: 1.1}
    leaves: {jungle_leaves: {jungle_leaves: 5, oak_leaves: 3, palm_leaves: 2}}
    plants: {fern: 28 * tufts, tall_grass: 18, poppy: 0.4, lupin: 0.4}
  savanna:
    climate: {temperature: [0.76, 9], moisture: 0.47}
    color: c4b657
    foliage: b0a646
    sky: 9cc0e6
    ground: [grass, {dirt: 3}, stone]
    trees:
      - {kinds: {acacia: 12, baobab: 1, snag: 0.4}, density: 0.06 + 0.35 * copses + 0.5 * banks, size: vigour, spacing: 0.7}
      - {kinds: bush, density: 0.05 + 0.15 * copses, size: 0.8}
    leaves: {oak_leaves: acacia_leaves}
    plants: {dry_grass: 17 * tufts, tall_grass: 9, dead_bush: 0.3}
  desert:
    climate: {temperature: [0.86, 9], moisture: [-9, 0.33]}
    height: height + smoothstep(3, 14, height) * 11 * ridged(perlin, wavelength=130, octaves=2, persistence=0.3)
    color: e6c478
    foliage: a8a455
    water: 2c9aa5
    sky: a8c6e4
    ground: [{sand: 4}, {sandstone: 12}, stone]
    cover: {where: slope > 0.9, ground: [{sandstone: 16}, stone]}
    trees: {kinds: {cactus: 1 - banks, palm: 4 * banks}, density: 0.07 + 0.3 * copses + 1.4 * banks, spacing: 0.6}
    plants: {dead_bush: 0.35 * tufts, dry_grass: 0.5 * drifts + 12 * banks}
  badlands:
    climate: {temperature: 0.76, moisture: [-9, 0.2]}
    height: terrace(height + inland * 62 * smoothstep(-0.05, 0.3, fbm(perlin, wavelength=520, octaves=4)), step=22, sharpness=0.7)
    color: c2643a
    foliage: 9e9450
    sky: b0c2dc
    ground: [red_sand, {terracotta: 60}, stone]
    cover: {where: slope > 0.55, ground: [{terracotta: 60}, stone]}
    trees: {kinds: {cactus: 5, snag: 1}, density: 0.05 + 0.2 * copses, size: 0.85, spacing: 1}
    plants: {dead_bush: 0.9 * tufts, dry_grass: 3 * drifts}

# Grounds that any biome gives way to. The first that holds is used.
cover:
  - {where: slope > 1.1 + 0.5 * fray + 0.15 * grit - 0.3 * (elevation > tree_line), ground: stone}
  # Steep streams run over rock. Rivers have beds and bars of gravel in the hills, and of sand below.
  - {where: water_distance < 1.5 + 5 * grit + 4 * bumps and slope > 0.4 and above_water > -0.6, ground: stone}
  - {where: wash and (temperature < 0.4 or erosion > 90), ground: [{gravel: 3}, stone]}
  - {where: wash, ground: [{sand: 3}, stone]}

# Kinds of tree. But for the height, lengths are shares of the tree's height.
trees:
  oak: {wood: oak_log, leaves: oak_leaves, height: [9, 15], width: 1.1, branches: 8, clump: 0.18, flat: 0.7, bare: 0.38, rise: 0.4, trunk: 0.1, roots: 0.07, soil: &earthy [grass, podzol, dirt, mud]}
  beech: {wood: oak_log, leaves: oak_leaves, height: [17, 25], width: 0.8, branches: 8, clump: 0.15, flat: 0.65, bare: 0.5, fork: 0.9, trunk: 0.1, roots: 0.06, rise: 0.5, soil: *earthy}
  birch: {wood: birch_log, leaves: birch_leaves, height: [11, 18], width: 0.46, branches: 9, clump: 0.11, flat: 1.25, trunk: 0.04, rise: 1.5, ragged: 0.3, bare: 0.36, soil: *earthy}
  spruce: {crown: tiers, wood: spruce_log, leaves: spruce_needles, height: [13, 25], width: 0.48, branches: 8, bare: 0.16, soil: [grass, podzol, snow]}
  pine: {wood: pine_log, leaves: pine_needles, height: [16, 25], width: 0.55, branches: 6, clump: 0.11, flat: 0.5, trunk: 0.05, bare: 0.5, fork: 0.95, rise: 0.1, soil: *earthy}
  willow: {wood: oak_log, leaves: willow_leaves, height: [9, 14], width: 1.1, bare: 0.55, fork: 0.55, clump: 0.23, flat: 0.6, trunk: 0.14, lean: 0.12, roots: 0.12, rise: 0.4, hang: 0.5, strands: 0.45, wades: 2, soil: *earthy}
  kapok: {wood: jungle_log, leaves: jungle_leaves, height: [27, 40], width: 0.75, branches: 7, clump: 0.13, flat: 0.45, bare: 0.68, fork: 0.75, rise: 0.5, trunk: 0.085, roots: 0.15, hang: 0.35, strands: 0.08, soil: *earthy}
  fig: {wood: jungle_log, leaves: jungle_leaves, height: [10, 19], width: 0.8, branches: 4, flat: 0.5, bare: 0.55, rise: 0.4, trunk: 0.06, hang: 0.4, strands: 0.1, soil: *earthy}
  acacia: {wood: acacia_log, leaves: acacia_leaves, height: [8, 13], width: 1.5, branches: 3, clump: 0.34, flat: 0.28, bare: 0.7, fork: 0.32, rise: 1.2, lean: 0.1, ragged: 0.15, soil: *earthy}
  baobab: {wood: acacia_log, leaves: acacia_leaves, height: [14, 19], width: 1, branches: 5, clump: 0.15, flat: 0.4, bare: 0.78, fork: 0.66, trunk: 0.3, lean: 0, soil: *earthy}
  palm: {crown: fronds, wood: palm_log, leaves: palm_leaves, height: [10, 16], soil: [sand, grass]}
  cactus: {crown: arms, wood: cactus, height: [3, 9], width: 0.5, soil: [sand, red_sand]}
  bush: {wood: oak_log, leaves: oak_leaves, height: [2, 3.6], width: 1.6, branches: 3, clump: 0.5, bare: 0, fork: 0, soil: *earthy}
  snag: {wood: acacia_log, height: [8, 13], width: 0.7, branches: 3, clump: 0.05, bare: 0.45, fork: 1, wades: 2, soil: [grass, podzol, mud, red_sand]}

# Densities, here and in the biomes, count things on 100 columns.
plants:
  tall_grass: &on_turf {soil: [grass, podzol]}
  fern: *on_turf
  heather: *on_turf
  poppy: *on_turf
  buttercup: *on_turf
  daisy: *on_turf
  bluebell: *on_turf
  lupin: *on_turf
  toadstool: *on_turf
  dry_grass: {soil: [grass, sand, red_sand]}
  dead_bush: {soil: [grass, sand, red_sand, terracotta]}
  reeds:
    soil: [grass, mud, sand]
    density: 45 * drifts * (water_distance < 4 and above_water < 2)
    biomes: [taiga, plains, forest, dense_forest, jungle, savanna, desert]
  seagrass: {density: 8 * tufts * (water_depth < 9), biomes: [beach, plains, forest, dense_forest, jungle, savanna]}
  kelp: {height: [4, 20]}
  pink_coral: {soil: sand}
  yellow_coral: {soil: sand}
  violet_coral: {soil: sand}

# Each has one try in every square of its spacing. The built-in models share their colours' numbers.
structures:
  cabin:
    model: builtin:cottage
    colors:
      <<: &built {1: stone, 2: cobblestone, 3: mossy_cobblestone, 4: masonry, 5: oak_log, 6: planks, 7: shingles, 8: glass, 9: oak_leaves, 10: lantern}
      11: door[facing=south]
      12: door[facing=south,part=upper]
      13: pane
      14: shingle_stairs[facing=east]
      15: shingle_stairs[facing=west]
      16: shingle_slab
      17: oak_log[axis=x]
      18: oak_log[axis=z]
      19: fence
      20: torch[facing=north]
    markers: {name: loot, at: [2, 1, 9]}
    spacing: 260
    biomes: [plains, forest, taiga, tundra, alpine_meadow]
    water_distance: [8, 70]
    steepest_slope: 0.18
    foundation: cobblestone
    sink: 1
    clearing: 5
  ruin: {model: builtin:ruin, colors: *built, spacing: 640, biomes: [plains, forest, dense_forest, swamp, tundra], steepest_slope: 0.15, foundation: cobblestone, sink: 1, clearing: 7,
         markers: [{name: loot, at: [8, 2, 21]}, {name: monster, at: [8, 1, 16]}]}
  tower: {model: builtin:tower, colors: *built, spacing: 760, biomes: [plains, forest, taiga, savanna, alpine_meadow], elevation: [50, 420], where: hills > 0.1, steepest_slope: 0.35, foundation: cobblestone, sink: 1, clearing: 12,
          markers: [{name: loot, at: [6, 21, 5]}, {name: monster, at: [5, 1, 5]}]}
  stone_circle: {model: builtin:stone_circle, colors: *built, spacing: 900, biomes: [plains, tundra, alpine_meadow], steepest_slope: 0.12, foundation: stone, sink: 1, clearing: 6}
  temple: {model: builtin:temple, colors: *built, spacing: 480, biomes: jungle, steepest_slope: 0.3, foundation: mossy_cobblestone, sink: 1, clearing: 4,
           markers: &tomb [{name: loot, at: [17, 1, 19]}, {name: monster, at: [12, 1, 22]}, {name: monster, at: [22, 1, 22]}]}
  pyramid: {model: builtin:temple, colors: {10: lantern, 2: ochre_clay, others: sandstone}, spacing: 1100, biomes: desert, steepest_slope: 0.2, foundation: sandstone, sink: 1, markers: *tomb}
  wreck: {model: builtin:wreck, colors: *built, spacing: 520, biomes: [ocean, warm_ocean], water_depth: [6, 26], steepest_slope: 0.15, sink: 1,
          markers: {name: loot, at: [4, 1, 26]}}
  great_tree: {model: builtin:great_tree, colors: *built, spacing: 1300, biomes: [plains, forest, dense_forest], elevation: [4, 220], steepest_slope: 0.15, sink: 3}
  boulder:
    models:
      - {model: builtin:boulder, colors: &mossy {3: mossy_rock, others: stone}}
      - {model: builtin:rocks, colors: *mossy, weight: 3}
    spacing: 64
    chance: 0.45
    biomes: [plains, forest, taiga, tundra, alpine_meadow]
    steepest_slope: 0.6
    sink: 1
  fallen_log: {model: builtin:fallen_log, colors: {5: "oak_log[axis=z]", 9: oak_leaves}, spacing: 72, chance: 0.5, biomes: [forest, dense_forest, taiga], steepest_slope: 0.1}

# Each stratum replaces the blocks that it is `in`. Its own repeat upward, gently folded.
strata:
  painted_cliffs:
    in: terracotta
    fold: 5
    blocks:
      [{terracotta: 3}, {ochre_clay: 2}, terracotta, white_clay, {red_clay: 2}, {terracotta: 4},
       brown_clay, {ochre_clay: 3}, {white_clay: 2}, {terracotta: 2}, {red_clay: 3}, ochre_clay,
       {terracotta: 3}, white_clay, brown_clay]
  limestone_beds: {in: stone, y: [-110, 150], fold: 22, blocks: [{stone: 34}, {limestone: 5}, {stone: 3}, {limestone: 2}]}
  bedrock: {in: stone, y: [-32768, -170], fold: 30, blocks: slate}

# `veins` counts those in a chunk, and `size` the blocks in each.
ores:
  granite: {block: granite, in: stone, veins: 0.8, size: [60, 160], depth: [6, 600]}
  coal: {block: coal_ore, in: [stone, limestone], veins: 7, size: [6, 18], depth: [2, 160]}
  copper: {block: copper_ore, in: [stone, limestone], veins: 3, size: [4, 12], depth: [10, 200]}
  iron: {block: iron_ore, in: [stone, slate], veins: 5, size: [4, 10], depth: [20, 600]}
  gold: {block: gold_ore, in: [stone, slate], veins: 2, size: [3, 8], y: [-480, -120]}
  badlands_gold: {block: gold_ore, in: stone, veins: 4, size: [3, 8], depth: [8, 140], biomes: badlands}
  emerald: {block: emerald_ore, in: stone, veins: 3, size: [1, 3], y: [180, 2000], biomes: [snowy_peaks, alpine_meadow]}
  diamond: {block: diamond_ore, in: slate, veins: 1, size: [2, 6], y: [-480, -270]}

# Rock is added above the heightmap where a density is above 0. None of it can float.
overhangs:
  # Ledges and buttresses. The steeper the cliff, the higher above it the same reach outward lies.
  crags:
    where: slope > 0.85                       # cheap, and enough to rule out most tiles
    to: select(craggy, elevation + 20, -32768)
    density: fbm(perlin3, wavelength=34, octaves=2, stretch=0.4) + 0.5 * craggy - 0.42 + depth / (24 * clamp(slope, 0.5, 1.6))
    bare_edges: true
  hoodoos:
    biomes: badlands
    where: hoodoos > 0 and above_water > 3
    to: elevation + 30
    density: fbm(perlin3, wavelength=30, octaves=2, stretch=0.7) + 0.5 * hoodoos - 0.62 + depth / 110
    ground: terracotta
  # Thin fins along the line where a noise is 0, with windows worn through their feet.
  arches:
    biomes: badlands
    where: fins > 0 and above_water > 3
    to: elevation + 30
    density: >
      min(1 - (perlin(wavelength=130) / 0.05) ^ 2, (27 * fins - 3 + depth) / 5,
          (3 - depth - 18 * fins * smoothstep(0.08, 0.32, abs(perlin(wavelength=27)))) / 5)
      + perlin3(wavelength=11, amplitude=0.4, stretch=0.5)
    ground: terracotta

caves:
  # Worms with no roof make the mouths. These set out from a hillside, into the hill and down.
  entrances: {kind: worm, spacing: 150, least_slope: 0.04, where: height > 12, roof: 0, depth: [0, 4],
              length: [200, 320], radius: [2.4, 4.4], pitch: -17, climb: 16, turn: 120, rooms: 0.4}
  # Rivers have dug valleys deep into the ranges, and lay open the worms that they meet.
  galleries: {kind: worm, spacing: 95, where: ranges > 0.2, roof: 0, y: [20, 620],
              length: [200, 300], radius: [2.6, 5], pitch: -5, climb: 14, turn: 110, rooms: 0.3}
  ravines: {kind: ravine, spacing: 640, where: height > 24 and ranges < 0.3, radius: [3.5, 8],
            depth: [35, 64], length: [110, 200], turn: 85, wavelength: 70}
  tunnels: {kind: worm, spacing: 76, y: [-450, 450], radius: [1.8, 4], length: [200, 320], branches: 0.7, rooms: 0.35}
  # Where two sheets cross they make a tube, which never ends.
  passages:
    kind: band
    step: 8
    y: [-450, 2000]
    roof: 10
    bands:
      - {field: "fbm(perlin3, wavelength=120, octaves=2, persistence=0.3, stretch=0.5)", between: [-0.045, 0.045]}
      - {field: "fbm(perlin3, wavelength=137, octaves=2, persistence=0.3, stretch=0.6)", between: [-0.04, 0.04]}
  caverns:
    kind: cavern
    y: [-450, 2000]
    roof: 12
    threshold: 0.4
    detail: cave_walls
    density: >
      fbm(perlin3, wavelength=150, octaves=2, persistence=0.4, stretch=0.8)
      + storey((y + perlin(wavelength=110, amplitude=16)) % 76)
      - 0.4 * smoothstep(70, 10, depth) - smoothstep(-400, -460, y)
  lakes:
    kind: cavern
    y: [-112, -32]
    roof: 12
    threshold: 0.41
    detail: cave_walls
    density: perlin(wavelength=230) - ((y + 72) / 50) ^ 2 - 0.4 * smoothstep(60, 10, depth)
    lake: {block: water, level: -80}
  lava_lakes:
    kind: cavern
    y: [-400, -310]
    threshold: 0.36
    detail: cave_walls
    density: perlin(wavelength=210) - ((y + 356) / 52) ^ 2
    lake: {block: lava, level: -367}

# The first region whose `where`, depth, y and biomes all hold furnishes a cave.
cave_regions:
  volcanic:
    where: y < -300 + 50 * cave_damp
    floor: [{basalt: 14}, magma]
    wall: basalt
    ceiling: basalt
    bare: 0.15
    pools: {block: lava, share: 0.15}
    standing: {block: basalt, radius: 2, length: [2, 9], chance: 0.15}
    hanging: {block: basalt, radius: 3, length: [3, 16], chance: 0.35}
  frozen:
    biomes: [snowy_peaks, snowfield, tundra]
    depth: [4, 150]
    floor: [{snow: 3}, blue_ice]
    wall: [{blue_ice: 11}, clear_ice]
    ceiling: blue_ice
    bare: 0.1
    standing: {block: clear_ice, radius: 2, length: [3, 11], chance: 0.2}
    hanging: [{block: clear_ice, radius: 2, length: [3, 14], chance: 0.4}, {block: icicle, chance: 0.12}]
  lush:
    where: cave_damp + 0.6 * (rain - 0.5) > 0.12
    depth: [14, 170]
    floor: [{cave_moss: 6}, clay]
    wall: [{mossy_rock: 3}, cave_moss]
    ceiling: [{cave_moss: 2}, mossy_rock]
    bare: 0.12
    pools: {block: water, share: 0.2}
    standing: {block: cave_fern, chance: 0.25}
    hanging:
      - {block: cave_vine, tip: glow_berries, length: [1, 14], chance: 0.05}
      - {block: cave_vine, length: [1, 5], chance: 0.06}
    structures: {model: "builtin:shrine", tries: 3, colors: {10: lantern, 3: mossy_rock, others: limestone}, markers: {name: loot, at: [3, 1, 4]}}
  fungal:
    where: cave_damp > 0.12
    depth: [120, 32768]
    floor: [{mycelium: 5}, mud]
    wall: mycelium
    bare: 0.12
    pools: {block: water, share: 0.08}
    standing: {block: glow_caps, chance: 0.05}
    hanging: {block: glow_worms, length: [1, 5], chance: 0.02}
    structures:
      - {model: "builtin:giant_mushroom", tries: 6, colors: {5: mushroom_stem, 7: mushroom_cap, 10: mushroom_gills}}
      - {model: "builtin:mushroom", tries: 7, colors: {5: mushroom_stem, 7: mushroom_cap, 10: mushroom_gills}}
  crystal:
    where: cave_vigour > 0.24
    depth: [80, 32768]
    floor: [{calcite: 3}, {amethyst: 2}]
    wall: [{amethyst: 3}, {calcite: 2}]
    ceiling: amethyst
    bare: 0.1
    standing: {block: crystal_bud, chance: 0.04}
    hanging: {block: crystal, radius: 1.5, length: [2, 9], chance: 0.04}
    structures: {model: "builtin:crystals", tries: 5, colors: {8: amethyst, 10: crystal}}
  dripstone:
    where: cave_vigour < -0.05
    depth: [14, 32768]
    floor: [{dripstone: 3}, limestone]
    wall: [dripstone, limestone]
    ceiling: [{dripstone: 3}, limestone]
    bare: 0.15
    pools: {block: water, share: 0.15}
    standing:
      - {block: dripstone, tip: stalagmite, radius: 3, length: [7, 20], chance: 0.3, fill: 0.45}
      - {block: stalagmite, chance: 0.05}
    hanging:
      - {block: dripstone, tip: stalactite, radius: 3, length: [4, 22], chance: 0.5, fill: 0.55}
      - {block: stalactite, chance: 0.08}
      - {block: glow_worms, length: [1, 4], chance: 0.02}
