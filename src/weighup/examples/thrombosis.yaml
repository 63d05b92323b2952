title: Preventing thrombosis after major trauma
description: >
  After a serious injury, blood clots can form in the deep veins of the legs (deep vein thrombosis, DVT).
  Two medicines help to prevent them. In a trial, one prevented more clots and the other caused less bleeding.

about:
  Sources: >
    The trial's figures as analysed by van Valkenhoef and Tervonen, "Optimal weight constraint elicitation
    for additive multi-attribute utility models", EURO 2013.
  Intended use: An example of the method. It is not medical advice.

criteria:
  Proximal DVT:
    description: A clot in a deep vein at or above the knee, which can travel to the lungs.
    worst: 25%
    best: 0%
  Distal DVT:
    description: A clot in a deep vein of the calf.
    worst: 40%
    best: 15%
  Major bleeding:
    description: Bleeding that needs treatment, such as a transfusion or an operation.
    worst: 10%
    best: 0%

options:
  Heparin:
    Proximal DVT: beta(20, 116)
    Distal DVT: beta(40, 96)
    Major bleeding: beta(1, 135)
  Enoxaparin:
    Proximal DVT: beta(8, 121)
    Distal DVT: beta(32, 97)
    Major bleeding: beta(5, 124)
