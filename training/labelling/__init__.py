"""Labels that models add to the data: joints, faces, mattes and boxes."""
