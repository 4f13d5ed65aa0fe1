"""The newest tokenisation, by short names."""

from model.text.tokens import LATEST

tokenise, phrase_stems, split = LATEST.tokenise, LATEST.phrase_stems, LATEST.split
