"""A result as a notebook shows it. All text from the table is escaped."""

from html import escape

import pandas as pd

SHOWN_ROWS = 10
SHOWN_COLUMNS = ["row", "time", "score", "level", "cause", "value", "expected"]

# These classes stop a notebook from typesetting what lies between two dollar signs.
NO_MATHS = "tex2jax_ignore mathjax_ignore"


def view(summary: str, outliers: pd.DataFrame) -> str:
    heading, _, rest = summary.partition("\n")
    parts = [
        f"<p><strong>{escape(heading)}</strong></p>",
        f'<pre style="white-space: pre-wrap">{escape(rest)}</pre>',
    ]
    if len(outliers):
        worst = outliers.nlargest(SHOWN_ROWS, "score").filter(SHOWN_COLUMNS)
        parts += [
            f"<p>The {len(worst)} highest scores in <code>.outliers</code>:</p>",
            worst.to_html(index=False, border=0, na_rep="", float_format="{:.5g}".format),
        ]
    return f'<div class="{NO_MATHS}">{"".join(parts)}</div>'
