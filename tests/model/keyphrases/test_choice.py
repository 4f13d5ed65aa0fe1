"""The choice and spelling of phrases, from scores that the tests make up."""

import pytest

from model.decoding.settings import Ranker
from model.keyphrases.choice import Chooser
from model.keyphrases.ranking import PhraseScores
from model.keyphrases.spelling import Speller
from service.engine.options import Options
from tests.latest import phrase_stems, tokenise
from tests.made_up import untrained

MODEL = untrained()
DECODING = MODEL.decoding.model_copy(
    update={"present": Ranker(cut=0.2), "absent": Ranker(cut=0.05)}
)


def chosen(scores, options=None, off_topic=(), decoding=DECODING, **texts):
    by_stems = PhraseScores({phrase_stems(text): score for text, score in scores.items()})
    by_stems.on_topic = frozenset(by_stems) - set(map(phrase_stems, off_topic))
    options = Options(**options or {})
    chooser = Chooser(texts, tokenise(texts), by_stems, MODEL.vocabulary, options)
    return [phrase.text for phrase in chooser.phrases(decoding)]


BOGS = {"peat bogs": 0.5, "bogs": 0.15, "drainage": 0.1, "sedges": 0.05, "marine biology": 0.3}
ABOUT_BOGS = "We study peat bogs, their drainage and their sedges."


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, []),
        ({"min_present": 2}, ["drainage"]),
        ({"min_present": 3}, ["drainage", "sedges"]),
        ({"min_present": 9}, ["drainage", "sedges", "bogs"]),
        ({"min_present": 9, "max_present": 2}, ["drainage"]),
        ({"min_present": 2, "exclude": ["Drainage"]}, ["sedges"]),
        ({"min_present": 9, "min_score": 0.3}, []),
    ],
)
def test_min_present_fills_the_own_choice(options, expected):
    assert chosen(BOGS, options, abstract=ABOUT_BOGS) == ["peat bogs", "marine biology", *expected]


@pytest.mark.parametrize(
    ("phrase", "score", "off_topic", "given"),
    [
        ("marine biology", 0.1, False, True),
        ("marine biology", 0.1, True, False),
        ("marine biology", 0.3, True, False),
        ("polar science", 0.3, False, True),
        ("polar science", 0.1, False, False),  # The text has it in another form.
    ],
)
def test_an_absent_phrase_must_be_on_the_topic_and_if_doubtful_score_high(
    phrase, score, off_topic, given
):
    texts = {"abstract": "We study polarity science on the reef."}
    found = chosen({"reef": 0.5, phrase: score}, off_topic=[phrase] * off_topic, **texts)
    assert (phrase in found) == given


def test_an_absent_phrase_does_not_repeat_a_better_one_in_another_order():
    scores = {"biology marine": 0.5, "marine biology": 0.3}
    assert chosen(scores, abstract="We study biology marine.") == ["biology marine"]
    assert chosen({"marine biology": 0.3}, abstract="On biology marine.") == ["marine biology"]


@pytest.mark.parametrize(
    ("abstract", "score", "given"),
    [
        ("We read novels.", 0.1, False),
        ("We read novels.", 0.3, True),
        ("We read novels from Quebec.", 0.1, True),
    ],
)
@pytest.mark.parametrize("absent", ["Quebec literature", "Quebec's literature"])
def test_an_absent_phrase_that_brings_in_a_name_is_doubtful(
    absent, abstract, score, given, monkeypatch
):
    spellings = {phrase_stems(text): text for text in ("novels", absent)}
    monkeypatch.setattr(Speller, "spell", lambda _, stems, __: spellings[stems])
    found = chosen({"novels": 0.5, absent: score}, abstract=abstract)
    assert (absent in found) == given


@pytest.mark.parametrize(
    ("scores", "count"),
    [
        ([0.4, 0.3, 0.3, 0.25, 0.25], 5),
        ([0.9, 0.9, 0.3, 0.25, 0.25], 2),
        ([0.2, 0.15, 0.15, 0.12, 0.08], 4),
        ([0.05, 0.04, 0.04, 0.04, 0.04], 0),
    ],
)
def test_a_relative_cut_follows_the_records_best_scores(scores, count):
    words = ["bogs", "fens", "sedges", "mosses", "drainage"]
    decoding = DECODING.model_copy(update={"present": Ranker(cut=0.2, relative_cut=True)})
    scores = dict(zip(words, scores, strict=True))
    found = chosen(scores, {"min_present": 0}, decoding=decoding, abstract=", ".join(words))
    assert found == words[:count]


def test_min_present_may_ask_for_nothing():
    assert chosen({"sedges": 0.05}, abstract=ABOUT_BOGS) == ["sedges"]
    assert chosen({"sedges": 0.05}, {"min_present": 0}, abstract=ABOUT_BOGS) == []


