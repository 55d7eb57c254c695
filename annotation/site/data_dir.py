"""The folder that holds the embedded database, the broker's messages and the secret key."""

import contextlib
import os
import secrets
import tempfile
from pathlib import Path


def data_dir() -> Path:
    return Path(os.environ.get("GOI_DATA_DIR") or "~/.goi").expanduser().resolve()


def stored_secret_key(folder: Path) -> str:
    path = folder / "secret-key"
    if not path.exists():
        # Linked into place whole, so that two processes starting at once end up with one key.
        with tempfile.NamedTemporaryFile("w", dir=folder) as draft:
            draft.write(secrets.token_urlsafe(50))
            draft.flush()
            os.fsync(draft.fileno())
            with contextlib.suppress(FileExistsError):
                os.link(draft.name, path)
    return path.read_text()
