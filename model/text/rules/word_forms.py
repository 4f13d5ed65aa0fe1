"""One form for a word's singular and plural, and for its British and American spellings.

Nothing else is joined: "mining" is not "mine", nor "politics" "political". Words are lower case.
"""

import re

from model.text.english import english_words
from model.text.words import IRREGULAR_PLURALS, STOP_WORDS

_PLURALS = IRREGULAR_PLURALS | {
    "algae": "alga", "alumni": "alumnus", "appendices": "appendix", "axes": "axis",
    "buses": "bus", "calves": "calf", "curricula": "curriculum", "gases": "gas",
    "geese": "goose", "genera": "genus", "helices": "helix", "knives": "knife",
    "lenses": "lens", "lives": "life", "leaves": "leaf", "maxima": "maximum",
    "minima": "minimum", "mitochondria": "mitochondrion", "optima": "optimum",
    "polyhedra": "polyhedron", "radii": "radius", "selves": "self", "strata": "stratum",
    "syntheses": "synthesis", "taxa": "taxon", "vortices": "vortex", "wives": "wife",
    "wolves": "wolf", "midwives": "midwife", "biases": "bias", "quizzes": "quiz",
}  # fmt: skip
# These look like plurals, and either have no singular or mean something else without the s.
_NOT_PLURALS = frozenset(
    """alias arms atlas bias canvas caries chaos cosmos customs diabetes ethos goods herpes
    humanities kansas lens mars measles mumps news pancreas rabies series species texas
    wales""".split()  # noqa: SIM905
)
# Any other word in -ics names a field, and is not the plural of its adjective.
_COUNTED_ICS = re.compile(
    r"(?:^(?:ceram|clin|com|cosmet|crit|ep|fabr|log|lyr|metr|mim|mosa|rel|rubr|tact|top)"
    r"|analges|biot|cathol|characterist|epidem|heurist|pandem|plast|psychot|republ)ics$"
)

# Words in -ise that Americans spell so too.
_ALWAYS_ISE = re.compile(
    r"(?:advert|chast|conc|compr|comprom|^dem|desp|enterpr|exc|exerc|expert|franch|^inc|merchand"
    r"|parad|pract|prec|^prem|^prom|repr|sunr|surm|surpr|treat|upr)is(?:e|ed|er|ing|able)$"
)
_OUR_WORDS = (
    "arb|ard|arm|behavi|clam|col|demean|endeav|fav|ferv|flav|harb|hon|hum|lab|neighb|od|parl|ranc"
    "|rig|rum|sav|savi|splend|tum|val|vap|vig"
)
_RE_WORDS = "calib|cent|fib|lit|lust|meag|met|sab|somb|spect|theat|tit"
_LL_WORDS = "cancel|channel|counsel|fuel|label|level|marvel|model|panel|signal|travel|tunnel"
_RESPELLINGS = [
    (re.compile(british), american)
    for british, american in [
        (r"(?<=ly)s(?=(?:e|ed|er|ing)$)", "z"),
        (rf"({_OUR_WORDS})our(?!n)", r"\1or"),
        (rf"({_RE_WORDS})re$", r"\1er"),
        (r"centr(?=ed|ing)", "center"),
        (r"(?<=h)ae(?=m)|(?<=p)ae(?=d)|ae(?=mi[ac]|sthe|tiol|sarean|ces?$|cal$|val$)", "e"),
        (r"(?<=gyn)ae|(?<=pal)ae|(?<=arch)ae(?=o)", "e"),
        (r"oe(?=str[oau]|dema|soph|liac)|(?<=^f)oe(?=t)|(?<=rrh)oe|(?<=pn)oe(?=a)", "e"),
        (rf"({_LL_WORDS})l(?=(?:ed|er|ing|or|ous)$)", r"\1"),
        (r"(defen|licen|offen|preten)ce$", r"\1se"),
        (r"(anal|catal|dial|homol|orthol)ogue$", r"\1og"),
        (r"sulph", "sulf"),
        (r"^mould", "mold"),
        (r"^sceptic", "skeptic"),
        (r"^grey", "gray"),
        (r"^plough", "plow"),
        (r"manoeuvre?", "maneuver"),
        (r"(judg|acknowledg)ement", r"\1ment"),
        (r"(enrol|fulfil|instal)(?=ment|$)", r"\1l"),
        (r"programme$", "program"),
        (r"ageing$", "aging"),
    ]
]
# Letters that one of the above needs. Few words have any, and this is far quicker to search for.
_MAY_BE_BRITISH = re.compile(
    r"lys|our|[bgt]re$|centr|ae|oe|ll|nce$|ogue|sulph|mould|scept|grey|plough|gement|enrol|fulfil"
    r"|instal|gramme|ageing"
)
_ISE = re.compile(
    r"(?:(?<=\w\w[bcdghlmnprstxz])|(?<=\w\wiv))is(?=(?:e|ed|er|ing|able|ability|ation\w*)$)"
)
_OTHER_WORDS = {
    "aeroplane": "airplane", "aluminium": "aluminum", "artefact": "artifact", "caesium": "cesium",
    "fibreglass": "fiberglass", "homoeopathy": "homeopathy",
    "jewellery": "jewelry", "leucocyte": "leukocyte", "practise": "practice", "tyre": "tire",
    "yoghurt": "yogurt", "cosy": "cozy", "draught": "draft", "kerb": "curb", "pyjama": "pajama",
    "moustache": "mustache", "skilful": "skillful", "speciality": "specialty", "wilful": "willful",
    "woollen": "woolen",
}  # fmt: skip


def singular(word: str) -> str:
    """The singular of a plural noun, and any other word as it is."""
    if word in _PLURALS:
        return _PLURALS[word]
    if word.endswith("ae") and word[:-1] in english_words():
        return word[:-1]
    if not _looks_plural(word):
        return word
    forms = _possible_singulars(word)
    return next((form for form in forms if form in english_words()), forms[0])


def _looks_plural(word: str) -> bool:
    if word in _NOT_PLURALS or word in STOP_WORDS or len(word) < 4:
        return False
    if word.endswith("ics"):
        return bool(_COUNTED_ICS.search(word))
    return word.endswith("s") and not word.endswith(("ss", "us", "is"))


def _possible_singulars(plural: str) -> list[str]:
    """The forms that could have this plural, the most regular first."""
    if plural.endswith("ies"):
        return [plural[:-3] + "y", plural[:-1]]  # study, movie
    if plural.endswith(("sses", "xes", "ches", "shes", "oes")):
        return [plural[:-2], plural[:-1]]  # class, box, niche, hero, shoe
    if plural.endswith("ses"):
        return [plural[:-1], plural[:-2], plural[:-2] + "is"]  # case, status, crisis
    return [plural[:-1]]


def american(word: str) -> str:
    """The American spelling of a word that British English spells otherwise."""
    if "is" in word and not _ALWAYS_ISE.search(word):
        word = _ISE.sub("iz", word)
    if _MAY_BE_BRITISH.search(word):
        for british, spelling in _RESPELLINGS:
            word = british.sub(spelling, word)
    return _OTHER_WORDS.get(word, word)
