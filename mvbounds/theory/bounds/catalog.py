"""The list of bounds. Pages, colours, results files and the command line all read it."""

from pkgutil import resolve_name

from mvbounds.theory.bounds.rule import BoundRule

# A module of this folder and the BoundRule in it, in the order in which they are shown.
_BOUNDS = [
    "first_order:FO",
    "c_bound:C2",
    "tandem:TND",
    "c_bound:C1",
    "c_bound:CTD",
    "cctnd:CCTND",
    "disagreement:DIS",
    "split_kl:SKL",
    "whole_rows:DIRECT",
    "whole_rows:BINOMIAL",
    "margin:MARGIN",
    "multi_class_tandem:MTND",
]

BOUNDS: dict[str, BoundRule] = {
    bound.id: bound for bound in (resolve_name(f"{__package__}.{place}") for place in _BOUNDS)
}
WHOLE_ROW_BOUNDS = ("margin", "direct")  # shown and quoted wherever there are whole rows
MAIN_BOUNDS = ("fo", "c2", "tnd")
