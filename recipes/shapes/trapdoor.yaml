states: {facing: [north, east, south, west], half: [bottom, top], open: [false, true]}
cases:
  - {minecraft: "{name}[facing={facing},half={half},open={open}]"}
  - {when: open=false, boxes: [[0, 0, 0, 16, 3, 16]]}
  - {when: open=true, boxes: [[0, 0, 13, 16, 16, 16]]}
