# Shut, it lies across the near side for somebody who looks the way that it faces, and it swings away
# from them. The upper part has a window.
states: {facing: [north, east, south, west], part: [lower, upper], hinge: [left, right], open: [false, true]}
cases:
  - {minecraft: "{name}[facing={facing},half={part},hinge={hinge},open={open}]"}
  - when: open=false, part=lower
    boxes: [[0, 0, 13, 16, 16, 16]]
  - when: open=false, part=upper
    boxes: [[0, 0, 13, 16, 4, 16], [0, 13, 13, 16, 16, 16], [0, 4, 13, 3, 13, 16], [7, 4, 13, 9, 13, 16], [13, 4, 13, 16, 13, 16]]
  - when: open=true, part=lower
    boxes: [[0, 0, 0, 3, 16, 16]]
  - when: open=true, part=upper
    boxes: [[0, 0, 0, 3, 4, 16], [0, 13, 0, 3, 16, 16], [0, 4, 0, 3, 13, 3], [0, 4, 7, 3, 13, 9], [0, 4, 13, 3, 13, 16]]
  - {when: "open=false, part=lower", boxes: [[12, 13, 13, 14, 15, 16]], paint: 38342f}
  - {when: "open=true, part=lower", boxes: [[0, 13, 2, 3, 15, 4]], paint: 38342f}
