import json

import pytest

from rmotif.store import migrations
from rmotif.store.calibration import caveat
from rmotif.store.connection import connect


@pytest.mark.parametrize(
    ("settings", "clades", "said"),
    [
        ({"calibrated": True}, "[family_id % 2 + 2]", None),
        ({"calibrated": True}, "[2, 1224]", "no clades to hold out"),
        ({"calibrated": True}, "[]", "no clades to hold out"),
        ({"calibrated": True, "clades_held_out": True}, "[]", None),
        ({"calibrated": False}, "[family_id % 2 + 2]", "rule of thumb"),
    ],
)
def test_the_first_releases_models_are_judged_by_their_families_clades(trained, settings, clades, said):
    migration = migrations.available()[8].read_text()
    with connect(trained.path, write=True) as connection:
        connection.execute(f"UPDATE families SET clades = {clades}")
        connection.execute("UPDATE models SET settings = ?", [json.dumps(settings)])
        connection.execute(migration[migration.index("UPDATE models") :])
        assert said in caveat(connection) if said else caveat(connection) is None
