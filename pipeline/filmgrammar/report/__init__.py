"""The report: one HTML page on a shot table, with its figures, charts and pictures."""
