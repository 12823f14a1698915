"""Where frames come from: cameras, files and the demo."""
