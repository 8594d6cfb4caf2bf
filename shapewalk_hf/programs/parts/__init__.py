"""Parts that chairs and tables share. Each module declares its parameters beside its solids."""
