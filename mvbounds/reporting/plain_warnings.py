"""A warning for readers who use neither Python nor the command line."""

import re

_USERS_WORDS = re.compile(
    r'(?<=“)[^“]*(?=”)|(?<=groups=").*?(?="(?: in Python)?, (?:or )?--groups)'
)
_SENTENCE = re.compile(r".+?(?:[.?] (?=[A-Z])|$)", re.DOTALL)
_ASIDE = " and say so with groups=False or --no-groups"
_KEYWORD = re.compile(r"\b[a-z_]+=\S|[ (]--[a-z]|\w\(\)")


def without_keywords(warning: str) -> str:
    """The finding and its question, without the sentences that say what to type."""
    warning = warning.replace(_ASIDE, "")
    masked = _USERS_WORDS.sub(lambda name: "#" * len(name[0]), warning)
    kept = (s for s in _SENTENCE.finditer(masked) if not (s.start() and _KEYWORD.search(s[0])))
    return "".join(warning[s.start() : s.end()] for s in kept).strip()


def about_the_guarantee(warning: str, counts_test_rows: bool) -> str:
    """The same, for a reader who sees one guarantee, and does not know its technical name."""
    words = without_keywords(warning)
    words = words.replace("the bounds can be false", "the guarantee can be false")
    words = words.replace("the bounds would not hold", "the guarantee would not hold")
    return words.replace("the hold-out bound", "the guarantee") if counts_test_rows else words
