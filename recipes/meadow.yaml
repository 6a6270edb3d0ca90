# The smallest world that is still a place: one Perlin noise, and a water level drawn from the seed.
terrane: 2

params:
  frequency: {value: 5, min: 0.1, max: 20}
  resolution: {value: 100, min: 10, max: 1000}
  magnitude: {value: 15, min: 1, max: 100}
  extra: {value: 15, min: 0, max: 100}

fields:
  # perlin() spans -1 to 1. Halved, n lies between 0 and 1.
  n: perlin(wavelength=resolution / frequency, amplitude=0.5) + 0.5
  # One number for the whole world: some seeds are dry, and some are all but drowned.
  w: random(0, 1)
  height: extra + n * magnitude

sea: {level: extra + w * magnitude, block: water}

blocks:
  stone: {color: 868686, texture: rock, minecraft: stone, luanti: "default:stone"}
  dirt: {color: 80593a, texture: soil, minecraft: dirt, luanti: "default:dirt"}
  sand: {color: e0d29c, texture: sand, minecraft: sand, luanti: "default:sand"}
  grass: {color: e0e0e0, tint: foliage, top: turf, side: {pattern: fringe, color: 80593a}, minecraft: grass_block, luanti: "default:dirt_with_grass"}
  water: {class: liquid, color: e0e0e0, tint: water, minecraft: water, luanti: "default:water_source"}
  log: {color: 6b5236, shape: log, texture: bark, top: rings, minecraft: oak_log, luanti: "default:tree"}
  leaves: {class: clear, color: c4d0c0, tint: foliage, minecraft: oak_leaves, luanti: "default:leaves"}

trees:
  # One clump and no branches make a ball.
  round: {wood: log, leaves: leaves, height: [7, 11], branches: 0, clump: 0.3, flat: 1.1, ragged: 0, lean: 0}

biomes:
  pond: {where: n < w, color: 3a86b8, water: 3290bd, ground: [{dirt: 4}, stone]}
  shore: {where: n < w + 0.1, color: e8d9a2, water: 3290bd, ground: [{sand: 3}, stone]}
  meadow:
    color: 7cb84c
    foliage: 78b444
    water: 3290bd
    ground: [grass, {dirt: 3}, stone]
    # At a spacing of 1, no two crowns touch.
    trees: {kinds: round, density: 1.5 * (0.15 < n - w < 0.5), spacing: 1}
