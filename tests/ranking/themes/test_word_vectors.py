from catalog.ranking.similarity import BagOfWords
from catalog.ranking.term_vectors import weigh_bags
from catalog.ranking.themes.word_vectors import mean_word_vectors


def vectors(*titles):
    return mean_word_vectors(weigh_bags(BagOfWords(title, "") for title in titles))


def test_papers_on_one_subject_are_closest_though_they_share_no_word():
    rows = vectors("Morphology treebank", "Gripper torque", "Multilingual syntax", "Tactile wrist")
    assert (rows @ rows.T).argsort()[:, -2].tolist() == [2, 3, 0, 1]


def test_papers_of_another_field_get_no_word_vectors():
    assert vectors("Sumatriptan for migraine", "Linagliptin in sepsis models").shape == (2, 0)
