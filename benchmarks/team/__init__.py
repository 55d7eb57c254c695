"""A simulated team on loopback, for the fault and load benchmarks."""
