"""The pygame window. `app` is the shell, `kit` the widgets, and each view fills the rest."""

import os

os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")  # stdout is for results
