"""How figures look: one style, and the plot that most figures are."""
