"""What is believed about a person: priors, hard statements, and samples given their answers."""
