import os

import pytest


@pytest.hookimpl(trylast=True)
def pytest_sessionfinish(session):
    """CI installs everything that a test may lack, so a skip there is a fault in its set-up."""
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if os.environ.get("SEAMLINE_NO_SKIPS") and reporter.stats.get("skipped"):
        session.exitstatus = pytest.ExitCode.TESTS_FAILED