@pytest.mark.parametrize(
    ("part", "name", "abstract"),
    [
        ("Prince", "Prince William County", "Schools in Prince William County closed."),
        ("Egan", "Jennifer Egan", "Jennifer Egan wrote of time."),
        ("Gogh", "Vincent van Gogh", "The letters of Vincent van Gogh."),
        ("Wade", "Roe v. Wade", "What did Roe v. Wade mean?"),
        ("Rohe", "Mies van der Rohe", "The chairs of Mies van der Rohe."),
        ("Gulf", "Gulf of Mexico", "Oil spread in the Gulf of Mexico."),
        ("Dead", "Day of the Dead", "Families keep the Day of the Dead."),
        ("Tyne", "Newcastle upon Tyne", "Ships left Newcastle upon Tyne."),
        ("Stevenson", "Donoghue v Stevenson", "We read Donoghue v Stevenson."),
        ("Fury", "Sound and the Fury", "We read The Sound and the Fury aloud."),
    ],
)
def test_a_name_stands_in_for_its_part(part, name, abstract):
    assert chosen({part: 0.5, name: 0.1}, abstract=abstract) == [name]


@pytest.mark.parametrize(
    ("name", "abstract"),
    [
        ("France", "Trade between Britain and France grew."),
        ("Netherlands", "We compare the United Kingdom and the Netherlands."),
        ("Brazil", "Forests of Brazil burn."),
        ("Brazil", "We list the Foraminifera of Brazil."),
    ],
)
def test_a_function_word_between_two_names_leaves_them_apart(name, abstract):
    assert chosen({name: 0.5}, abstract=abstract) == [name]


def test_a_table_of_contents_in_title_case_holds_no_names_of_common_words():
    chapters = "Growing Better Wheat -- Methods for Genome Editing -- Yields of Winter Barley -- "
    assert chosen({"genome editing": 0.5}, abstract=chapters * 3) == ["genome editing"]


def test_a_part_that_also_stands_alone_stays():
    abstract = "Mining in South Africa differs from the rest of Africa."
    assert chosen({"Africa": 0.5, "South Africa": 0.1}, abstract=abstract) == ["Africa"]


@pytest.mark.parametrize(
    ("texts", "spelt"),
    [
        ({"title": "Novels Of Jennifer Egan"}, "Jennifer Egan"),
        ({"title": "Kipling and the Empire"}, "Kipling"),
        ({"title": "Labour Party policy under Blair"}, "Labour Party"),
        ({"title": "Time in Mrs. Dalloway"}, "Mrs. Dalloway"),
        ({"title": "Young's modulus of bone"}, "Young's modulus"),
        ({"title": "Young people at work"}, "young people"),
        ({"title": "Max Pooling for Images"}, "max"),
        ({"title": "Sisterhood And Belatedness"}, "sisterhood"),
        ({"title": "Sisterhood And Belatedness"}, "belatedness"),
        ({"title": "Floods Of The Zambezi River Delta"}, "Zambezi River"),
        ({"title": "The Poetry of Robert Frost"}, "Robert Frost"),
        ({"title": "Ezra Pound Studies Today"}, "Ezra Pound studies"),
        ({"title": "Letters to John: Frost and Snow"}, "frost"),
        ({"title": "Jane Austen's Novels"}, "novels"),
        ({"title": "Life in the Qajar Dynasty"}, "Qajar Dynasty"),
        ({"title": "Sleep of Uzbek College Students"}, "Uzbek college students"),
        ({"title": "Uptake of As(V) by Rice"}, "As(V)"),
        ({"title": "Testing Vue.js Apps"}, "Vue.js apps"),
        ({"title": "Soils With 1,2,3-Trichloropropane"}, "1,2,3-trichloropropane"),
        ({"title": "Bogs And Paludification"}, "paludification"),
        ({"abstract": "Prince William County closed schools."}, "Prince William County"),
        ({"abstract": "We treat Graves' disease."}, "Graves' disease"),
        ({"abstract": "We chart the teachers' views."}, "teachers"),
        ({"abstract": "We vote in the U.S. today."}, "U.S."),
        ({"title": "HIV AND AIDS AMONG DRIVERS"}, "AIDS"),
        ({"title": "THE PRICE OF SALT in Kenya"}, "salt"),
    ],
)
def test_names_keep_their_capitals_and_words_lose_them(texts, spelt):
    assert chosen({spelt: 0.5}, **texts) == [spelt]


@pytest.mark.parametrize(
    ("excluded", "gone"),
    [
        ("aid", {"aid"}),
        ("AIDS", {"AIDS"}),
        ("CATS", {"cat"}),
        ("Colors", {"colour"}),
        ("dataset", {"data sets"}),
        ("Data sets.", {"data sets"}),
        ('"colours",', {"colour"}),
        ("AIDS.", {"AIDS"}),
        ("...", set()),
        ("university", set()),
        ("tours", set()),
    ],
)
def test_exclusion_takes_the_forms_of_a_word_and_no_other(excluded, gone):
    words = ["aid", "AIDS", "cat", "colour", "data sets", "universe", "Tor"]
    options = {"exclude": [excluded], "min_score": 0}
    found = chosen(dict.fromkeys(words, 0.5), options, abstract=f"On {', '.join(words)}.")
    assert set(words) - set(found) == gone


