# Every stage, with each thing once at its defaults and once with all of its keys. Each has blocks of
# its own, so a box that holds the block holds the thing.
terrane: 1

params:
  relief: 420

fields:
  height: 50 + fbm(perlin, wavelength=3000, octaves=5, amplitude=relief)
  temperature: 0.5 + perlin(300)
  moisture: 0.5 + perlin(260)
  spawn: temperature > 0.5
  groves: perlin(90)
  inputs: elevation + 3 * slope + 5 * erosion + 7 * discharge + water_distance + 2 * water_depth + above_water / 2

sea: {level: 3, block: water}

water:
  model: watersheds
  block: water
  falling_block: waterfall
  rain: 2 + moisture
  rain_doubles_at: 300
  evaporation: 0.4 * temperature
  erosion: 0.8 + 0.4 * perlin(2000)
  bumps: 3 * perlin(40)
  steepest_slope: 1.6
  spring_discharge: 0.2
  river_width: 1.2
  valley_width: 0.7
  meanders: 1.3
  lakes: 4

trample_plants: true

blocks:
  stone: {}
  dirt: {}
  grass: {}
  sand: {}
  snow: {}
  clay: {}
  cliff: {}
  bed: {}
  water: {class: liquid, tint: water}
  waterfall: {class: liquid, falling: true}

  clumps_wood: {}
  tiers_wood: {}
  fronds_wood: {}
  arms_wood: {}
  willow_wood: {}
  fir_wood: {}
  palm_wood: {}
  cactus_wood: {}
  snag_wood: {}
  carved_tree: {}
  leaves: {class: clear}
  red_leaves: {class: clear}
  fern: {class: plant}
  reed: {class: plant}
  reed_tip: {class: plant}
  kelp: {class: plant, liquid: water}

  hut: {}
  footing: {}
  mark_1: {}
  mark_2: {}
  mark_3: {}
  sunken: {}

  band_1: {}
  band_2: {}
  slate: {}
  coal: {}
  gold: {}
  ledge: {}
  ledge_soil: {}
  island: {}
  lava: {class: liquid}
  brine: {class: liquid}
  pool: {class: liquid}
  puddle: {class: liquid}
  moss: {}
  mud: {}
  cave_wall: {}
  cave_roof: {}
  stub: {}
  cone: {}
  vine: {class: plant}
  berries: {class: plant}
  shrine: {}
  crystal: {}
  worm_floor: {}
  tunnel_floor: {}
  band_floor: {}

climate:
  blend: 0.2

biomes:
  shore:
    where: elevation < 5
    ground: [{sand: 3}, stone]
    trees: {kinds: willow, density: 0.5}
    plants: {kelp: 8}
  usual:
    climate: {temperature: 0.7, moisture: 0.4}
    ground: [grass, {dirt: 3}, stone]
    trees: {kinds: [clumps, tiers, fronds, arms], density: 0.8}
    plants: {fern: 15}
  tuned:
    climate: {temperature: [0.4, 0.6], moisture: 0.65}
    ground: [grass, {dirt: 2 + 3 * groves}, stone]
    cover: {where: groves > 0.35, ground: [{clay: 2}, stone]}
    trees:
      - {kinds: {willow: 2, fir: 2 + 4 * groves, palm: 1}, density: 1 + groves, size: 1 + groves, spacing: 0.5}
      - {kinds: [cactus, snag, carved], density: 0.4}
    leaves: {leaves: {leaves: 2, red_leaves: 1}}
    color: 406030
    foliage: 70b040
    water: 3060a0
    sky: 90b0f0
  terraces:
    climate: {temperature: 0.25}
    height: terrace(height + 25, step=20)
    ground: [snow, stone]

cover:
  - {where: above_water < 0 and elevation > 5, ground: [bed, stone]}
  - {where: slope > 1.1, ground: [{cliff: 2}, stone]}

trees:
  clumps: {wood: clumps_wood, leaves: leaves, height: [6, 22]}
  tiers: {crown: tiers, wood: tiers_wood, leaves: leaves, height: [8, 30]}
  fronds: {crown: fronds, wood: fronds_wood, leaves: leaves, height: [6, 14]}
  arms: {crown: arms, wood: arms_wood, height: [3, 9]}
  willow: {crown: clumps, wood: willow_wood, leaves: leaves, height: [10, 26], soil: [grass, bed, sand], wades: 2,
           width: 1.1, branches: 9, trunk: 0.14, lean: 0.15, roots: 0.2, bare: 0.5, rise: 0.4, ragged: 0.35,
           hang: 0.5, strands: 0.45, fork: 0.5, clump: 0.25, flat: 0.5}
  fir: {crown: tiers, wood: fir_wood, leaves: leaves, height: [10, 36], width: 0.35, branches: 9, trunk: 0.08,
        lean: 0.1, roots: 0.1, bare: 0.3, rise: 0.2, ragged: 0.4, hang: 0.1, strands: 0.5}
  palm: {crown: fronds, wood: palm_wood, leaves: leaves, height: 13, width: 1.2, branches: 5, trunk: 0.12,
         lean: 0.5, roots: 0.15, rise: 1.1, hang: 0.3, strands: 0.6}
  cactus: {crown: arms, wood: cactus_wood, height: [6, 14], width: 0.9, branches: 5, trunk: 0.15, lean: 0.1,
           roots: 0.2, bare: 0.15}
  snag: {wood: snag_wood, height: [5, 12]}
  carved: {model: hand.vox, colors: {others: carved_tree}, sink: 1}

