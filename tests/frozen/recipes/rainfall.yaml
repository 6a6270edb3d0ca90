# Stepped rainfall with all of its keys, climate by regions, and a seed that is passed over as a dud.
terrane: 1

fields:
  height: 14 + fbm(simplex, wavelength=300, octaves=3, amplitude=40)
  temperature: 0.5 + perlin(200)

require: {area: [-200, -200, 400, 400], land: [0.9, 0.96], tries: 200}

sea: {block: water}

water:
  - {when: 0, falling_block: waterfall}
  - {model: rainfall, area: [-128, -128, 256, 256], falling_block: waterfall, cell_size: 2, steps: 200,
     rain: 1.5, evaporation: 0.2, rain_per_step: 0.001, flow: 0.7, threshold: 0.08}

blocks:
  stone: {}
  sand: {}
  water: {class: liquid}
  waterfall: {class: liquid, falling: true}

climate:
  regions: {size: 60, shift_x: 15 * perlin(40), shift_z: 15 * perlin(40)}

biomes:
  cold: {climate: {temperature: 0.3}, ground: stone}
  warm: {climate: {temperature: 0.7}, height: height + 6, ground: [sand, stone]}
