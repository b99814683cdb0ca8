"""Controls that show a parameter of the address, and change it. They keep no value of their own.

A word that a control does not offer leaves the address, and so does its default. `key` is the
parameter's name, and further keywords go to Streamlit's widget.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, TypeVar

import streamlit as st

from mvbounds.dashboard.state import address

T = TypeVar("T")
FIRST: Any = object()  # as a default, the first option


def toggle(label: str, key: str, default: bool = False, **more: Any) -> bool:
    def read(words: list[str]) -> bool:
        return {"true": True, "false": False}[words[-1].lower()]

    widget = partial(st.toggle, label, default)
    return _linked(widget, key, default, read, lambda on: [str(on).lower()], **more)


def slider(label: str, key: str, low: T, high: T, default: T, **more: Any) -> T:
    return _number(st.slider, label, key, low, high, default, **more)


def number(label: str, key: str, low: Any, high: Any, default: T, **more: Any) -> T:
    """A box to type in. A limit may be None, and with a default of None the box may be empty."""
    return _number(st.number_input, label, key, low, high, default, **more)


def text(label: str, key: str, default: str = "", *, max_chars: int, **more: Any) -> str:
    widget = partial(st.text_input, label, default, max_chars)
    return _linked(widget, key, default, lambda w: w[-1][:max_chars], lambda t: [t], **more)


def select(label: str, options: Mapping[T, str], key: str, default: Any = FIRST, **more: Any) -> T:
    """One of many options, in a menu. Each has its word in a link, which is also its label."""
    default = next(iter(options)) if default is FIRST else default
    index = None if default is None else list(options).index(default)
    return _one_of(partial(st.selectbox, label, index=index), options, key, default, **more)


def pick(label: str, options: Mapping[T, str], key: str, default: Any = FIRST, **more: Any) -> T:
    """One of a few options, side by side. With a default of None, a second click clears it."""
    default = next(iter(options)) if default is FIRST else default
    look = {"default": default, "required": default is not None, "wrap": True}
    return _one_of(partial(st.segmented_control, label, **look), options, key, default, **more)


def notches(label: str, options: Sequence[T], key: str, default: T, **more: Any) -> T:
    """A slider that stops at these values alone."""
    widget = partial(st.select_slider, label, value=default)
    return _one_of(widget, {one: str(one) for one in options}, key, default, **more)


def several(
    label: str, options: Mapping[T, str], key: str, default: Sequence[T] = (), **more: Any
) -> list[T]:
    known = {word: option for option, word in options.items()}

    def read(words: list[str]) -> list[T]:
        chosen = [known[word] for word in dict.fromkeys(words) if word in known]
        return chosen if chosen or words == [""] else list(default)

    def spell(chosen: list[T]) -> list[str]:
        return [options[option] for option in chosen] or [""]

    widget = partial(st.multiselect, label, list(options), default, options.__getitem__)
    return _linked(widget, key, list(default), read, spell, **more)


def _number(
    widget: Callable[..., Any], label: str, key: str, low: Any, high: Any, default: T, **more: Any
) -> T:
    def read(words: list[str]) -> Any:
        value = (int if isinstance(low, int) else float)(words[-1])
        if not (math.isfinite(value) and (low is None or low <= value <= high)):
            raise ValueError(value)
        return value

    def spell(value: Any) -> list[str]:
        return [f"{value:.12g}"]

    return _linked(partial(widget, label, low, high, default), key, default, read, spell, **more)


def _one_of(
    widget: Callable[..., Any],
    options: Mapping[T, str],
    key: str,
    default: T,
    shown: Mapping[T, str] | None = None,
    **more: Any,
) -> T:
    """`shown` holds the labels that differ from their words in a link."""
    known = {word: option for option, word in options.items()}
    labels = {**options, **(shown or {})}
    widget = partial(widget, list(options), format_func=labels.__getitem__)
    return _linked(widget, key, default, lambda w: known[w[-1]], lambda o: [options[o]], **more)


def _linked(
    widget: Callable[..., Any],
    key: str,
    default: T,
    read: Callable[[list[str]], T],
    spell: Callable[[T], list[str]],
    on_change: Callable[[], None] | None = None,
    **more: Any,
) -> T:
    def write(value: Any) -> None:
        address.change(**{key: None if value is None or value == default else spell(value)})

    def changed() -> None:
        write(st.session_state[key])
        if on_change:
            on_change()

    try:
        value = read(words) if (words := address.words(key)) else default
    except (KeyError, ValueError, OverflowError):
        value = default
    write(value)
    if st.session_state.get(key, default) != value:  # and only then, or it would undo typing
        st.session_state[key] = value
    widget(key=key, on_change=changed, **more)
    return value
