"""One script per DVC stage, run as `python -m stages.<name>`."""

import sys
from pathlib import Path

# Queued and --temp experiments run in a copy of the project, and must import that copy's library
# rather than the installed one.
sys.path.insert(0, str(Path(__file__).parent.parent / "pipeline"))
