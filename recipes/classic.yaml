# An old-school block world: a few simplex noises, added and multiplied, with biomes by altitude.
terrane: 1
trample_plants: true

params:
  scale: {value: 220, min: 40, max: 800}     # the size of a hill
  amplitude: {value: 16, min: 0, max: 60}

fields:
  # Three related octaves: one salt, each half the size and half the height of the last.
  rolling: fbm(simplex, wavelength=scale, octaves=3, amplitude=amplitude)
  # Clamping a fourth to a band leaves flat ground with side hills rising from it.
  side_hills: 26 * (clamp(simplex(wavelength=scale * 0.7), 0.25, 0.65) - 0.25)
  # Two very slow noises on salts of their own. The added one lifts whole countries and sinks
  # seas; the multiplied one makes ranges where it is high, and flatlands where it is low.
  lift: 20 * simplex(wavelength=3100, salt=lift)
  stretch: 0.3 + 4.2 * smoothstep(-0.3, 0.9, simplex(wavelength=2300, salt=stretch)) ^ 2
  height: (rolling + side_hills + 7) * stretch + lift + 4

  bands: fbm(simplex, wavelength=1100, octaves=5)
  ragged: 9 * simplex(wavelength=35)
  temperature: 0.6 - elevation / 200
  moisture: 0.5 + bands / 2

sea: {level: 0, block: water}

blocks:
  stone: {color: 868686, texture: rock}
  dirt: {color: 80593a, texture: soil}
  grass: {color: e0e0e0, tint: foliage, top: turf, side: {pattern: fringe, color: 80593a}}
  sand: {color: e0d29c, texture: sand}
  snow: {color: f4f7fb, texture: sand}
  water: {class: liquid, color: e0e0e0, tint: water}

# With no climates, the first biome whose `where` holds wins: altitude first, then the bands.
biomes:
  sea: {where: elevation < -1, color: 2f64b0, ground: [{sand: 3}, stone]}
  beach: {where: elevation < 2, color: e8d9a2, ground: [{sand: 4}, stone]}
  snow: {where: elevation > 92 + ragged, color: ffffff, ground: [{snow: 2}, stone]}
  mountain: {where: elevation > 66 + ragged, color: 8e8e8e, ground: stone}
  desert: {where: bands < -0.3, color: e6c478, foliage: a8a455, ground: [{sand: 5}, stone]}
  grassland: {where: bands < 0.1, color: 9cc45c, foliage: 84b848, ground: [grass, {dirt: 3}, stone]}
  forest: {color: 3f8a3c, foliage: 5ca23c, ground: [grass, {dirt: 3}, stone]}
