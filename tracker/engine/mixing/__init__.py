"""The mixing modes: one object for each way of putting two tracks on the machine."""
