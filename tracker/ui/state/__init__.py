"""What the editor knows. Nothing here draws."""
