# The flame has the block's own look. On a wall, the torch leans the way that it faces.
states: {facing: [up, north, east, south, west]}
collides: false
cases:
  - {when: facing=up, boxes: [[7, 0, 7, 9, 8, 9]], paint: 6b4a2c}
  - {when: facing=up, boxes: [[7, 8, 7, 9, 11, 9]]}
  - {unless: facing=up, boxes: [[7, 3, 14, 9, 6, 16], [7, 5, 13, 9, 9, 15], [7, 8, 12, 9, 11, 14]], paint: 6b4a2c}
  - {unless: facing=up, boxes: [[7, 11, 12, 9, 14, 14]], minecraft: "wall_{name}[facing={facing}]"}
