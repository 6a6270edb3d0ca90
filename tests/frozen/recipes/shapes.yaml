# Every built-in shape, and a structure whose states turn with it.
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
biomes: {land: {ground: stone}}
structures:
  cottage:
    model: builtin:cottage
    spacing: 40
    mirror: true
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
