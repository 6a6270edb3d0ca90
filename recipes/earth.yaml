# Continents with coasts, plains, hills and mountain ranges, and the climates that clothe them.
#
# A block is a metre, and the sea is at y = 0. Read from the top: slow noises lay out the land,
# climate follows from it, and biomes from the climate.
terrane: 1

params:
  relief: {value: 720, min: 0, max: 1500}     # how high the ranges rise
  land: {value: 0.1, min: -0.6, max: 0.6}     # more land, or more sea
  warmth: {value: 0, min: -0.5, max: 0.5}
  wetness: {value: 0, min: -0.5, max: 0.5}

curves:
  # From the deep sea, over the shelf and the beach, to the inland plains.
  shelf: [[-1, -130], [-0.3, -60], [-0.1, -14], [-0.02, -4], [0.015, 2], [0.1, 12], [0.35, 50], [1, 120]]

fields:
  # Shape. Warping bends the noises' round blobs into peninsulas and winding ranges.
  drift_x: fbm(perlin, wavelength=4200, octaves=3, amplitude=1300)
  drift_z: fbm(perlin, wavelength=4200, octaves=3, amplitude=1300)
  continent: >
    land + warp(fbm(simplex, wavelength=19000, octaves=3), drift_x, drift_z)
    + fbm(perlin, wavelength=2400, octaves=6, persistence=0.52, amplitude=0.2)
  inland: smoothstep(0, 0.25, continent)
  belts: warp(simplex(wavelength=17000), drift_x, drift_z)
  ranges: >
    smoothstep(0.5, 0.02, abs(belts)) * smoothstep(-0.55, 0.25, perlin(wavelength=9000))
    * smoothstep(-0.03, 0.3, continent)
  peaks: ridged(perlin, wavelength=2600, octaves=6, persistence=0.48)
  hilly: inland * smoothstep(-0.25, 0.45, perlin(wavelength=3800) + ranges)
  hills: fbm(perlin, wavelength=620, octaves=4, persistence=0.45)
  bumps: fbm(perlin, wavelength=56, octaves=3)
  height: >
    shelf(continent, smooth=1) + relief * ranges * (0.12 + 0.88 * peaks * peaks)
    + hilly * (34 + 70 * hills) + bumps * (1.6 + 2.5 * hilly + 7 * ranges)

  # Climate, from 0 to 1. The fray makes borders ragged; it is too slight to set ice beside desert.
  fray: fbm(perlin, wavelength=260, octaves=6, persistence=0.68)
  grit: perlin(wavelength=9)
  latitude: 0.56 + warmth + fbm(perlin, wavelength=15000, octaves=2, persistence=0.35, amplitude=0.85)
  temperature: clamp(latitude, 0.06, 0.96) - max(elevation - 60, 0) / 1100 + 0.05 * fray
  rain: 0.5 + wetness + fbm(perlin, wavelength=6500, octaves=3, amplitude=0.95)
  moisture: rain + 0.12 * smoothstep(70, 0, water_distance) + fbm(perlin, wavelength=310, octaves=6, persistence=0.68, amplitude=0.1)

  # Altitudes that fall toward the poles. The highest peaks are white in any climate.
  snow_line: 170 + 340 * clamp(latitude) + 90 * fray + 8 * grit
  tree_line: snow_line - 130
  spawn: elevation > 20 and elevation < 110 and ranges > 0.1 and latitude > 0.4 and latitude < 0.7 and rain > 0.4

sea: {level: 0, block: water}

blocks:
  stone: {color: 85837f, texture: rock}
  dirt: {color: 7a5a3c, texture: soil}
  grass: {color: e0e0e0, tint: foliage, top: turf, side: {pattern: fringe, color: 7a5a3c}, bottom: {pattern: soil, color: 7a5a3c}}
  podzol: {color: 62552f, top: turf, side: {pattern: fringe, color: 7a5a3c}}
  mud: {color: 4f4534, texture: soil}
  clay: {color: 9a9a96, texture: soil}
  sand: {color: dccb98, texture: sand}
  sandstone: {color: cdb584, texture: layers}
  red_sand: {color: c1733f, texture: sand}
  terracotta: {color: a85c3a, texture: layers}
  gravel: {color: 8c867d, texture: pebbles}
  snow: {color: f2f5fa, texture: sand}
  water: {class: liquid, color: e0e0e0, tint: water}

