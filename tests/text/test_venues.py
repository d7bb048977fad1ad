import pytest

from catalog.text.decisions import normal_decision
from catalog.text.tables import lines
from catalog.text.venues import Venue, canonical_venue, known_venue, read_venue, venue_and_year


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("NIPS", "NeurIPS"),
        ("Advances in Neural Information Processing Systems 30", "NeurIPS"),
        ("Thirty-seventh Conference on Neural Information Processing Systems", "NeurIPS"),
        ("5th International Conference on Learning Representations, ICLR 2017, Toulon", "ICLR"),
        ("ICLR.cc/2024/Conference", "ICLR"),
        ("2016 IEEE Conference on Computer Vision and Pattern Recognition (CVPR)", "CVPR"),
        ("Computer Vision – ECCV 2016", "ECCV"),
        ("ACL (1)", "ACL"),
        ("Findings of the Association for Computational Linguistics: EMNLP 2020", "EMNLP"),
        ("Proceedings of the 3rd Workshop on Ponds at ICML 2021", "ICML Workshops"),
        ("CVPR Workshops", "CVPR Workshops"),
        ("SIGGRAPH Asia 2022 Conference Papers", "SIGGRAPH Asia"),
        ("International Conference on Management of Data", "SIGMOD"),
        ("ACM SIGMOD Record", "SIGMOD Record"),
        ("VLDB J.", "VLDB Journal"),
        ("The VLDB Journal — The International Journal on Very Large Data Bases", "VLDB Journal"),
        ("ACM Transactions on Database Systems (TODS)", "TODS"),
        ("J. ACM", "Journal of the ACM"),
        ("CoRR", "arXiv"),
        ("arXiv preprint arXiv:2109.00267", "arXiv"),
    ],
)
def test_spellings_of_a_venue_share_one_name(text, name):
    assert canonical_venue(text) == name


@pytest.mark.parametrize(
    "text",
    [
        "Machine Learning: Science and Technology",
        "International Conference on Machine Learning and Applications (ICMLA)",
        "Proceedings of Machine Learning Research",
        "Journal",
        "Nature Methods",
        "Annals of Science",
        "Zhonghua Yi Xue Za Zhi (Chi)",
        "Artificial Intelligence (London)",
        "Science 2.0 Letters",
        "",
    ],
)
def test_a_venue_that_only_resembles_a_known_one_stays_itself(text):
    assert known_venue(text) is None
    assert canonical_venue(text) == text


@pytest.mark.parametrize("file_name", ["conferences.txt", "journals.txt"])
def test_every_alias_leads_to_its_own_venue(file_name):
    for names in (line.split(" | ") for line in lines(file_name)):
        assert {alias: known_venue(alias) for alias in names} == dict.fromkeys(names, names[0])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("ICML 2025 Papers", ("ICML", 2025)),
        ("ICML2025论文列表", ("ICML", 2025)),
        ("2025年ICML论文", ("ICML", 2025)),
        ("NeurIPS'24 accepted", ("NeurIPS", 2024)),
        ("AAAI-98", ("AAAI", 1998)),
        ("Papers I liked at cvpr 2023", ("CVPR", 2023)),
        ("Liste des articles ACL 2022", ("ACL", 2022)),
        ("ICML 2024 workshop papers", ("ICML Workshops", 2024)),
        ("PONDS 2021 accepted papers", ("PONDS", 2021)),
        ("nips1987.json.gz", ("NeurIPS", 1987)),
        ("siggraphasia2020.json", ("SIGGRAPH Asia", 2020)),
        ("iclr_24_abstracts.txt", ("ICLR", 2024)),
        ("LLM 2025 reading list", (None, None)),
        ("reading-log.txt", (None, None)),
        ("notes-2024-03-01.txt", (None, None)),
        ("machine learning.txt", (None, None)),
        ("science.md", (None, None)),
        ("log.txt", (None, None)),
        ("001_8675c8621e1f1d8f.txt", (None, None)),
    ],
)
def test_a_heading_or_file_name_gives_venue_and_year(text, expected):
    assert venue_and_year(text) == expected


def test_every_corpus_file_names_a_known_venue_and_its_year(shared):
    for path in (shared / "corpus").iterdir():
        venue, year = venue_and_year(path.name)
        assert known_venue(venue) == venue
        assert path.name.endswith(f"{year}.json.gz")


@pytest.mark.parametrize(
    ("text", "decision"),
    [
        ("Accept (Oral)", "oral"),
        ("Poster Workshop", "workshop"),
        ("Desk Reject", "rejected"),
        ("Not accepted", "rejected"),
        ("Withdrawn Submission", "withdrawn"),
        ("Active", "submitted"),
        ("Long", "accepted"),
        ("Blue", None),
    ],
)
def test_decisions_have_one_wording(text, decision):
    assert normal_decision(text) == decision


@pytest.mark.parametrize(
    ("text", "venue"),
    [
        ("International Conference on Pattern Recognition, Machine Vision and Ponds (PRMVP)", None),
        ("International Conference on Machine Learning, Optimization and Data Science", None),
        ("International Conference on Machine Learning, Vienna, Austria", Venue("ICML")),
        ("AAAI'25", Venue("AAAI", 2025)),
    ],
)
def test_a_known_name_must_be_the_whole_name(text, venue):
    assert read_venue(text) == venue
