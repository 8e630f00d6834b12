"""Where shots begin, and the table that holds them."""
