"""The page on which people label shots, settle rounds and mend boundaries."""
