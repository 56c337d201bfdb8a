"""The coded shuffle on real bytes, which the examples, the simulation and the engine share."""
