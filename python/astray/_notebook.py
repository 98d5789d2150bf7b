"""A result as a notebook shows it. All text from the table is escaped."""

from html import escape

import pandas as pd

FRAME_PIXELS = 900
SHOWN_ROWS = 10
SHOWN_COLUMNS = ["row", "time", "score", "level", "cause", "value", "expected"]

# These classes stop a notebook from typesetting what lies between two dollar signs.
NO_MATHS = "tex2jax_ignore mathjax_ignore"


def frame(report: str) -> str:
    """The sandbox keeps the report's script and style apart from the notebook's."""
    return (
        '<iframe title="astray report" sandbox="allow-scripts allow-modals" '
        f'style="width: 100%; height: {FRAME_PIXELS}px; border: 1px solid #e3e7ec" '
        f'srcdoc="{escape(report)}"></iframe>'
    )


def view(summary: str, report: str | None, outliers: pd.DataFrame | None = None) -> str:
    """The summary is there too, since a notebook that is not trusted shows no frame."""
    heading, _, rest = summary.partition("\n")
    parts = [f"<p><strong>{escape(heading)}</strong></p>"]
    text = f'<pre style="white-space: pre-wrap">{escape(rest)}</pre>'
    if report is None:
        parts.append(text)
    else:
        parts += [frame(report), f"<details><summary>The summary as text</summary>{text}</details>"]
    if outliers is not None and len(outliers):
        worst = outliers.nlargest(SHOWN_ROWS, "score").filter(SHOWN_COLUMNS)
        parts += [
            f"<p>The {len(worst)} highest scores in <code>.outliers</code>:</p>",
            worst.to_html(index=False, border=0, na_rep="", float_format="{:.5g}".format),
        ]
    return f'<div class="{NO_MATHS}">{"".join(parts)}</div>'
