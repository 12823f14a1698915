"""How a model does on labelled files, and whether another does better. Nothing here needs torch."""
