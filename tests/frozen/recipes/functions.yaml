# Every function twice, with its defaults and with every argument, then the syntax and the textures.
terrane: 1

params:
  plain: 3
  bounded: {value: 0.25, min: 0, max: 1}

curves:
  shelf: [[-1, -40], [-0.2, -3], [0, 0], [0.3, 2], [1, 25]]

images:
  usual: {file: painting.png}
  placed: {file: painting.png, center: [-30, 20], scale: 7.5, fade: 12, channel: gray}
  reds: {file: painting.png, scale: 9, channel: red}
  greens: {file: painting.png, scale: 9, channel: green}
  blues: {file: painting.png, scale: 0.5, center: [1e12, -1e12], channel: blue}
  holes: {file: painting.png, scale: 9, channel: alpha}

fields:
  height: shelf(a) + 6 * reds()
  a: simplex(90)
  b: perlin3(37)
  c: value(53)

  cells: cellular(40)
  simplex_3d: simplex3(40)
  perlin_2d: perlin(40)
  value_3d: value3(40)
  cells_3d: cellular3(40)
  simplex_all: simplex(61, amplitude=3, salt=word, center_x=10, center_z=-20)
  perlin_all: perlin(61.5, amplitude=a, salt=7, center_x=1e12, center_z=-1e12)
  value_all: value(0.7, amplitude=3, salt=(plain), center_x=10, center_z=-20)
  cells_all: cellular(61, amplitude=3, salt=word, returns=second, jitter=0.6, center_x=10, center_z=-20)
  simplex_3d_all: simplex3(61, amplitude=3, salt=word, stretch=0.4, center_x=10, center_z=-20)
  perlin_3d_all: perlin3(61, amplitude=3, salt=word, stretch=2.5, center_x=10, center_z=-20)
  value_3d_all: value3(61, amplitude=3, salt=word, stretch=0.4, center_x=10, center_z=-20)
  cells_3d_all: cellular3(61, amplitude=3, salt=word, stretch=0.4, returns=second, jitter=0.6, center_x=10, center_z=-20)
  cell_distance: cellular(30, returns=distance) + cellular3(30, returns=distance)
  cell_edge: cellular(30, returns=edge) + cellular3(30, returns=edge)
  cell_value: cellular(30, returns=value) + cellular3(30, returns=value)
  faded_wavelength: perlin(60 + 40 * a) + simplex3(60 + 40 * c)
  stretched_wavelength: simplex(60 + 10 * a, center_x=5)

  fbm_2d: fbm(simplex, 200) + fbm(perlin, 200) + fbm(value, 200) + fbm(cellular, 200)
  fbm_3d: fbm(simplex3, 200) + fbm(perlin3, 200) + fbm(value3, 200) + fbm(cellular3, 200)
  ridged_2d: ridged(simplex, 200) + ridged(perlin, 200) + ridged(value, 200) + ridged(cellular, 200)
  ridged_3d: ridged(simplex3, 200) + ridged(perlin3, 200) + ridged(value3, 200) + ridged(cellular3, 200)
  billow_2d: billow(simplex, 200) + billow(perlin, 200) + billow(value, 200) + billow(cellular, 200)
  billow_3d: billow(simplex3, 200) + billow(perlin3, 200) + billow(value3, 200) + billow(cellular3, 200)
  fbm_all: >
    fbm(cellular3, 150, octaves=2.5, persistence=0.7, lacunarity=2.3, amplitude=5, salt=word,
        stretch=0.5, returns=edge, jitter=0.8, center_x=10, center_z=-20)
  ridged_all: >
    ridged(cellular3, 150, octaves=2.5, persistence=0.7, lacunarity=2.3, amplitude=5, salt=word,
           gain=1.4, stretch=0.5, returns=second, jitter=0.8, center_x=10, center_z=-20)
  billow_all: >
    billow(cellular3, 150, octaves=2.5, persistence=0.7, lacunarity=2.3, amplitude=5, salt=word,
           stretch=0.5, returns=value, jitter=0.8, center_x=10, center_z=-20)
  fbm_cells: fbm(cellular, 90, 2, returns=distance) + fbm(cellular, 90, 2, returns=second) + fbm(cellular, 90, 2, returns=value)
  ridged_cells: ridged(cellular, 90, 2, returns=distance) + ridged(cellular, 90, 2, returns=edge) + ridged(cellular, 90, 2, returns=value)
  billow_cells: billow(cellular, 90, 2, returns=distance) + billow(cellular, 90, 2, returns=second) + billow(cellular, 90, 2, returns=edge)
  fbm_driven: fbm(perlin, 200, octaves=3 + 2 * a, persistence=0.5 + 0.3 * c, lacunarity=2 + 0.5 * a)
  ridged_driven: ridged(simplex, 200 + 50 * c, octaves=3, gain=2 + a, lacunarity=2 + 0.1 * a, center_z=9)
  billow_driven: billow(perlin, 200 + 50 * c, octaves=2 + a, amplitude=b)
  finest: fbm(perlin, 1000000, octaves=24, lacunarity=3)

  drawn: random() + random(low=10, high=20, salt=word)
  scattered: scatter() + 2 * scatter(salt=word)
  scattered_3d: scatter3() + 2 * scatter3(salt=word)

  warped: warp(a + b + c, dx=30 * c, dz=-25 * a, dy=9 * b)
  warped_twice: warp(warp(perlin(50) + x / 1000, dx=500 * a), dz=7.5)
  steepness: slope(a) + slope(c, over=8)
  distances: distance() / 100 + radial(300)
  far_distances: distance(x=1e12, z=-1e12) + radial(300, x=1e12, z=-1e12)

  clamped: clamp(2 * a) + clamp(b, low=-0.2, high=c)
  mixed: mix(a, b, c)
  eased: smoothstep(-0.3, 0.4, a) + smoothstep(c, -0.5, b)
  remapped: remap(a, -1, 1) + remap(b, -0.5, c, to_low=7, to_high=-3)
  selected: select(a, b, c)
  terraced: terrace(5 * a) + terrace(40 * c, step=7, sharpness=0.4)
  rounded_least: smooth_min(a, b, 0.3)
  rounded_greatest: smooth_max(a, b, 0.3)

  least: min(a, b, c)
  greatest: max(a, b, c)
  mean: average(a, b, c)
  magnitude: abs(a) * sign(b)
  whole: floor(9 * a) + 32 * ceil(9 * b) + 1024 * round(9 * c) + round(x / 2)
  root: sqrt(a)
  powers: pow(a + 1, 3 * b) + a ^ 2 + c ** 3 + a ^ 0.5 + (c + 2) ^ -1
  growth: exp(9 * a)
  logarithm: log(a)
  waves: sin(40 * a) + 3 * cos(pi * x / 50)
  lengths: length(a, b) + length(a, b, c=c)

  arithmetic: -a ^ 2 + b * c / (plain - a) - (20 * a) % 3 + (20 * b) % -3 + bounded
  comparisons: (a < b) + 2 * (a <= c) + 4 * (b > c) + 8 * (a >= 0) + 16 * (floor(a) == 0) + 32 * (floor(b) != 0)
  logic: (not a) + 2 * (a and b) + 4 * (a or not b and c) + 8 * (-0.2 < a < 0.3)
  position: x + 3 * y - z
  exact_position: (x - 1e12) + 2 * (z + 1e12)
  unbounded: a / floor(b) + 0 / floor(c)
  remainder_of_nothing: a % floor(c)
  curved: shelf(1.3 * a) + shelf(1.3 * c, smooth=1)

  painted: usual() + placed(a, low=-20, high=400) + blues()
  masks: reds(outside=5, smooth=0) + 2 * greens(smooth=1) + 4 * holes()

