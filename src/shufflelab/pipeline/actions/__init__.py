"""What each rule does. An action's `make` gives the bytes of its step's outputs."""
