"""Where the SQL files and the sample are: inside the package in a wheel, beside it in a checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
_ROOT = _PACKAGE / "data" if (_PACKAGE / "data").is_dir() else _PACKAGE.parent

SQL = _ROOT / "sql"
SAMPLE = _ROOT / "db" / "sample"
