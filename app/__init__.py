"""The command line, the window, and the sources and outputs around them."""
