"""Two small networks that place records and phrases in one space, and the phrase bank."""
