"""Life in the background: the tray icon, global hotkeys, `handcue remote` and starting at login."""
