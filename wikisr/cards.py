"""Small HTML tables for notebooks. Every value is escaped, so a title stays text."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from html import escape
from numbers import Integral

from wikisr.times import format_time


def value_text(value: object) -> str:
    """Return a value for reading: short times, grouped digits, four significant places."""
    if value is None:
        return "–"
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, datetime):
        return format_time(value)
    if isinstance(value, Integral):
        return f"{value:,}"
    if isinstance(value, float):
        return f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.4g}"
    return str(value)


def card(title: str, rows: Mapping[str, object]) -> str:
    """Return a titled list of facts. Pass an id as a string, or its digits are grouped."""
    body = "".join(f"<tr>{_cell(name, 'th')}{_cell(value)}</tr>" for name, value in rows.items())
    return _titled(title, body)


def table(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """Return a titled table."""
    head = "".join(_cell(name, "th") for name in header)
    body = "".join(f"<tr>{''.join(map(_cell, row))}</tr>" for row in rows)
    return _titled(title, f"<tr>{head}</tr>{body}")


def _titled(title: str, body: str) -> str:
    return (
        '<div class="tex2jax_ignore mathjax_ignore" style="margin-bottom:0.6em">'
        f"<strong>{_text(title)}</strong>"
        f'<table style="margin:0.3em 0 0 0;table-layout:auto">{body}</table></div>'
    )


def _cell(value: object, tag: str = "td") -> str:
    return f'<{tag} style="text-align:left;padding:0.2em 0.6em">{_text(value_text(value))}</{tag}>'


def _text(text: str) -> str:
    # Notebooks typeset what lies between two dollar signs, unless they are in separate elements.
    return escape(text).replace("$", "<span>$</span>")
