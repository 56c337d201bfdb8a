"""What each rule does: `make(settings, job)` returns each output by name, as bytes or a file."""
