"""The English of a field is kept, in place; only what is surely another language goes."""

import json

import pytest

from model.text.cleaning import clean
from model.text.passages import english_passages
from tests.model.text.test_language import ENGLISH, FOREIGN_TITLES
from tests.needs import needs_shared

ABSTRACT = "Terraces reduce soil erosion on steep farms. Cover crops help to hold the topsoil."
TRANSLATIONS = {
    "es": "Las terrazas reducen la erosión del suelo. Los cultivos ayudan a retener la tierra.",
    "fr": "Cet article examine l'érosion des sols. Nous comparons trois provinces du pays.",
    "de": "Terrassen mindern die Erosion auf steilen Höfen. Zwischenfrüchte halten den Boden fest.",
    "pt": "Os terraços reduzem a erosão do solo. As culturas de cobertura ajudam a reter o solo.",
    "it": "Le terrazze riducono l'erosione del suolo. Le colture aiutano a trattenere il terreno.",
    "nl": "Terrassen verminderen de erosie of het verlies van grond. Dit is goed voor de boeren.",
    "sv": "Terrasser minskar erosionen på branta gårdar. Täckgrödor hjälper till att hålla jorden.",
    "fi": "Pengerrys vähentää eroosiota jyrkillä tiloilla. Peitekasvit pitävät maan paikallaan.",
    "pl": "Tarasy zmniejszają erozję gleby na stokach. Rośliny okrywowe pomagają zatrzymać glebę.",
    "tr": "Teraslar dik arazilerde toprak erozyonunu azaltır. Örtü bitkileri toprağı tutar.",
    "id": "Terasering mengurangi erosi tanah di lahan. Tanaman penutup membantu menahan tanah.",
    "sw": "Matuta hupunguza mmomonyoko wa udongo mashambani. Mazao husaidia kushikilia udongo.",
    "ru": "Террасы уменьшают эрозию почвы на склонах. Покровные культуры удерживают почву.",
    "el": "Οι αναβαθμίδες μειώνουν τη διάβρωση του εδάφους.",
    "ar": "تقلل المدرجات من تآكل التربة في المزارع شديدة الانحدار.",
    "zh": "梯田可以减少陡坡农田的土壤侵蚀。我们用GIS分析了覆盖作物。",
    "ja": "棚田は急斜面の土壌侵食を減らす。被覆作物は表土を保つ。",
    "ko": "계단식 밭은 토양 침식을 줄인다. 피복 작물은 표토를 유지한다.",
}


def read(raw, field="abstract"):
    return english_passages(clean(raw, field), field).text


@pytest.mark.parametrize("foreign", TRANSLATIONS.values(), ids=TRANSLATIONS)
def test_a_translation_goes_wherever_it_stands(foreign):
    for between in (" ", "\n", "</p><p>", " / ", " // "):
        assert read(ABSTRACT + between + foreign).rstrip(" /") == ABSTRACT, between
        assert read(foreign + between + ABSTRACT).lstrip(" /") == ABSTRACT, between
    assert read(f"{ABSTRACT}\n\n{foreign}\n\n{ABSTRACT}", "text") == f"{ABSTRACT}\n{ABSTRACT}"
    assert read(foreign) == ""


@pytest.mark.parametrize(
    "title",
    [
        "Diego Rivera in Detroit",
        "Martin Heidegger on Hölderlin",
        "Memory in Proust's À la recherche du temps perdu",
        "Desire in García Márquez's El amor en los tiempos del cólera",
        "El Greco in Toledo",
        "Las Casas on slavery",
        "Van Der Waals Forces",
    ],
)
def test_a_title_of_names_is_english_by_its_other_words(title):
    assert read(title, "title") == title


@pytest.mark.parametrize(
    ("title", "english"),
    [
        ("La scuola in Italia", ""),
        ("Die Kirchen in Messukylä", ""),
        ("Droit et religion = Law and religion", "Law and religion"),
    ],
)
def test_a_short_foreign_title_still_goes(title, english):
    assert read(title, "title") == english


def test_several_translations_go():
    first, *others = TRANSLATIONS.values()
    assert read(" ".join([first, ABSTRACT, *others])) == ABSTRACT


def test_a_translation_takes_its_heading_and_keywords_with_it():
    raw = f"{ABSTRACT} Resumen. {TRANSLATIONS['es']} Palabras clave: suelo, terrazas."
    assert read(raw) == ABSTRACT


def test_a_foreign_sentence_may_quote_english():
    foreign = 'Nous lisons "The Lord of the Rings" dans les écoles. ' + TRANSLATIONS["fr"]
    assert read(f"{foreign} {ABSTRACT}") == ABSTRACT


