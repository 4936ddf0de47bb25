"""The benchmarks of the HotSpot agent."""
