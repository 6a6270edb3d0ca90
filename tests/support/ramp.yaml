# A plane that rises a block in every 4 along x and in every 8 along z, so that any mirror or turn
# shows. It is turf on stone where it is dry, and sand on stone under a sea at y = 0.
terrane: 1
params:
  base: {value: 0, min: -1000, max: 1000}
fields:
  height: base + clamp(x, -4000, 4000) / 4 + clamp(z, -4000, 4000) / 8 + 1 / 16
  eastness: x
  altitude: y
sea: {level: 0, block: water}
blocks:
  stone: {color: 808080, minecraft: stone, luanti: "default:stone"}
  turf: {color: 40a040, minecraft: grass_block, luanti: "default:dirt_with_grass"}
  sand: {color: e0d090, minecraft: sand, luanti: "default:sand"}
  water: {class: liquid, color: 2060c0, minecraft: water, luanti: "default:water_source"}
  lamp: {color: ffe080, glow: 1, minecraft: glowstone, luanti: "default:meselamp"}
  moss: {color: 48a848}
biomes:
  shallows: {where: height < 0, color: 2040f0, ground: [sand, stone]}
  downs: {color: 80c020, ground: [turf, stone]}
