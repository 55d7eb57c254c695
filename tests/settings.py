"""The product's settings on a throwaway data folder."""

import atexit
import os
import shutil
import tempfile

from tests.server import SERVICE_VARIABLES

for name in [name for name in os.environ if name.startswith(SERVICE_VARIABLES)]:
    del os.environ[name]
os.environ["GOI_DATA_DIR"] = tempfile.mkdtemp(prefix="goi-test-")
atexit.register(shutil.rmtree, os.environ["GOI_DATA_DIR"], ignore_errors=True)

TEST_DATABASE = os.environ.get("GOI_TEST_DATABASE") or "sqlite"
if TEST_DATABASE not in ("sqlite", "postgres"):
    raise ValueError("GOI_TEST_DATABASE must be sqlite or postgres.")
if TEST_DATABASE == "postgres":
    os.environ["DATABASE_URL"] = "postgres://goi@/goi"

from annotation.site.settings import *  # noqa: E402, F403

if os.environ.pop("DATABASE_URL", None):
    # No server has a socket in this folder. conftest.py starts one, and fills in its address.
    DATABASES["default"]["HOST"] = os.environ["GOI_DATA_DIR"]  # noqa: F405

# Hashing is slow on purpose, and most tests sign in.
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
LANGUAGE_CODE = "en"
