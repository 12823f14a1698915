"""Global hotkeys. Each is registered with the system, which reports that key alone: no other key is heard."""
