"""What is being decided: turns samples of the unknown into the value of each strategy."""
