"""A short run of the fault benchmark on each set-up, and proof that its checks can fail."""

from contextlib import closing
from types import SimpleNamespace

import pytest

from benchmarks.faults import run
from benchmarks.team.deployment import SETUPS, deployed

pytestmark = pytest.mark.slow

IMPORTED_ROUND = "(SELECT id FROM labelling_round WHERE name = 'import-2')"
DAMAGE = {
    "is stored 0 times": "DELETE FROM labelling_label WHERE id = (SELECT MIN(id) FROM labelling_label)",
    "never confirmed": "UPDATE labelling_label SET answer = 'OTHER'",
    "does not repeat its newest label": "UPDATE labelling_assignment SET answer = 'OTHER'",
    "is not locked": "UPDATE labelling_assignment SET locked_at = NULL",
    "is still running": "UPDATE jobs_job SET state = 'running' WHERE kind = 'labels.import'",
    "failed without a cause": "UPDATE jobs_job SET state = 'failed', notes = '[]'",
    "Import import-1 left": "UPDATE corpus_document SET source = '' WHERE name = 'import-1-2099'",
    "Import import-2 left": f"UPDATE labelling_round SET name = '' WHERE id = {IMPORTED_ROUND}",
}


@pytest.mark.parametrize("setup", SETUPS)
def test_crashes_lose_nothing_and_the_checks_would_notice(setup):
    with deployed(setup) as site:
        trial = run(site, faults=4, seed=0)
        assert set(trial.faults) == set(site.faults)
        assert trial.problems(site) == []
        assert site.rows("SELECT kind, notes FROM jobs_job WHERE state != 'done'") == []

        for complaint, sql in DAMAGE.items():
            with closing(site.connect()) as database:
                database.execute("BEGIN")
                database.execute(sql)
                damaged = SimpleNamespace(rows=lambda query, database=database: list(database.execute(query)))
                assert any(complaint in problem for problem in trial.problems(damaged)), complaint
                database.execute("ROLLBACK")