blocks:
  stone: {}
  hashed: {color: "#5a8f3c", tint: none, class: solid, minecraft: "minecraft:stone", luanti: "default:stone"}
  listed: {color: [90, 143, 60], tint: foliage, glow: 0.5, top: turf, side: fringe, bottom: soil}
  mapped: {texture: {pattern: flecks, color: c08040, accent: 808080, contrast: 2}}
  pictured: {top: {image: painting.png, tinted: gray}, side: {image: painting.png, tinted: all}, bottom: {image: painting.png, tinted: none}}
  named: {texture: painting.png}
  patterns_1: {top: plain, side: grain, bottom: rock}
  patterns_2: {top: layers, side: cobbles, bottom: pebbles}
  patterns_3: {top: sand, side: bark, bottom: dashes}
  patterns_4: {top: rings, side: ribs, bottom: planks}
  patterns_5: {top: bricks, side: leaves, bottom: needles}
  patterns_6: {top: cracks, side: molten, bottom: pane}
  plants_1: {class: plant, top: blades, side: fronds, bottom: blossoms, shape: upright, sway: 0.5}
  plants_2: {class: plant, top: spires, side: bush, bottom: twigs, shape: hanging, width: 0.5}
  plants_3: {class: plant, top: stalks, side: ribbons, bottom: branches, shape: flat, height: 0.5}
  plants_4: {class: plant, top: caps, side: crystals, bottom: spikes}
  plants_5: {class: plant, texture: pad}

biomes:
  land: {ground: stone}
