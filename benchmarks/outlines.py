"""Gists, sentence roles and `similar --by`, through the catalog, and what they add to an ingest."""

import functools
import json
import time
from statistics import mean

from rouge_score.rouge_scorer import RougeScorer

from benchmarks import ranking
from benchmarks.common import SHARED, scratch, table
from catalog import Catalog
from catalog.papers import drafting
from catalog.workers import processes

_SCORER = RougeScorer(["rouge1"], use_stemmer=True)
_FACETS = {"background": "problem", "method": "method", "result": "result"}


@functools.cache
def labelled(name):
    lines = (SHARED / "labelled" / f"{name}.jsonl").read_text(encoding="utf-8").split("\n")
    return [json.loads(line) for line in lines if line]


def abstract_of(sentences):
    return " ".join(" ".join(sentences).split())


def rouge(sentence, targets):
    return _SCORER.score_multi(targets, sentence)["rouge1"].fmeasure


def by_id(catalog):
    return {record.id: paper for paper in catalog.search(limit=None) for record in paper.records}


def gists():
    papers = labelled("scitldr/dev")
    scores = []
    for has_titles in (True, False):
        documents = {
            p["paper_id"]: (p["title"] * has_titles, abstract_of(p["source"])) for p in papers
        }
        with ranking.catalog_of(f"scitldr-{has_titles}", documents) as catalog:
            found = by_id(catalog)
        scores.append(mean(rouge(found[p["paper_id"]].gist or "", p["target"]) for p in papers))
    first = mean(rouge(p["source"][0], p["target"]) for p in papers)
    table(
        "Gists: ROUGE-1 on SciTLDR's dev split",
        ["With titles", "Without", "The first sentence", "Target"],
        [[f"{100 * score:.1f}" for score in (*scores, first)] + [41]],
    )


def roles():
    """The catalog splits each abstract itself. A labelled sentence gets the role of its middle."""
    papers = labelled("csabstruct/dev")
    documents = {f"a{n}": ("", abstract_of(p["sentences"])) for n, p in enumerate(papers)}
    right = []
    with ranking.catalog_of("csabstruct", documents) as catalog:
        found = by_id(catalog)
        for name, paper in zip(documents, papers, strict=True):
            stored, by_letter, start = found[name], [], 0
            for sentence in catalog.outline(stored.key):
                end = stored.abstract.index(sentence.text, start) + len(sentence.text)
                by_letter += [sentence.role] * letters(stored.abstract[start:end])
                start = end
            start = 0
            for sentence, role in zip(paper["sentences"], paper["labels"], strict=True):
                middle = start + letters(sentence) // 2
                right.append(by_letter[middle : middle + 1] == [role])
                start += letters(sentence)
    table("Roles on CSAbstruct's dev split", ["Accuracy", "Target"], [[mean(right), 0.68]])


def letters(text):
    return sum(map(str.isalpha, text))


def similar_by_part():
    documents, _ = ranking.csfcube()
    rows = []
    with ranking.catalog_of("csfcube-parts", documents) as catalog:
        papers = by_id(catalog)
        for facet, part in _FACETS.items():
            path = SHARED / f"labelled/csfcube/test-pid2anns-csfcube-{facet}.json"
            pools = ranking.pools_in(path)

            def rank(by, query):
                key = papers[query].key
                return ranking.source_ids([papers[query], *catalog.similar(key, limit=None, by=by)])

            found = [ranking.pooled_map(functools.partial(rank, by), pools) for by in (part, None)]
            rows.append([part, len(pools), *found])
    table("CSFCube MAP", ["Part", "Queries", "similar --by", "similar"], rows)


def cost():
    """Time the outlines inside an ingest that runs in one process, so that both share its drift."""
    spent, outline_all = [], drafting.outline_all

    def timed(papers):
        start = time.process_time()
        outlines = outline_all(papers)
        spent.append(time.process_time() - start)
        return outlines

    drafting.outline_all, processes.MOST_WORKERS = timed, 0
    start = time.process_time()
    with Catalog(f"{scratch().name}/cost.db") as catalog:
        count = catalog.ingest(sorted((SHARED / "corpus").iterdir())[::4], quick=True).read
    rest = time.process_time() - start - sum(spent)
    table(
        f"CPU time in `ingest --quick` of {count:,} records",
        ["Outlines", "All else", "Added", "At most"],
        [[f"{sum(spent):.1f} s", f"{rest:.1f} s", sum(spent) / rest, 0.1]],
    )


if __name__ == "__main__":
    gists()
    roles()
    similar_by_part()
    cost()
