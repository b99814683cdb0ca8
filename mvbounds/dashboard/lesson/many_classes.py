"""The optional step: the multi-class tandem bound, which goes beyond the paper."""

import streamlit as st

from mvbounds.dashboard import shell
from mvbounds.dashboard.lesson.layout import has_bounds, picture_card, question, step
from mvbounds.lesson import answers, captions, figures
from mvbounds.lesson.many_classes import RealVote


def wrong_voters_split() -> None:
    st.badge("Optional, and beyond the paper", icon=":material/alt_route:", color="gray")
    _, picture = step(
        "Ten voters read a handwritten 7. Four say 7, three say 1, and three say 9. W is 0.6, and "
        "still the vote is right: wrong voters help each other only if they name the *same* class.",
        "Draw two voters. Call **t** the chance that both err, so that TND is 4t, and **a** the "
        "chance that both name the same wrong class. The multi-class tandem bound, **MTND**, "
        "counts a wrong pair that disagrees as half.",
        "Why it holds: if the vote errs, some wrong class has a share $p \\ge 1 - W$. Then "
        "$1 \\le (W + p)^2 \\le 2W^2 + 2p^2$. On average W² is t, and p² is at most a.",
        formula=r"\begin{gathered} \text{error of the vote} \le \text{MTND} \\"
        r"\text{MTND} = 2\,(t + a) \le 4\,t \end{gathered}",
    )
    with picture:
        real = real_vote()
        if real:
            frame = real.ceilings()
            picture_card(
                "Three ceilings",
                figures.ceilings(frame),
                captions.ceilings(real),
                frame.reset_index(),
                terms=("W", "Same wrong class", "Oracle bound", "MTND"),
            )
    question(
        "Choose Moons, which has two classes, in the sidebar: MTND is then TND. If wrong voters "
        "win only by agreeing, why not drop t, and use 4a as the bound?",
        answers.only_allies(real),
    )


def real_vote() -> RealVote | None:
    """The sidebar's ensemble at uniform weights, or a note on why it cannot be shown."""
    if not has_bounds(view := shell.current_view()):
        return None
    result = view.result
    votes = result.test_votes or (result.votes if result.has_whole_rows else None)
    if votes is None:
        st.info("W needs rows on which every voter is scored, such as test rows. There are none.")
        return None
    return RealVote.of(votes, result.weighted("uniform").weights)
