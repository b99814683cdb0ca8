import pytest
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

import mvbounds


@pytest.mark.parametrize("kind", [SVC(C=-1), [SVC(), DecisionTreeClassifier(max_depth=0)]])
def test_a_classifier_with_a_bad_parameter_is_refused_by_name(kind):
    with pytest.raises(mvbounds.InputError, match=r"'C' parameter of SVC|'max_depth' parameter"):
        mvbounds.run("moons", n_voters=2, kind=kind)
