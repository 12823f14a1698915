"""The stored format of captures, their folder and their zip."""
