"""config.yaml: one model gives its validation, its defaults and its JSON Schema."""
