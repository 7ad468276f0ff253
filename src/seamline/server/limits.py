"""What a server will take on. Anything beyond is refused at once, with the reason."""

from fastapi import HTTPException

MAX_TEXT_CHARACTERS = 500_000  # a novel; the command takes more, and does not hold up others
MAX_JSON_BYTES = 12 * MAX_TEXT_CHARACTERS + 4096  # an escaped emoji takes 12 bytes
MAX_UPLOAD_BYTES = 50_000_000
MAX_REQUESTS = 64  # being read, waiting or running
BODY_PAUSE_SECONDS = 30


def require_within_limit(*texts: str) -> None:
    """Answer 413 if the texts together are too long."""
    if (length := sum(map(len, texts))) > MAX_TEXT_CHARACTERS:
        raise HTTPException(
            413,
            f"The text has {length:,} characters, and the server takes {MAX_TEXT_CHARACTERS:,}. "
            "Send it in parts, or use the command: seamline check FILE.",
        )
