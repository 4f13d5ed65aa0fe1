"""Tags and entities, and the spaces that publishers lose or add around them."""
