"""Every term, defined once, for the tooltips and for the lesson's last page."""

from mvbounds.dashboard.plugin import own_bounds
from mvbounds.theory import BOUNDS

GLOSSARY = {
    "Voter": "One classifier of the ensemble, such as one tree of a forest.",
    "Weights ρ": "Each voter's share of the vote. The class with the most weight wins. ρ* stands "
    "for the weights that minimise a bound.",
    "True error": "How often the vote errs on new examples from the same source. Nobody can see "
    "it: a bound limits it from above, and the test error estimates it.",
    "Test error": "How often the vote errs on rows that were set aside before training. Its "
    "interval is the exact Clopper–Pearson one.",
    "Bound": "A number that the true error stays below, except with chance δ over the draw of the "
    "training rows. Each PAC-Bayes bound holds on its own, and for all weights at once.",
    "δ": "The chance that a bound fails because the training rows were unlucky. 0.05 gives 95% "
    "confidence.",
    "Bag": "The rows drawn at random to train one voter. The bag fraction is the number of draws "
    "over the number of training rows.",
    "Out-of-bag": "The training rows that are not in a voter's bag. It never saw them, so they "
    "score it as fresh rows would.",
    "Groups": "Rows that belong together, such as one patient's visits. A voter that has met one "
    "of them half knows the rest, so splits and bags must take whole groups. Each group is scored "
    "on one row, and the guarantee is about new groups.",
    "Baseline": "The error of always answering the commonest training class. A guarantee above it "
    "does not show that the vote has learnt anything.",
    "W": "The weight on the voters that are wrong on an example. The vote can only err if W ≥ ½.",
    "Gibbs loss g": "The error of one voter drawn by weight: the average of W.",
    "Tandem loss t": "The chance that two voters drawn by weight both err: the average of W².",
    "Exactly one errs": "The chance that one of a pair errs and the other does not. With two "
    "classes it is their disagreement.",
    "Error correlation": "Pearson's correlation of two voters' mistakes on the rows that they "
    "share: 0 if they are independent, and 1 if they are the same.",
    "KL": "How far the weights are from the prior, by default uniform: 0 for uniform "
    "weights, and ln M for one of M voters alone. A bound pays for it.",
    "n": "The fewest rows, or groups if there are any, that any one voter is scored on.",
    "m": "The fewest rows, or groups if there are any, that any pair of voters is scored on.",
    "Effective voters": "How many equally weighted voters would spread the weight as widely: the "
    "exponential of the weights' entropy.",
    "Oracle bound": "What a bound would be if g and t were known exactly.",
    "λ form": "A smooth and slightly looser form of a bound, which the search for weights "
    "minimises. The tighter kl form is the one reported.",
    **{rule.label: rule.summary for rule in BOUNDS.values()},
    "C-bound": "A bound from the mean and the variance of W. Without a qualifier, it is C2.",
    "Validation set": "Training rows that are held back to score every voter, in place of "
    "out-of-bag scoring. Bounds can then see the whole vote, but voters learn from fewer rows.",
    "Prior": "How the weight is shared before any row is seen. Type shares such as 2, 1, which "
    "repeat over the voters; 0 removes a voter. Mixed learners come in fives, so 0, 0, 0, 0, 1 "
    "keeps the trees. Choosing it after seeing the bounds costs confidence.",
    "Lead": "The weight on a row's right class, less the most weight on any other class.",
    "Vacuous": "A bound of 100%, which is true and says nothing.",
    "Hold-out bound": "A bound from the test rows alone. It is usually the tightest, but it costs "
    "rows that no voter may train on, and it holds only while those rows choose nothing.",
    "Cross-fit vote": "An equal vote of three strong voters, each trained without one third of "
    "the rows and scored on that third.",
    "Tightest": "The least of the hold-out, cross-fit and TND guarantees, and with a validation "
    "set the margin and direct ones. Each of the k that apply gets δ/k, so the least may be "
    "picked after seeing them.",
    "Limit by class": "A bound on the share of one class that the vote misses. δ is split among "
    "the classes, so all their limits hold at once.",
    "Pruning": "Keeping only the heaviest voters. The weights still pay their KL against the "
    "whole ensemble.",
}


def explain(*terms: str) -> str:
    """A tooltip that defines these terms. A bound may be given by its id."""
    names = (
        BOUNDS[term].label if term in BOUNDS else term
        for term in terms
        if term not in {rule.id for rule in own_bounds()}
    )
    return "\n\n".join(f"**{name}.** {GLOSSARY[name]}" for name in names)
