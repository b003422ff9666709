"""Live capture: finding devices, keeping them on one clock, and noticing their faults."""
