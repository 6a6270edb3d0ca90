boxes: [[7, 0, 7, 9, 16, 9]]
arm: [[7, 0, 0, 9, 16, 7]]
cases:
  - {minecraft: "{name}[east={east},north={north},south={south},west={west}]"}
