"""The records of a saved model of format 3: its voters, and how it reads a table's columns.

A change here needs a new format, a migration and a fixture.
"""

from types import SimpleNamespace
from typing import Any, get_args

import numpy as np

from mvbounds.certificates.kinds import Certificate, FlagCertificate
from mvbounds.datasets.features import Encoder
from mvbounds.datasets.ranges import Ranges
from mvbounds.io.column_layout import ColumnLayout
from mvbounds.precision import Narrowing
from mvbounds.stored.array_trees import ArrayForest, ArrayTree
from mvbounds.stored.certificate_schema import CERTIFICATE_RECORDS
from mvbounds.stored.records import (
    COUNT,
    COUNTS,
    LABELS,
    SHARE,
    TEXT,
    TEXTS,
    YES_OR_NO,
    Record,
    array,
    by,
    is_a,
    many,
    maybe,
    number,
    one_of,
)
from mvbounds.stored.tree_nodes import Nodes
from mvbounds.training.categories import BagCategories
from mvbounds.training.design import Design, Vocabulary
from mvbounds.training.fitted_voter import FittedVoter, Form
from mvbounds.training.regression import Regression
from mvbounds.training.voter import PooledVoter, Voter, single_voters

FORMAT_VERSION = 3

_VOTER = is_a(Voter, PooledVoter, Regression)
_FINITE = (-np.finfo(float).max, np.finfo(float).max)
_LEARNER = {"classes": LABELS, "features": COUNT, "feature_names": maybe(array("OU"))}
_LEARNER_NAMES = {
    "classes": "classes_",
    "features": "n_features_in_",
    "feature_names": "feature_names_in_",
}


def _model_fits(model: Any) -> bool:
    """A test file may have added classes to the certificate's, after those of the model."""
    certificate, size = model.certificate, len(model.classes)
    encoder, ranges, layout = model.encoder, model.ranges, model.layout
    voters = list(single_voters(model.voters))
    widths = {
        getattr(voter.model, "n_features_in_", None) for voter in voters if type(voter) is Voter
    }
    widths |= {encoder and len(encoder.columns), ranges and len(ranges.names)}
    spellings = {i: len(codes) for i, codes in encoder.spellings.items()} if encoder else {}
    return (
        len(model.voters) == len(certificate.weights)
        and model.classes.tolist() == certificate.classes[:size].tolist()
        and not (isinstance(certificate, FlagCertificate) and certificate.code >= size)
        and all(voter.class_codes.max(initial=0) < size for voter in voters)
        and all(getattr(voter, "n_classes", size) == size for voter in model.voters)
        and len(widths - {None}) <= 1
        and all(_fitted_fits(voter, model) for voter in voters if isinstance(voter, FittedVoter))
        and not (ranges and encoder and tuple(ranges.wordless) != encoder.texts)
        and _blend_fits(model, spellings)
        and all(
            {i: len(codes) for i, codes in voter.categories.spellings.items()} == spellings
            for voter in voters
            if voter.categories
        )
        and not (
            layout and (layout.names, layout.categories) != (encoder.columns, encoder.categories)
        )
    )


def _fitted_fits(voter: FittedVoter, model: Any) -> bool:
    columns = getattr(model.certificate, "columns", [])
    is_alike = np.array_equal(voter.class_codes, columns) and len(model.voters) == 1
    return is_alike and voter.classes.tolist() == model.classes.tolist()


def _blend_fits(model: Any, spellings: dict[int, int]) -> bool:
    kinds = list(map(type, model.voters))
    if not model.certificate.scope.is_blend or kinds != [PooledVoter, Regression]:
        return not model.certificate.scope.is_blend and Regression not in kinds
    design = model.voters[1].design
    return bool(
        len(model.voters[1].intercepts) == len(model.classes)
        and design.numbers.max(initial=-1) < len(model.encoder.columns)
        and tuple(design.vocabularies) == model.encoder.texts
        and design.narrowing.columns.max(initial=-1) < len(model.encoder.columns)
        and {i: len(codes) for i, codes in design.categories.spellings.items()} == spellings
    )


