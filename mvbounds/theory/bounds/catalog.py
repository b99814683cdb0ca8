"""The list of bounds. Pages, colours, results files and the command line all read it."""

from mvbounds.theory.bounds.c_bound import C1, C2, CTD
from mvbounds.theory.bounds.cctnd import CCTND
from mvbounds.theory.bounds.disagreement import DIS
from mvbounds.theory.bounds.first_order import FO
from mvbounds.theory.bounds.tandem import TND

RULES = [FO, C2, TND, C1, CTD, CCTND, DIS]

BOUNDS = {rule.id: rule for rule in RULES}
MAIN_BOUNDS = ("fo", "c2", "tnd")