@pytest.mark.parametrize(
    "sentence",
    [
        "This article examines Les mots et les choses de Michel Foucault.",
        "Proust wrote À la recherche du temps perdu in Paris.",
        'Critics praise "Die Verwandlung und das Urteil, mit einem Nachwort für die Leser".',
        "We read Преступление и наказание closely.",
        "Quercus robur, Fagus sylvatica, Pinus sylvestris, Betula pendula, Alnus glutinosa.",
        "Hosts: Apis mellifera ligustica; Bombus terrestris audax; Osmia bicornis cornigera.",
        "Jan van der Berg, María de la Cruz, Ludwig von Mises, João dos Santos.",
        "Flexor digitorum profundus, extensor carpi radialis, abductor pollicis longus.",
        "Atorvastatin, ezetimibe, fenofibrate, rosuvastatin, evolocumab, alirocumab.",
    ],
)
def test_english_may_quote_and_list(sentence):
    for raw in (f"{ABSTRACT} {sentence}", f"{sentence} {ABSTRACT}"):
        assert read(raw) == raw


@pytest.mark.parametrize(
    "foreign",
    [
        "Calidad del agua en ríos urbanos",
        "La qualité de l'eau dans les rivières urbaines",
        "Wasserqualität in städtischen Flüssen",
        "Kualitas air di sungai perkotaan",
        "Качество воды в городских реках",
        "城市河流的水质研究",
    ],
)
def test_a_parallel_title_goes(foreign):
    english = "Water quality in urban rivers"
    for form in ("{} = {}", "{} / {}", "{} | {}", "{}. {}", "{} [{}]", "{} ({})", "{}<br>{}"):
        for raw in (form.format(foreign, english), form.format(english, foreign)):
            assert read(raw, "title").rstrip(".])") == english, raw


@pytest.mark.parametrize(
    ("raw", "expected"),
    [
        ("Vesihuolto = Vattenförsörjning = Water supply", "Water supply"),
        ("城市河流的水质研究 Water quality in rivers", "Water quality in rivers"),
        ("[Water quality in rivers] Calidad del agua en ríos", "[Water quality in rivers]"),
        ("Calidad del agua en ríos urbanos - Water quality in rivers", "Water quality in rivers"),
        ("Calidad del agua en ríos urbanos; Water quality in rivers", "Water quality in rivers"),
        ("La qualité de l'eau des rivières : Water quality in rivers", "Water quality in rivers"),
        ("Machine Learning: Eine Einführung in die Grundlagen für Ingenieure", ""),
        ("Calidad del agua en ríos = La qualité de l'eau des rivières", ""),
    ],
)
def test_parallel_titles_of_other_shapes(raw, expected):
    assert read(raw, "title") == expected


@pytest.mark.parametrize(
    "title",
    [
        *ENGLISH,
        "Memory and time in À la recherche du temps perdu",
        'A Seat At "La Tawola"',
        "Gustav Klimt's Athena",
        "Leaf colour in kale (Brassica oleracea var. alboglabra Bailey)",
        "New ground beetles from Peru (Coleoptera, Carabidae, Trechinae)",
        "Winter losses of honey bees (Apis mellifera ligustica)",
        "Quercus robur, Fagus sylvatica, Pinus sylvestris",
        "Portraits of a city / María de la Cruz",
        "A proof that P = NP fails for monotone circuits",
    ],
)
def test_an_english_title_stays_whole(title):
    assert read(title, "title") == title


@pytest.mark.parametrize("title", FOREIGN_TITLES)
def test_a_foreign_title_leaves_nothing(title):
    assert read(title, "title") == ""


def test_spans_still_point_into_the_field_as_sent():
    raw = f"<p>{TRANSLATIONS['es']}</p><p>{ABSTRACT}</p>"
    english = english_passages(clean(raw, "abstract"), "abstract")
    start = english.text.index("soil erosion")
    assert raw[slice(*english.source_span(start, start + 12))] == "soil erosion"


def test_plain_english_is_returned_as_it_is():
    cleaned = clean(ABSTRACT, "abstract")
    assert english_passages(cleaned, "abstract") is cleaned


@pytest.mark.parametrize("field", ["title", "abstract"])
def test_at_most_one_validation_field_in_1000_loses_anything(field):
    files = sorted(needs_shared("corpus/valid").glob("*.jsonl"))
    rows = [json.loads(row) for file in files for row in file.read_bytes().splitlines()]
    fields = [clean(row[field], field) for row in rows]
    cut = [one.text for one in fields if english_passages(one, field).text != one.text]
    assert len(fields) > 2000
    assert len(cut) <= 0.001 * len(fields), cut
