"""The product's settings on a throwaway data folder."""

import atexit
import os
import shutil
import tempfile

os.environ["GOI_DATA_DIR"] = tempfile.mkdtemp(prefix="goi-test-")
atexit.register(shutil.rmtree, os.environ["GOI_DATA_DIR"], ignore_errors=True)

from annotation.site.settings import *  # noqa: E402, F403

# Hashing is slow on purpose, and most tests sign in.
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
LANGUAGE_CODE = "en"
