"""Other programs' windows and buttons, through the system's accessibility tree."""
