# Stepped rainfall at its defaults, with no sea, and the built-in models in their own colours.
terrane: 1

fields:
  height: 30 + fbm(simplex, wavelength=400, octaves=4, amplitude=30)
  moisture: 1

water: {model: rainfall, area: [-192, -192, 384, 384], block: water, falling_block: waterfall}

blocks:
  stone: {}
  water: {class: liquid}
  waterfall: {class: liquid, falling: true}

structures:
  boulder: {model: builtin:boulder}
  cabin: {model: builtin:cabin}
  crystals: {model: builtin:crystals}
  fallen_log: {model: builtin:fallen_log}
  giant_mushroom: {model: builtin:giant_mushroom}
  great_tree: {model: builtin:great_tree}
  mushroom: {model: builtin:mushroom}
  rocks: {model: builtin:rocks}
  ruin: {model: builtin:ruin}
  shrine: {model: builtin:shrine}
  stone_circle: {model: builtin:stone_circle}
  temple: {model: builtin:temple}
  tower: {model: builtin:tower}
  wreck: {model: builtin:wreck}

biomes:
  land: {ground: stone}
