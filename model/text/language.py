"""Whether a field is confidently not English."""

import pycld2


def is_foreign(cleaned_text: str) -> bool:
    try:
        reliable, _, languages = pycld2.detect(cleaned_text[:2000], isPlainText=True)
    except pycld2.error:
        return False
    return bool(reliable) and all(code != "en" for _, code, _, _ in languages)
