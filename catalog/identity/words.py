"""The word lists that matching and keys use. text/data/words/identity.toml explains each."""

import re

from catalog.text.tables import table, word_list

_LISTS = table("words/identity")

SMALL = word_list("identity.small")
FOREIGN = word_list("identity.foreign")
GENRES = word_list("identity.genres")
ITEM_LABELS = "|".join(_LISTS["item_labels"])
LEAD_INS = "|".join(_LISTS["lead_ins"])
OCCASIONS = "|".join(_LISTS["occasions"])
FOLLOW_UP = re.compile(rf"\b(?:{'|'.join(_LISTS['follow_ups'])})\b", re.IGNORECASE)
COMPANIONS = "|".join(_LISTS["companions"])
RESPONSES = word_list("identity.responses")
DATABASE_NOTES = word_list("identity.database_notes") | GENRES
RELATIONS: dict[str, str] = _LISTS["relations"]
SEQUELS = word_list("identity.sequels")
STUDY_DESIGNS = word_list("identity.study_designs")
RECURRING = word_list("identity.recurring") | SMALL
VENUE_FILLER = word_list("identity.venue_filler")
MEETING = word_list("identity.meeting")
ORDINALS = word_list("identity.ordinals")
NUMERALS: dict[str, str] = _LISTS["numerals"]
MONTHS = word_list("identity.months")
JOURNAL = word_list("identity.journal")
NICKNAMES: dict[str, str] = _LISTS["nicknames"]
NO_VOLUME_YET = frozenset(_LISTS["no_volume_yet"])
NOBODY = word_list("identity.nobody")
PREPRINT_SERVER = re.compile(rf"(?:{'|'.join(_LISTS['preprint_servers'])})\b")
SERIES = re.compile(rf"(?:{'|'.join(_LISTS['series'])})\b")
REPOSITORY = re.compile(rf"(?:{'|'.join(_LISTS['repositories'])})\b")
REPOSITORY_DOI = re.compile(rf"10\.(?:{'|'.join(_LISTS['repository_dois'])})")
PLACEHOLDER_DOI = re.compile("|".join(_LISTS["placeholder_dois"]))
