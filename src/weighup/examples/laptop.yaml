title: Choosing a laptop
description: Eight made-up laptops, for work and travel.

criteria:
  Price: {unit: €, worst: 2000, best: 500}
  Weight: {unit: kg, worst: 2.4, best: 0.9}
  Battery life:
    unit: hours
    description: The first hours matter more than the last.
    values: {4: 0, 10: 0.7, 20: 1}
  Speed:
    description: A benchmark score; twice the score does a job in half the time.
    unit: points
    worst: 40
    best: 200
  Storage: {unit: GB, worst: 250, best: 2000, step: 250}
  Screen:
    labels: [dim, decent, bright, superb]

options:
  Campus 14: {Price: 520, Weight: 1.6, Battery life: 7 to 9, Speed: 55, Storage: 250, Screen: dim}
  Everyday 15: {Price: 750, Weight: 1.7, Battery life: 8 to 11, Speed: 90, Storage: 1000, Screen: decent}
  Feather 13: {Price: 1350, Weight: 0.9, Battery life: 9 to 12, Speed: 85, Storage: 500, Screen: bright}
  Marathon 14: {Price: 1100, Weight: 1.4, Battery life: 17 to 20, Speed: 80, Storage: 500, Screen: decent}
  Studio 16: {Price: 1950, Weight: 2.0, Battery life: 8 to 10, Speed: 170, Storage: 1000, Screen: superb}
  Arcade 17: {Price: 1500, Weight: 2.4, Battery life: 4 to 5, Speed: 200, Storage: 2000, Screen: bright}
  Canvas 14: {Price: 1400, Weight: 1.5, Battery life: 6 to 8, Speed: 105, Storage: 500, Screen: superb}
  Office 15: {Price: 900, Weight: 1.9, Battery life: 7 to 9, Speed: 75, Storage: 500, Screen: decent}

# Questions never show this combination.
impossible:
  - Weight < 1.2 and Speed > 160

# For the goal "sort": the overall value, from 0 to 1, at which each category starts.
categories:
  Pass: 0
  Consider: 0.45
  Shortlist: 0.55
