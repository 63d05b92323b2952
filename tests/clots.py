"""A diagram with a free test."""


def clot(chance, scan_harm=0, decision="Treat", options=("yes", "no")):
    """Where a clot is likely enough, everyone is treated whatever the scan shows."""
    treated, untreated = options
    return {
        "nodes": {
            "Clot": {"chance": {"there": chance, "absent": "rest"}},
            "Test": {"decision": ["scan", "no scan"]},
            "Result": {
                "given": ["Test", "Clot"],
                "chance": {
                    "no scan": "none",
                    "scan, there": {"positive": 0.8, "negative": 0.2},
                    "scan, absent": {"positive": 0.1, "negative": 0.9},
                },
            },
            decision: {"decision": list(options), "observes": ["Result"]},
        },
        "elicit": {"tablets": {"low": 0.7, "high": 0.99}},
        "utilities": {
            "Health": {
                "given": [decision, "Clot"],
                "values": {treated: "tablets", f"{untreated}, there": 0, f"{untreated}, absent": 1},
            },
            "Harm": {"given": ["Test"], "values": {"scan": -scan_harm, "no scan": 0}},
        },
    }
