"""Small PDFs, drawn line by line."""

from catalog.readers.inputs import Input
from catalog.readers.pdf import document
from catalog.text.records import clean_record

PROSE = "the tide sorts the pebbles of every beach by size and then by their shape"


def drawn(*pages, info="", trailer=""):
    """A PDF whose pages hold lines of (x, y, size, text). A text that starts with * is bold.

    The text "_" is drawn as TeX draws it: a rule, and no character.
    """
    fonts = "".join(
        f"/{key} << /Type /Font /Subtype /Type1 /BaseFont /Times-{name}"
        " /Encoding /WinAnsiEncoding >> "
        for key, name in (("R", "Roman"), ("B", "Bold"))
    )
    kids = " ".join(f"{4 + 2 * number} 0 R" for number in range(len(pages)))
    objects = [
        "/Type /Catalog /Pages 2 0 R",
        f"/Type /Pages /Kids [{kids}] /Count {len(pages)}",
        info,
    ]
    objects = [f"<< {each} >>" for each in objects]
    for lines in pages:
        content = "\n".join(
            f"{x} {y} {0.3 * size} 0.4 re f"
            if text == "_"
            else f"BT /{'RB'[text[0] == '*']} {size} Tf {x} {y} Td"
            f" <{text.lstrip('*').encode('cp1252').hex()}> Tj ET"
            for x, y, size, text in lines
        )
        objects += [
            f"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Contents {len(objects) + 2} 0 R"
            f" /Resources << /Font << {fonts}>> >> >>",
            f"<< /Length {len(content)} >>\nstream\n{content}\nendstream",
        ]
    body, table = "%PDF-1.4\n", "0000000000 65535 f \n"
    for number, each in enumerate(objects, 1):
        table += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{each}\nendobj\n"
    size = len(objects) + 1
    ending = (
        f"trailer\n<< /Size {size} /Root 1 0 R /Info 3 0 R {trailer} >>\nstartxref\n{len(body)}"
    )
    return f"{body}xref\n0 {size}\n{table}{ending}\n%%EOF\n".encode()


def column(y, *texts, size=10):
    return [(72, y - 12 * number, size, text) for number, text in enumerate(texts)]


FIRST_PAGE = [
    (72, 700, 17, "*Tidal Sorting of Pebbles"),
    (72, 670, 11, "Mara Quillon, Odo Tarvick"),
    (72, 655, 9, "Booz Allen Hamilton"),
    (72, 620, 10, "*Abstract"),
    *column(600, "We give a learn-", "ing rule for real-", "world pebbles."),
    (72, 540, 12, "*1 Introduction"),
    *column(520, *[PROSE] * 6),
]


def read(data, in_folder=False):
    source = Input(
        "paper.pdf", "/papers/paper.pdf", Input.of_bytes("", data).open, in_folder=in_folder
    )
    return clean_record(next(document.read(source, {})))
