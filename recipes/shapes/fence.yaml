boxes: [[6, 0, 6, 10, 16, 10]]
arm: [[7, 6, 0, 9, 9, 6], [7, 12, 0, 9, 15, 6]]
cases:
  - {minecraft: "{name}[east={east},north={north},south={south},west={west}]"}
