"""Tells the DOI of a preprint from that of a published paper."""

import re

from catalog.text.tables import table

PREPRINT_DOI = re.compile(
    rf"10\.(?:{'|'.join(table('words/identity')['preprint_dois'])})", re.IGNORECASE
)
