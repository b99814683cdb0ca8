"""Any text as pdfLaTeX sets it without a package, and the room that it then takes."""

import re
import unicodedata

_ESCAPES = {c: f"\\{c}" for c in "&%$#_{}"} | {c: f"{{{c}}}" for c in "[]*"}
_ESCAPES |= {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
_ESCAPES |= {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "…": r"\ldots{}"}
_ESCAPES |= {"“": "``", "”": "''", "‘": "{`}", "’": "{'}", "–": "--", "—": "---"}
_ESCAPES |= {'"': r"\texttt{\char34}", "`": r"\textasciigrave{}"}
# TeX has no command for a Greek letter that looks like a Latin one.
_ESCAPES |= dict(zip("ΑΒΕΖΗΙΚΜΝΟΡΤΧ", "ABEZHIKMNOPTX", strict=True))
_COMMANDS = {
    "αβγδεζηθικλμ": "alpha beta gamma delta varepsilon zeta eta theta iota kappa lambda mu",
    "νξπρςστυφχψω": "nu xi pi rho varsigma sigma tau upsilon varphi chi psi omega",
    "ΓΔΘΛΞΠΣΥΦΨΩ": "Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega",
    "ϵϑϕϱϖµ∆ℓ": "epsilon vartheta phi varrho varpi mu Delta ell",
    "±·×÷≤≥≈∞√→": "pm cdot times div leq geq approx infty surd rightarrow",
}
_MATHS = {
    sign: f"\\{command}"
    for signs, commands in _COMMANDS.items()
    for sign, command in zip(signs, commands.split(), strict=True)
}
_MATHS |= {"ο": "o", "−": "-"}
_MATHS |= {sign: f"^{digit}" for digit, sign in enumerate("⁰¹²³⁴⁵⁶⁷⁸⁹")}
_MATHS |= {sign: f"_{digit}" for digit, sign in enumerate("₀₁₂₃₄₅₆₇₈₉")}
_GREEK_ACCENTS = {"\u0301": r"\acute", "\u0308": r"\ddot"}
_SET_BY_LATEX = "ßæÆøØœŒłŁ"
_ACCENTS = set("\u0300\u0301\u0302\u0303\u0308\u030a\u030c\u0327")

# In ems, and never less than in Computer Modern at 8 points, which is wider than Times.
_SIGNS_BY_WIDTH = {
    0.3: "il.,:;!'",
    0.36: " fj-",
    0.42: "rst()I",
    0.48: "cez",
    0.54: "0123456789ago*–",
    0.6: "bdhknpquvxyJS",
    0.84: "wABCDEFGHKLNOPQRTUVXYZ±",
    1.5: "…",
}
_WIDTHS = {sign: width for width, signs in _SIGNS_BY_WIDTH.items() for sign in signs}
_WIDEST, _CODE_POINT = 1.1, 6.0


def escape_latex(words: object) -> str:
    """Text that pdfLaTeX sets as it reads. A sign that it lacks is written as its code point."""
    parts = re.split("(?<=-)(?=-)", _one_line(words))  # two hyphens would join to a dash
    return "{}".join("".join(_set(c) or f"U+{ord(c):04X}" for c in part) for part in parts)


def ems(words: str) -> float:
    """The most room that the text takes on one line."""
    return sum(_WIDTHS.get(c) or (_WIDEST if _set(c) else _CODE_POINT) for c in _one_line(words))


def wrapped(words: str, width: float) -> list[str]:
    """Lines of at most this many ems. Only a word that is longer than a line is cut."""
    lines = [""]
    for word in _one_line(words).split():
        if lines[-1] and ems(joined := f"{lines[-1]} {word}") <= width:
            lines[-1] = joined
            continue
        for i, sign in enumerate(word):
            if lines[-1] and (i == 0 or ems(lines[-1] + sign) > width):
                lines.append("")
            lines[-1] += sign
    return lines


def _one_line(words: object) -> str:
    return " ".join(unicodedata.normalize("NFC", str(words)).split())


def _set(sign: str) -> str:
    """The source that prints a sign, or "" if there is none."""
    base, *marks = list(unicodedata.normalize("NFD", sign))
    if sign in _ESCAPES:
        return _ESCAPES[sign]
    if base in _MATHS or (base in _ESCAPES and base.isalpha()):
        source = _MATHS.get(base) or rf"\mathrm{{{_ESCAPES[base]}}}"
        if not set(marks) <= _GREEK_ACCENTS.keys():
            return ""
        for mark in marks:
            source = f"{_GREEK_ACCENTS[mark]}{{{source}}}"
        return f"${source}$"
    is_latin = base.isascii() and set(marks) <= _ACCENTS and sign < "\u0180"
    return sign if sign in _SET_BY_LATEX or (is_latin and sign.isprintable()) else ""
