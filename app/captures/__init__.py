"""Recording, teaching and keeping captures, without widgets."""
