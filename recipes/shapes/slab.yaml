states: {half: [bottom, top, both]}
boxes: [[0, 0, 0, 16, 8, 16]]
cases:
  - {minecraft: "{name}[type={half}]"}
  - {when: half=both, boxes: [[0, 8, 0, 16, 16, 16]], minecraft: "{name}[type=double]"}
