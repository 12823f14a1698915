"""What every part of the app may use: folders, extras, system checks and a task queue."""
