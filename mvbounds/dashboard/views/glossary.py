"""Every term, defined once, for the tooltips and for the lesson's last page."""

from mvbounds.dashboard.state.plugin import own_bounds
from mvbounds.reporting.names import name_in
from mvbounds.runs.methods.catalog import METHODS
from mvbounds.runs.methods.decisions import DECISIONS
from mvbounds.theory.bounds.catalog import BOUNDS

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
    "Baseline": "The error of always answering the commonest class. A guarantee above it "
    "does not show that the vote has learnt anything.",
    "W": "The weight on the voters that are wrong on an example. The vote can only err if W ≥ ½.",
    "Gibbs loss g": "The error of one voter drawn by weight: the average of W.",
    "Tandem loss t": "The chance that two voters drawn by weight both err: the average of W².",
    "Exactly one errs": "The chance that one of a pair errs and the other does not. With two "
    "classes it is their disagreement.",
    "Same wrong class": "The chance that both of a pair err and name the same class. Only such "
    "voters help each other to outvote the right class.",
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
    **{bound.label: bound.summary for bound in BOUNDS.values()},
    "C-bound": "A bound from the mean and the variance of W. Without a qualifier, it is C2.",
    "Validation set": "Training rows that are held back to score every voter, in place of "
    "out-of-bag scoring. Bounds can then see the whole vote, but voters learn from fewer rows.",
    "Prior": "How the weight is shared before any row is seen. Type shares such as 2, 1, which "
    "repeat over the voters; 0 removes a voter. Mixed learners come in fives, so 0, 0, 0, 0, 1 "
    "keeps the trees. Choosing it after seeing the bounds costs confidence.",
    "Lead": "The weight on a row's right class, less the most weight on any other class.",
    "Vacuous": "A bound of 100%, which is true and says nothing.",
    "Hold-out bound": "A bound from the test rows alone. It is usually the lowest, but it costs "
    "rows that no voter may train on, and it holds only while those rows choose nothing.",
    **{method.label: method.summary for method in METHODS.values()},
    "Limit by class": "A bound on the share of one class that the vote misses. δ is split among "
    "the classes, so all their limits hold at once.",
    **{rule.label: rule.summary for rule in DECISIONS.values()},
    "Threshold": "The score at which a rule answers, or flags its class. The thresholds are "
    "scores of held-out rows.",
    "Limit of a rule": "A bound on the error among the answers, or on the share of the class that "
    "is missed. The limits of all the thresholds hold at once.",
    "Pruning": "Keeping only the heaviest voters. The weights still pay their KL against the "
    "whole ensemble.",
}


def explain(*terms: str) -> str:
    """A tooltip that defines these terms. A bound or a method may be given by its id."""
    own = {bound.id for bound in own_bounds()}
    names = (name_in(None, term) for term in terms if term not in own)
    return "\n\n".join(f"**{name}.** {GLOSSARY[name]}" for name in names)
