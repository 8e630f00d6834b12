"""The paper's result tables: their rows as DVC experiments, their costs, and the claims."""
