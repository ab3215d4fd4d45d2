"""Audit Veeam's traffic rules, and predict the bandwidth of every backup job.

`load` reads any mix of inputs into a `Site`; each other function answers one question about it.
Options are written as on the command line. In results, rates are bytes per second, sizes are
bytes, and times are seconds since Monday 00:00. Bad input raises `InputError`.
"""

from .api.auditing import diff, lint, report
from .api.caps import diagnose, explain, forecast, match, predict
from .api.changing import generate, plan
from .api.each import diff_each, lint_each, report_each
from .api.fetching import fetch
from .api.loading import load
from .checks.finding import Finding
from .checks.runner import LintResult
from .engine.diagnose import Diagnosis
from .engine.diff import Difference
from .engine.explain import Explanation
from .engine.flows import Matches
from .engine.forecast import Forecast
from .engine.generate import Generated
from .engine.plan import Plan
from .engine.predict import Prediction
from .model.addresses import AddressSet
from .model.errors import InputError
from .model.outcome import Outcome
from .model.site import Site
from .model.version import __version__

__all__ = [
    "AddressSet", "Diagnosis", "Difference", "Explanation", "Finding", "Forecast", "Generated",
    "InputError", "LintResult", "Matches", "Outcome", "Plan", "Prediction", "Site", "__version__",
    "diagnose", "diff", "diff_each", "explain", "fetch", "forecast", "generate", "lint",
    "lint_each", "load", "match", "plan", "predict", "report", "report_each",
]  # fmt: skip
