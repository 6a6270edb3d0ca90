# Watersheds at their defaults.
terrane: 1

fields:
  height: 90 + fbm(perlin, wavelength=6000, octaves=6, amplitude=700)

sea: {block: water}
water: {falling_block: waterfall}

blocks:
  stone: {}
  water: {class: liquid}
  waterfall: {class: liquid, falling: true}

biomes:
  land: {ground: stone}
