import sys
import time

import numpy as np

import weighup

name = sys.argv[1]
n = int(sys.argv[2])
for m, q in (("auto", 10), ("chajewska", 10)):
    for a in ("careful", "erring"):
        t = time.time()
        s = weighup.simulate(
            weighup.load(name, **({"parameters": {"age": 38}} if name == "prenatal" else {})),
            n,
            a,
            method=m,
            max_loss=0,
            max_questions=q,
        ).to_dict()
        print(
            m,
            a,
            round(time.time() - t),
            s["questions"]["mean"],
            "\n",
            np.round(np.array([s["by_question"]["loss"], s["by_question"]["predicted_loss"]]) * 1e5).astype(
                int
            ),
        )
