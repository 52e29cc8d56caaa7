"""TVC Tracker: music for the Videoton TV Computer."""
