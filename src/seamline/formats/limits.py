"""How much Seamline reads. The limit on one text is `text.parse.MAX_CHARACTERS`."""

MEGABYTE = 1_000_000

# A file that is read whole (Word, PDF, Excel), on disk and once unpacked. Pictures fill most of it.
MAX_FILE_BYTES = 250 * MEGABYTE
# HTML, or the XML inside a Word file. A parsed tree takes ten to twenty times its size.
MAX_MARKUP_BYTES = 32 * MEGABYTE
# One row of a table, or a .json file, which is one value and cannot be streamed.
MAX_ROW_CHARACTERS = 64_000_000
MAX_PDF_PAGES = 3_000


def megabytes(size: int) -> str:
    return f"{size // MEGABYTE:,} MB"
