"""Loading a Hugging Face sequence-to-sequence model. Importing this module does not import torch."""

import os
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

from normalizers.errors import InputError

# For models with relative positions, which state no limit. T5 was trained on this many.
DEFAULT_TOKEN_LIMIT = 512


class Checkpoint(NamedTuple):
    network: Any
    tokenizer: Any
    token_limit: int


def is_available() -> bool:
    """Whether the `rewrite` extra is installed."""
    return all(find_spec(package) for package in ("torch", "transformers"))


def load(model: str, *, allow_download: bool) -> Checkpoint:
    """`model` is a folder or a name on the hub. Code that comes with a model is never run."""
    if not is_available():
        raise InputError("Generating rewrites needs the rewrite extra: pip install 'goi[rewrite]'.")
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    # Otherwise transformers asks the hub to convert older weights, from a thread of its own.
    os.environ["DISABLE_SAFETENSORS_CONVERSION"] = "1"
    import torch
    from transformers import AutoConfig, AutoModelForSeq2SeqLM, AutoTokenizer

    folder = Path(model).expanduser()
    is_folder = bool(model) and folder.is_dir()
    source = str(folder) if is_folder else model
    options: dict[str, Any] = {"local_files_only": not allow_download, "trust_remote_code": False}
    config = None
    try:
        config = AutoConfig.from_pretrained(source, **options)
        if config.is_encoder_decoder:
            tokenizer = AutoTokenizer.from_pretrained(source, **options)
            network = AutoModelForSeq2SeqLM.from_pretrained(source, dtype=torch.float32, **options)
    # Each file format and tokenizer library raises errors of its own, some of them bare.
    except Exception as error:
        if config is None and isinstance(error, OSError) and not (is_folder or allow_download):
            raise InputError(
                "The model {model} is not on this machine. Give its folder, or allow downloading it.",
                model=model,
            ) from error
        reason = str(error).strip().partition("\n")[0]
        raise InputError(
            "The model {model} cannot be loaded: {reason}", model=model, reason=reason
        ) from error
    if not config.is_encoder_decoder:
        raise InputError("{model} is not a sequence-to-sequence model, such as T5 or BART.", model=model)
    limit = getattr(config, "max_position_embeddings", None) or DEFAULT_TOKEN_LIMIT
    return Checkpoint(network.eval(), tokenizer, min(limit, tokenizer.model_max_length))
