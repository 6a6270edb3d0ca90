states: {axis: [y, x, z]}
cases:
  - {minecraft: "{name}[axis={axis}]"}
