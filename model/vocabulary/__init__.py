"""What a model knows of words and phrases, apart from its network's weights."""
