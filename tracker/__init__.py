"""TVC Tracker: music for the Videoton TV Computer."""

import sys

from tracker.old_paths import OldPaths

sys.meta_path.insert(0, OldPaths())
