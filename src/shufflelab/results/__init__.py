"""What every subject's results are made of: tables, facts, figures, claims and statements."""
