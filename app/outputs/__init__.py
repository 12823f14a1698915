"""Where reactions go besides the window: the virtual camera, the meeting and speech."""
