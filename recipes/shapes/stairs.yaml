# They rise in the direction that they face.
states: {facing: [north, east, south, west], half: [bottom, top]}
boxes: [[0, 0, 0, 16, 8, 16], [0, 8, 0, 16, 16, 8]]
cases:
  - {minecraft: "{name}[facing={facing},half={half}]"}
