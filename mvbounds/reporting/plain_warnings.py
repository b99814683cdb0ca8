"""A message for readers who use neither Python nor the command line."""

import re

_USERS_WORDS = re.compile(r"(?<=“)[^“]*(?=”)")
_SENTENCE = re.compile(r".+?(?:[.?] (?=[A-Z])|$)", re.DOTALL)
_FLAG = re.compile(r"[ (]--[a-z]")


def without_flags(message: str) -> str:
    """An error or a stored warning, without the later sentences that say what to type."""
    masked = _USERS_WORDS.sub(lambda name: "#" * len(name[0]), message)
    kept = (s for s in _SENTENCE.finditer(masked) if not (s.start() and _FLAG.search(s[0])))
    return "".join(message[s.start() : s.end()] for s in kept).strip()
