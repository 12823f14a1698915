"""Reading and writing files, pictures, videos and zips."""
