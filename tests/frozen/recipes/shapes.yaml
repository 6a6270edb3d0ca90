# Every built-in shape, some of a recipe's own, and a structure whose states turn with it.
terrane: 2
fields: {height: 4}
blocks:
  stone: {}
  slab: {shape: slab}
  stairs: {shape: stairs}
  fence: {shape: fence}
  pane: {shape: pane, class: clear}
  door: {shape: door}
  trapdoor: {shape: trapdoor}
  torch: {shape: torch}
  log: {shape: log}
  pipe: {boxes: [[6, 6, 6, 10, 10, 10]], arm: [[6, 6, 0, 10, 10, 6]], collides: false}
  lever:
    states: {on: [false, true]}
    cases: [{unless: on=true, boxes: [[7, 0, 7, 9, 8, 9]], paint: 6b4a2c}]
  statue: {model: hand.vox, voxel_size: 2}
  honey: {class: liquid, reach: 2, pace: 10}
biomes: {land: {ground: stone}}
structures:
  cottage:
    model: builtin:cottage
    spacing: 40
    mirror: true
    markers: [{name: loot, at: [2, 1, 2]}]
    colors:
      others: stone
      10: trapdoor[open=true]
      11: door[facing=south]
      12: door[facing=south,part=upper]
      13: pane
      14: stairs[facing=east]
      15: stairs[facing=west,half=top]
      16: slab
      17: log[axis=x]
      18: log[axis=z]
      19: fence[north=true]
      20: torch[facing=north]
