title: A made-up screening decision
description: A diagram for the benchmarks. Every figure is invented.

nodes:
  Disease:
    chance: {none: 80%, slow: 13%, fast: 7%}
  Screen:
    decision: [no, yes]
  Finding:
    given: [Screen, Disease]
    chance:
      no: unknown
      yes, none: {clear: 88%, mild: 10%, severe: 2%}
      yes, slow: {clear: 20%, mild: 65%, severe: 15%}
      yes, fast: {clear: 5%, mild: 25%, severe: 70%}
  Treatment:
    decision: [wait, radiation, surgery]
    observes: [Finding]
    forbidden:
      radiation: Finding < mild
      surgery: Finding < mild
  Course:
    given: [Disease, Treatment]
    chance:
      none: well
      slow, wait: {well: 85%, spread: rest}
      fast, wait: {well: 25%, spread: rest}
      slow: {well: 97%, spread: rest}
      fast, radiation: {well: 65%, spread: rest}
      fast, surgery: {well: 75%, spread: rest}
  Side effect:
    given: [Treatment]
    chance:
      wait: none
      radiation: {none: 55%, bowel: 25%, bladder: 5%, sexual: 15%}
      surgery: {none: 35%, bowel: 2%, bladder: 23%, sexual: 40%}

utilities:
  Health:
    given: [Course, Side effect]
    values: {"well, none": 1, "well, bowel": bowel, "well, bladder": bladder, "well, sexual": sexual, spread: spread}
  Calm:
    given: [Finding, Treatment]
    values: {"mild or severe, wait": watching, otherwise: 1}
  Overall:
    is: Health * Calm

outcomes: {worst: Death now}

elicit:
  bowel: {mean: 0.75, sd: 0.2}
  bladder: {mean: 0.8, sd: 0.2}
  sexual: {mean: 0.85, sd: 0.17}
  spread: {mean: 0.4, sd: 0.25}
  watching: {mean: 0.94, sd: 0.07}

prior:
  skewed: true
  correlations:
    - [bowel, bladder, sexual, 0.5]
