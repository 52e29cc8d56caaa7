"""What the keys do. Each module holds a group of commands that change the Editor."""