def _voter_fits(voter: Voter) -> bool:
    codes, model = voter.class_codes, voter.model
    if model is None:
        return len(codes) == 1
    is_sorted = len(codes) > 0 and (codes[:-1] < codes[1:]).all()
    last = voter.narrowing.columns.max(initial=-1) if voter.narrowing else -1
    is_within = last < getattr(model, "n_features_in_", np.inf)
    return bool(is_sorted and is_within and len(getattr(model, "classes_", codes)) == len(codes))


def _knots_fit(made: Narrowing) -> bool:
    """They come column by column, and rise within each."""
    columns, values, places = made.columns, made.values, made.places
    if not len(columns) == len(values) == len(places):
        return False
    rises = (values[:-1] < values[1:]) & (places[:-1] < places[1:])
    return bool(np.where(columns[:-1] == columns[1:], rises, columns[:-1] < columns[1:]).all())


def _categories_fit(made: BagCategories) -> bool:
    return made.met.keys() == made.spellings.keys() and all(
        np.append(made.met[i], codes).max(initial=-1) < len(codes)
        for i, codes in made.spellings.items()
    )


def _layout_fits(made: ColumnLayout) -> bool:
    return len(made.names) == len(made.kinds) and made.largest.keys() <= set(made.names)


RECORDS = CERTIFICATE_RECORDS | {
    "model": Record(
        SimpleNamespace,  # its parts, of which `models/` makes the model
        {
            "certificate": is_a(Certificate),
            "classes": LABELS,
            "voters": lambda voters: many(_VOTER, list)(voters) or many(_VOTER)(voters),
            "encoder": maybe(is_a(Encoder)),
            "ranges": maybe(is_a(Ranges)),
            "layout": maybe(is_a(ColumnLayout)),
        },
        agrees=_model_fits,
    ),
    "voter": Record(
        Voter,
        {
            "learner": maybe(lambda learner: hasattr(type(learner), "predict")),
            "class_codes": COUNTS,
            "categories": maybe(is_a(BagCategories)),
            "columns": maybe(is_a(tuple)),
            "narrowing": maybe(is_a(Narrowing)),
        },
        agrees=_voter_fits,
        attributes={"learner": "model"},
        if_absent={"narrowing": None},
    ),
    "narrowing": Record(
        Narrowing,
        {
            "columns": COUNTS,
            "values": array("f", 1, _FINITE),
            "places": array("f", 1, (-1, 1)),
            "is_skipped": YES_OR_NO,
        },
        agrees=_knots_fit,
    ),
    "fitted voter": Record(
        FittedVoter,
        {
            "learner": lambda learner: {"predict", "predict_proba"} & set(dir(type(learner))),
            "class_codes": COUNTS,
            "columns": is_a(tuple),
            "classes": LABELS,
            "form": one_of(*get_args(Form)),
            "dtypes": by(TEXT, TEXT),
            "levels": by(TEXT, LABELS),
            "ordered": TEXTS,
            "spelled": by(TEXT, by(TEXT, is_a(object))),
            "reads_files": YES_OR_NO,
        },
        agrees=lambda made: len(made.columns) == len(made.dtypes),
        attributes={"learner": "model"},
    ),
    "pooled voter": Record(
        PooledVoter,
        {"members": many(is_a(Voter), list), "classes": COUNT},
        agrees=lambda made: made.members,
        attributes={"classes": "n_classes"},
    ),
    "bag categories": Record(
        BagCategories,
        {"met": by(COUNT, COUNTS), "spellings": by(COUNT, COUNTS), "unknown": is_a(int, float)},
        agrees=_categories_fit,
    ),
    "regression": Record(
        Regression,
        {
            "design": is_a(Design),
            "coefficients": array("f", 2, _FINITE),
            "intercepts": array("f", 1, (-np.inf, _FINITE[1])),
        },
        agrees=lambda made: (
            made.coefficients.shape == (made.design.width, len(made.intercepts))
            and np.isfinite(made.intercepts).any()
        ),
    ),
    "design": Record(
        Design,
        {
            "numbers": COUNTS,
            "centres": array("f", 1, _FINITE),
            "scales": array("f", 1, (np.finfo(float).tiny, np.inf)),
            "gapped": COUNTS,
            "categories": is_a(BagCategories),
            "vocabularies": by(TEXT, is_a(Vocabulary)),
            "narrowing": is_a(Narrowing),
        },
        if_absent={"narrowing": Narrowing.plain()},
        agrees=lambda made: (
            made.gapped.max(initial=-1) < len(made.numbers) == len(made.centres) == len(made.scales)
        ),
    ),
    "vocabulary": Record(
        Vocabulary,
        {"words": TEXT, "idf": array("f", 1, _FINITE)},
        agrees=lambda made: (
            len(set(made.words.split())) == len(made.words.split()) == len(made.idf)
        ),
    ),
    "tree": Record(
        ArrayTree,
        {**_LEARNER, "nodes": is_a(Nodes)},
        attributes={**_LEARNER_NAMES, "nodes": "tree_"},
    ),
    "forest": Record(
        ArrayForest,
        {**_LEARNER, "trees": many(is_a(ArrayTree), list), "rows": COUNT},
        attributes={**_LEARNER_NAMES, "trees": "estimators_", "rows": "n_rows"},
    ),
    "nodes": Record(  # under scikit-learn's names
        Nodes,
        {
            **dict.fromkeys(["children_left", "children_right", "feature"], array("i")),
            "threshold": array("f", 1, (-np.inf, np.inf)),
            "missing_go_to_left": array("b"),
            "n_node_samples": COUNTS,
            "weighted_n_node_samples": array("f"),
            "value": array("f", 3, (0, np.finfo(float).max)),
        },
    ),
    "encoder": Record(
        Encoder,
        {
            "columns": TEXTS,
            "categories": by(TEXT, TEXTS),
            "novelty": by(TEXT, SHARE),
            "is_sparse": YES_OR_NO,
            "given_columns": TEXTS,
            "texts": TEXTS,
            "rounds": YES_OR_NO,
        },
        if_absent={"rounds": True},
        agrees=lambda made: made.categories.keys() <= set(made.columns),
        attributes={"given_columns": "given"},
    ),
    "ranges": Record(
        Ranges,
        {
            "names": TEXTS,
            "low": array("f"),
            "high": array("f"),
            "gaps": COUNTS,
            "rows": number(1),
            "wordless": by(TEXT, COUNT),
        },
        agrees=lambda made: len(made.names) == len(made.low) == len(made.high) == len(made.gaps),
    ),
    "column layout": Record(
        ColumnLayout,
        {
            **dict.fromkeys(["names", "with_gaps", "point_grouped", "file_columns"], TEXTS),
            **dict.fromkeys(["target", "groups", "separator", "encoding"], maybe(TEXT)),
            "kinds": many(one_of("number", "date", "category")),
            "categories": by(TEXT, TEXTS),
            "from_file": YES_OR_NO,
            "is_sparse": YES_OR_NO,
            "decimal": maybe(one_of(".", ",")),
            "day_first": maybe(YES_OR_NO),
            "given_options": many(one_of("decimal", "day_first")),
            "missing_labels": maybe(TEXTS),
            "written_as": by(TEXT, TEXT),
            "largest": by(TEXT, number(0)),
            "words": by(TEXT, by(TEXT, is_a(float))),
            "texts": by(TEXT, TEXTS),
        },
        agrees=_layout_fits,
        if_absent={"words": {}},
        attributes={"given_options": "given"},
    ),
}
KINDS = {record.cls: kind for kind, record in RECORDS.items()}


def changed(made: Any, **changes: Any) -> Any:
    """A copy with other values in some fields. Unlike `replace`, it keeps the stated figures."""
    record = RECORDS[KINDS[type(made)]]
    return record.made_from(record.values_of(made) | changes)
