"""The parts of tests/soak/soak."""