@pytest.mark.parametrize(
    ("part", "abstract", "expected"),
    [
        ("Pride", "We read Pride and Prejudice closely.", "Pride and Prejudice"),
        ("Mockingbird", "We teach Lee's To Kill a Mockingbird.", "To Kill a Mockingbird"),
        (
            "Watching God",
            "In Their Eyes Were Watching God, a voice.",
            "Their Eyes Were Watching God",
        ),
        (
            "Criminal Evidence Act",
            "We read the Police and Criminal Evidence Act.",
            "Police and Criminal Evidence Act",
        ),
        ("Theresa", "We ask why Theresa May resigned.", "Theresa May"),
        ("Paris", "It met in Paris May 1968.", "Paris"),
        ("Room", "We read A Room of One's Own aloud.", "Room of One's Own"),
        ("Nothingness", "We read Sartre's Being and Nothingness.", "Being and Nothingness"),
        ("Wind", "Gone with the Wind sold. We read Gone with the Wind.", "Gone with the Wind"),
        ("Wind", "The kite was Gone with the Wind.", "Wind"),
        ("Muslims", "On Muslims in Europe. We count Muslims in Europe.", "Muslims"),
        ("Hurston", "We read Hurston and Achebe.", "Hurston"),
        ("Pride", "We read Pride and Prejudice, and we march at Pride.", "Pride"),
        ("Sudan", "Farms fail in Sudan We ask why.", "Sudan"),
    ],
)
def test_the_title_of_a_work_stands_in_for_its_part(part, abstract, expected):
    assert chosen({part: 0.5}, abstract=abstract) == [expected]


@pytest.mark.parametrize(
    ("title", "name"),
    [
        ("THE POETRY OF SEAMUS HEANEY", "Seamus Heaney"),
        ("THE POETRY OF ROBERT FROST", "Robert Frost"),
        ("The Poetry of Robert Frost", "Robert Frost"),
        ("Coral bleaching on the Great Barrier Reef", "Great Barrier Reef"),
    ],
)
def test_a_name_in_a_title_alone_keeps_its_capitals(title, name):
    assert chosen({name: 0.5}, title=title) == [name]


@pytest.mark.parametrize(
    ("title", "part", "name"),
    [
        ("The Poetry of Robert Frost", "Frost", "Robert Frost"),
        ("The Fiction of Alice Walker", "Alice", "Alice Walker"),
        ("The Speeches of Bill Clinton", "Clinton", "Bill Clinton"),
        ("The Houses of Le Corbusier", "Corbusier", "Le Corbusier"),
        ("The Letters of Simón Bolívar", "Bolívar", "Simón Bolívar"),
        ("Banks in the Great Depression", "depression", "Great Depression"),
        ("Wages After the Little Ice Age", "ice age", "Little Ice Age"),
        ("Voting in Turkey", "Turkey", "Turkey"),
        ("Faith in Alice Walker's The Color Purple", "purple", "Color Purple"),
        ("Wharton's The House of Mirth As Satire", "house", "House of Mirth"),
        ("Wharton's The House of Mirth and Social Satire", "house", "House of Mirth"),
        ("Power in Atwood's The Handmaid's Tale", "tale", "Handmaid's Tale"),
        ("Rushdie's Midnight's Children Revisited", "children", "Midnight's Children"),
        ("Race in Richard Wright's Native Son", "son", "Native Son"),
        ("Grace in Dostoevsky's Crime and Punishment", "punishment", "Crime and Punishment"),
        ("Irony in Faulkner's Late Novels", "novels", "novels"),
        ("Growth in China's Rural Banks", "banks", "banks"),
        ("Tourism in the Lake District", "lake", "Lake District"),
        ("The Seven Years' War in Canada", "war", "Seven Years' War"),
        ("Rethinking Miranda v. Arizona Today", "Arizona", "Miranda v. Arizona"),
        (
            "Work Under the Americans with Disabilities Act",
            "Disabilities Act",
            "Americans with Disabilities Act",
        ),
    ],
)
def test_its_words_show_a_name_in_title_case(title, part, name):
    assert chosen({part: 0.5}, title=title) == [name]


def test_min_present_takes_a_likely_longer_phrase_before_an_unlikely_word():
    scores = {"segregation": 0.6, "segregation indices": 0.15, "difficulties": 0.02}
    found = chosen(scores, {"min_present": 2}, abstract="Segregation indices have difficulties.")
    assert found == ["segregation", "segregation indices"]
