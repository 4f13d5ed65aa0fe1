"""Foreign text is recognised; English, however odd, is not taken for it."""

import hashlib
import json

import pytest

from model.text.cleaning import clean
from model.text.english import english_words
from model.text.language import is_foreign
from model.training.data.word_list import collect_words
from tests.needs import needs_shared

FOREIGN_TITLES = [
    "Nivellement de l'usure des mémoires",
    "Die Geschichte der Bibliotheken",
    "Analyse des structures sociales en France",
    "Une introduction aux réseaux de neurones",
    "La question du logement social",
    "Histoire de la Révolution française",
    "Évaluation des performances des algorithmes de classification",
    "Les femmes et le travail",
    "Contribution à l'étude des populations rurales",
    "Optimisation de la production agricole",
    "Grundlagen der Informatik",
    "Maschinelles Lernen in der Medizin",
    "Untersuchungen zur Stabilität von Proteinen",
    "Einführung in die Quantenmechanik",
    "Digitale Transformation im Mittelstand",
    "Was ist Aufklärung?",
    "Análisis de redes sociales",
    "El impacto de la inteligencia artificial en la educación",
    "Historia de las bibliotecas públicas en España",
    "Un modelo de control para robots móviles",
    "La crisis del sistema penal",
    "Calidad de vida en pacientes con diabetes",
    "EVALUACIÓN DE LA CALIDAD DEL AGUA",
    "Storia della filosofia medievale",
    "Il ruolo delle biblioteche nella società",
    "Avaliação da qualidade do ensino superior",
    "O papel da escola na formação do leitor",
    "De invloed van sociale media op jongeren",
    "Wpływ temperatury na wzrost roślin",
    "Türkiye'de eğitim politikaları",
    "Pengaruh motivasi terhadap kinerja karyawan",
    "Barns lärande i förskolan",
    "Nghiên cứu về hệ thống thông tin",
    "基于深度学习的图像分类",
    "基于BERT和Transformer的文本分类研究",
    "深度学习",
    "機械学習による文書分類",
    "도서관 정보 검색",
    "История русской литературы",
    "تاريخ المكتبات",
    "Η ιστορία των βιβλιοθηκών",
    "हिंदी साहित्य का इतिहास",
]
ENGLISH = [
    "",
    "42",
    "Kalman filters",
    "Drosophila melanogaster",
    "Pseudomonas aeruginosa biofilms",
    "De novo assembly of the Oryza sativa genome",
    "El Niño and La Niña",
    "Erdős–Rényi graphs",
    "TNF-α, IL-1β and NF-κB",
    "Variant slip between teres major and triceps brachii",
    "WEAR LEVELLING FOR FLASH MEMORY",
    "Reading 红楼梦 in translation",
]
GERMAN = "Der Beitrag beschreibt, wie sich die Bibliotheken im Laufe der Zeit entwickelt haben. "
TRANSLATION = "The paper describes how libraries have developed over the course of time. "


@pytest.mark.parametrize("text", [*FOREIGN_TITLES, GERMAN * 20])
def test_foreign_text_is_recognised(text):
    assert is_foreign(text)


@pytest.mark.parametrize("text", ENGLISH)
def test_english_and_doubtful_text_is_read(text):
    assert not is_foreign(text)


@pytest.mark.parametrize("text", [GERMAN * 9 + TRANSLATION * 9, TRANSLATION * 9 + GERMAN * 9])
def test_an_abstract_with_its_translation_is_read(text):
    assert not is_foreign(text)


def test_at_most_one_validation_title_in_200_is_skipped():
    files = sorted(needs_shared("corpus/valid").glob("*.jsonl"))
    titles = [json.loads(row)["title"] for file in files for row in file.read_bytes().splitlines()]
    skipped = [title for title in titles if is_foreign(clean(title, "title").text)]
    assert len(titles) > 2000
    assert len(skipped) <= 0.005 * len(titles), skipped


def test_the_word_list_is_the_one_that_stored_models_were_cleaned_with():
    digest = hashlib.sha256(" ".join(sorted(english_words())).encode()).hexdigest()
    assert digest[:16] == "f8a31f920d6a89f1"


def test_the_word_list_holds_common_words_in_their_usual_form():
    abstracts = ["Smith likes real-time online chess"] * 4 + ["realtime on-line zugzwang"]
    assert collect_words(abstracts) == ["chess", "likes", "online", "real-time"]
