"""The parts of the `match` method: what a target wants, what documents offer, the greedy order."""
