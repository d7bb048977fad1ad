"""Says how a file differs from the export that would replace it."""

from pathlib import Path

from catalog.exports import bib_blocks


def differences(path: Path, new: bytes, *, is_bib: bool) -> list[str]:
    """Return a line for each difference. Line ends do not count, since git may convert them."""
    if not path.exists():
        return ["the file does not exist"]
    old, new = (each.replace(b"\r\n", b"\n") for each in (path.read_bytes(), new))
    if old == new:
        return []
    if not is_bib:
        return ["its content differs"]
    before, after = _entries(old), _entries(new)
    lines = [
        f"{key}: {'differs from the catalog' if key in before else 'not in the file'}"
        for key, text in after.items()
        if before.get(key) != text
    ]
    lines += [f"{key}: would be dropped" for key in before if key not in after]
    return lines or ["its entries are right, but their order or the text between them differs"]


def _entries(data: bytes) -> dict[str, bytes]:
    return {block.name: block.text for block in bib_blocks.blocks(data) if block.is_entry}
