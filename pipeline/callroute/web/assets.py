"""The styles and charts that the dashboard and the report share, and the policy that both run under."""

import base64
import hashlib
import re
from importlib.resources import files
from pathlib import Path

_STATIC = Path(__file__).with_name("static")

PLOTLY = Path(str(files("plotly") / "package_data" / "plotly.min.js"))
CHARTS = _STATIC / "charts.js"
THEME = _STATIC / "theme.css"
WORDS = _STATIC / "words.js"
SHARED = (PLOTLY, CHARTS, THEME, WORDS)


def content_policy(scripts: str, styles: str, more: str = "") -> str:
    """A Content-Security-Policy that allows the given sources and nothing else."""
    # Plotly adds its maps' style sheet as it loads, and empty ones that it fills through the object model.
    added = ["", *re.findall(r"textContent=`(\.maplibregl[^`]*)`", PLOTLY.read_text("utf-8"))]
    styles = " ".join([styles, *map(fingerprint, added)])
    return (
        f"default-src 'none'; script-src {scripts}; style-src {styles}; "
        f"base-uri 'none'; form-action 'none'; {more}"
    ).rstrip("; ")


def fingerprint(text: str) -> str:
    """The source expression that allows one inline script or style."""
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"