plants:
  fern: {}
  kelp: {height: [2, 12]}
  reeds: {block: reed, tip: reed_tip, height: [2, 4], soil: [grass, clay], density: 20 * (water_distance < 30),
          biomes: [usual, tuned]}

structures:
  hut: {model: builtin:cabin, colors: {others: hut}}
  mark:
    models:
      - {model: hand.vox, weight: 3, colors: {1: mark_1, 2-3: mark_2, ff8000: air}}
      - {model: hand.vox, turn: false, mirror: false, colors: {others: mark_3}}
    spacing: 12
    chance: 0.7
    biomes: [usual, terraces]
    soil: [grass, snow]
    elevation: [20, 150]
    water_distance: [16, 80]
    where: groves > -0.1
    steepest_slope: 0.45
    foundation: footing
    sink: 1
    clearing: 3
  wreck: {model: builtin:rocks, colors: {others: sunken}, spacing: 40, water_depth: [2, 20]}

strata:
  bands: {in: [stone, cliff], blocks: [{band_1: 3}, band_2], depth: [6, 30], biomes: [terraces, tuned]}
  bedrock: {in: stone, blocks: slate, y: [-32768, -190], fold: 30}

ores:
  coal: {block: coal, in: stone}
  gold: {block: gold, in: [stone, slate], veins: 2.5, size: [10, 60], y: [-230, 0], depth: [20, 400], biomes: usual}

overhangs:
  ledges:
    where: slope > 0.4
    biomes: [terraces, tuned, usual]
    to: elevation + 20
    density: perlin3(34, stretch=0.4) + (elevation - y) / 40
    step: 2
    ground: [ledge_soil, ledge]
    bare_edges: true
  islands: {density: perlin3(60), threshold: 0.4, from: elevation + 60, to: elevation + 90, floats: true, ground: island}

# Each kind of cave has a range of y to itself, where a region lines it.
caves:
  entrances: {kind: worm, spacing: 60, least_slope: 0.1, depth: 0, pitch: -17, roof: 0, y: [-10, 2000]}
  ravines: {kind: ravine, y: [-10, 2000]}
  clefts: {kind: ravine, spacing: 130, where: perlin(500) > -0.2, length: [60, 120], radius: [2, 7], depth: [15, 60],
           segment: 4, wavelength: 60, turn: 110, y: [-10, 2000]}
  worms: {kind: worm, y: [-260, -210]}
  tunnels: {kind: worm, spacing: 70, y: [-200, -160], length: [80, 140], radius: [2.5, 5], segment: 8,
            wavelength: 70, turn: 220, climb: 15, branches: 1.5, rooms: 1, room_radius: [5, 9]}
  tubes:
    kind: band
    y: [-150, -120]
    step: 2
    bands:
      - {field: perlin3(60), between: [-0.1, 0.1]}
      - {field: perlin3(70), between: [-0.1, 0.1]}
    lake: {block: brine, level: -144}
  hollows: {kind: cavern, density: perlin3(50) - 0.3, y: [-45, -15]}
  halls:
    kind: cavern
    density: perlin3(90)
    detail: value3(9) / 12
    threshold: 0.1
    step: 8
    roof: 70
    y: [-110, -55]
    lake: {block: lava, level: -100}

cave_regions:
  worms: {y: [-260, -205], floor: worm_floor}
  tunnels: {y: [-204, -155], floor: tunnel_floor}
  tubes: {y: [-154, -115], floor: band_floor}
  lush:
    where: perlin3(120) > -0.1
    depth: [14, 400]
    biomes: [usual, tuned, shore]
    floor: [{moss: 3}, mud]
    wall: cave_wall
    ceiling: cave_roof
    bare: 0.2
    pools: {block: pool, share: 0.5}
    standing: {block: cone, chance: 0.3, length: [3, 14], radius: 2.5, fill: 0.3}
    hanging:
      - {block: cone, chance: 0.3, length: [3, 14], radius: 2.5}
      - {block: vine, tip: berries, length: [1, 12]}
    structures: {model: "builtin:shrine", colors: {others: shrine}, tries: 6}
  plain:
    pools: {block: puddle}
    standing: {block: stub}
    structures: {model: "builtin:crystals", colors: {others: crystal}}