# A biome with a `where` comes first where that holds. Elsewhere the nearest climate wins.
biomes:
  warm_ocean:
    where: elevation < -1.5 and temperature > 0.68
    color: 2f9fc4
    water: 1a9db8
    ground: [{sand: 4}, stone]
  ocean:
    where: elevation < -1.5
    color: 2a5d9f
    water: 1f6296
    ground: [{sand: 3}, stone]
    cover: {where: elevation + 40 * fray < -22, ground: [{gravel: 3}, stone]}
  beach:
    where: elevation < 2.2 + 4 * fray and continent < 0.07 and temperature > 0.3
    color: e8d9a2
    foliage: 93b352
    water: 2487ad
    ground: [{sand: 4}, {sandstone: 3}, stone]
  snowy_peaks:
    where: elevation > snow_line
    color: ffffff
    foliage: 7c9668
    sky: 7fa9e6
    ground: [{snow: 3}, stone]
    cover: {where: slope < 1.15 + 0.5 * fray, ground: [{snow: 2}, stone]}
  alpine_meadow:
    where: elevation > max(tree_line, 150) and moisture > 0.3
    color: a5c48b
    foliage: 86a850
    water: 3a93ad
    sky: 7fa9e6
    ground: [grass, {dirt: 2}, stone]
  snowfield:
    climate: {temperature: [-9, 0.05], moisture: [-9, 9]}
    color: dfe9f2
    foliage: 6f8c6e
    sky: a6c0e0
    ground: [{snow: 2}, {dirt: 2}, stone]
  tundra:
    climate: {temperature: 0.22, moisture: [-9, 0.36]}
    color: a3ab96
    foliage: 97985e
    sky: 9dbbe2
    ground: [grass, {dirt: 2}, stone]
    cover: {where: fray + 0.25 * grit > 0.27, ground: [{gravel: 2}, stone]}
  taiga:
    climate: {temperature: 0.27, moisture: [0.52, 9]}
    color: 3f6b58
    foliage: 557f48
    water: 286680
    sky: 93b6e2
    ground: [grass, {dirt: 3}, stone]
    cover: {where: bumps + 0.3 * grit > 0.25 and slope < 0.7 and above_water > 1, ground: [podzol, {dirt: 3}, stone]}
  plains:
    climate: {temperature: 0.52, moisture: [-9, 0.38]}
    color: a4c461
    foliage: 8bb046
    ground: [grass, {dirt: 3}, stone]
  forest:
    climate: {temperature: 0.52, moisture: 0.55}
    color: 529444
    foliage: 659c3b
    ground: [grass, {dirt: 3}, stone]
  dense_forest:
    climate: {temperature: 0.5, moisture: [0.74, 9]}
    color: 2b6b31
    foliage: 4b8833
    ground: [grass, {dirt: 4}, stone]
  swamp:
    where: elevation < 14 + 10 * fray
    climate: {temperature: 0.65, moisture: [0.76, 9]}
    height: mix(0.4 + 4 * bumps, height, smoothstep(6, 30, abs(height)))
    color: 5c6e46
    foliage: 66783a
    water: 47684a
    sky: a3bfc4
    ground: [grass, {mud: 3}, {clay: 2}, stone]
    cover: {where: above_water < 0.6, ground: [{mud: 3}, {clay: 2}, stone]}
  jungle:
    climate: {temperature: [0.8, 9], moisture: [0.68, 9]}
    color: 1f9a3e
    foliage: 429e2a
    water: 23908e
    sky: 93c4e0
    ground: [grass, {dirt: 4}, stone]
  savanna:
    climate: {temperature: [0.78, 9], moisture: 0.5}
    color: c4b657
    foliage: b0a646
    sky: 9cc0e6
    ground: [grass, {dirt: 3}, stone]
  desert:
    climate: {temperature: [0.86, 9], moisture: [-9, 0.33]}
    height: height + smoothstep(3, 14, height) * 11 * ridged(perlin, wavelength=130, octaves=2, persistence=0.3)
    color: e6c478
    foliage: a8a455
    water: 2c9aa5
    sky: a8c6e4
    ground: [{sand: 4}, {sandstone: 12}, stone]
    cover: {where: slope > 0.9, ground: [{sandstone: 16}, stone]}
  badlands:
    climate: {temperature: 0.72, moisture: [-9, 0.27]}
    height: terrace(height + inland * 62 * smoothstep(-0.05, 0.3, fbm(perlin, wavelength=520, octaves=4)), step=22, sharpness=0.7)
    color: c2643a
    foliage: 9e9450
    sky: b0c2dc
    ground: [red_sand, {terracotta: 60}, stone]
    cover: {where: slope > 0.55, ground: [{terracotta: 60}, stone]}

# Grounds that any biome gives way to. The first that holds is used.
cover:
  - {where: slope > 1 + 0.5 * fray + 0.15 * grit, ground: stone}
  - {where: above_water < 0 and temperature < 0.4, ground: [{gravel: 3}, stone]}
  - {where: above_water < 0, ground: [{sand: 3}, stone]}
