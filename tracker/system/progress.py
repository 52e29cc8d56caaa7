"""How long work tells its caller how far it is."""

from collections.abc import Callable

Progress = Callable[[int, int], None]  # called with the work done and the work in all
