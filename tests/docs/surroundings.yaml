# What a part of a recipe is added to, on a page that has shown no whole recipe before it.
terrane: 1
fields:
  height: fbm(perlin, wavelength=300, amplitude=40)
sea: {level: 0, block: water}
blocks:
  stone: {}
  dirt: {}
  grass: {}
  sand: {}
  moss: {}
  clay: {}
  slate: {}
  terracotta: {}
  ochre_clay: {}
  white_clay: {}
  coal_ore: {}
  fern: {class: plant}
  vine: {class: plant}
  glow_berries: {class: plant}
  water: {class: liquid}
biomes:
  forest: {ground: [grass, stone]}
  jungle: {ground: [grass, stone]}
