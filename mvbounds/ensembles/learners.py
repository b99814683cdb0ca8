"""The scikit-learn learners behind the built-in kinds of voter."""

from sklearn.compose import ColumnTransformer
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.tree import DecisionTreeClassifier, ExtraTreeClassifier

from mvbounds.ensembles.kinds import Shape, VoterKind
from mvbounds.ensembles.voter import Learner

_MOST_CATEGORIES = 20


def learners_of(kind: VoterKind, shape: Shape) -> list[Learner]:
    """Voter i is learner i modulo the number of learners."""
    features = shape.max_features or kind.max_features
    tree = (ExtraTreeClassifier if kind.random_thresholds else DecisionTreeClassifier)(
        max_depth=kind.max_depth or shape.max_depth,
        max_features=None if features == "all" else features,
    )
    others = _others(shape) if kind.is_mixed else []
    return [*others, Learner("stump" if kind.max_depth == 1 else "tree", tree)]


def _others(shape: Shape) -> list[Learner]:
    """The imputer, scaler and one-hot codes are in each voter's pipeline, so they see its bag."""
    numbers = make_pipeline(SimpleImputer(keep_empty_features=True), StandardScaler())
    one_hot = OneHotEncoder(handle_unknown="ignore", max_categories=_MOST_CATEGORIES)
    prepare = ColumnTransformer(
        [("categories", one_hot, list(shape.category_positions))],
        remainder=numbers,
        sparse_threshold=0,
    ).set_output(transform="default")  # whatever `sklearn.set_config` says
    models = {
        "logistic": LogisticRegression(max_iter=300, tol=1e-3),
        "neighbours": KNeighborsClassifier(algorithm="brute"),
        "bayes": GaussianNB(var_smoothing=1e-2),
        "discriminant": LinearDiscriminantAnalysis(),
    }
    return [Learner(name, make_pipeline(prepare, model), True) for name, model in models.items()]
