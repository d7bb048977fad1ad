"""The page that settles doubtful pairs and chooses titles, one question at a time."""

from typing import Any

from catalog import Catalog, UsageError
from catalog.deciding import review
from catalog.web.editing.steps import make_step, unclear
from catalog.web.forms import Form
from catalog.web.replies import number, parameter, reply
from catalog.web.site import Site

_TITLES_FOUND = 8
_SETTLED = "That was settled meanwhile, so nothing was changed."


async def page(site: Site, request: Any) -> Any:
    words = parameter(request, "words")

    def gather(catalog: Catalog) -> dict[str, Any]:
        doubts = catalog.review()
        unaided = review.without_likely_title(catalog, doubts)
        questions = [*review.questions_in(doubts), *map(review.Question, unaided)]
        place = (number(request, "n") or 1) - 1
        found: dict[str, Any] = {"total": len(questions), "question": None}
        if questions:
            question = questions[place := place * (place < len(questions))]
            hits, remark = review.find_titles(catalog, question.paper, words, _TITLES_FOUND)
            likely = review.likely_titles(doubts, question.paper.key)
            found |= {"question": question, "likely": likely, "hits": hits, "remark": remark}
        return found | {"n": place + 1}

    return await reply(site, "review.html", gather, words=words)


async def change(site: Site, request: Any, form: Form) -> str:
    def work(catalog: Catalog) -> None:
        match form.values:
            case {"paper": key, "title": other}:
                if catalog.get(key).title or catalog.get(other).abstract:
                    raise UsageError(_SETTLED)
                catalog.merge([other, key])
            case {"paper": key, "answer": "none"}:
                review.reject_titles(catalog, catalog.review(), key)
            case {"paper": key, "other": other, "answer": "same" | "different" as answer}:
                pair = {catalog.get(key).key, catalog.get(other).key}
                if all({each.paper.key, each.other.key} != pair for each in catalog.review()):
                    raise UsageError(_SETTLED)
                (catalog.merge if answer == "same" else catalog.split)([other, key])
            case _:
                raise unclear()

    return site.url("/-/review", n=number(request, "n"), done=await make_step(site, work))
