"""What the commands, the editor and scripts all call."""
