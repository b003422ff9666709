"""Fetches, checks and runs the segmentation model that one shared microphone needs."""

import hashlib
import os
import sys
from pathlib import Path

from srr.errors import ModelError
from srr.frames import Samples
from srr.frontend.diarisation.segmentation import Segmenter

REPOSITORY, FILE = "onnx-community/pyannote-segmentation-3.0", "onnx/model.onnx"
REVISION = "733a93b6473d019a773298e08cefa686894b1854"
SHA256 = "057ee564753071c0b09b5b611648b50ac188d50846bff5f01e9f7bbf1591ea25"
_BY_HAND = f"download {FILE} from huggingface.co/{REPOSITORY} and name it in --segmentation-model"


def load_segmenter(path: Path | None = None) -> Segmenter:
    """The model in this file or else the hub's, which is downloaded once. It runs on one thread."""
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # it is read on import
    try:
        import onnxruntime
    except ModuleNotFoundError:
        raise ModelError(
            "Telling voices apart on one microphone needs onnxruntime, which is not installed. It "
            "has builds for Python 3.14, so install srr with that: `uv tool install --python 3.14` "
            "or `pipx install --python 3.14`."
        ) from None
    onnxruntime.disable_telemetry_events()

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    session = onnxruntime.InferenceSession(
        _checked(path or model_file()), options, providers=["CPUExecutionProvider"]
    )

    def segmenter(audio: Samples) -> Samples:
        scores: Samples = session.run(None, {"input_values": audio[None, None]})[0][0]
        return scores

    return segmenter


def model_file() -> Path:
    """The model in the hub's cache. The network is used only if it is not there."""
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    from huggingface_hub import constants, hf_hub_download, try_to_load_from_cache

    if isinstance(cached := try_to_load_from_cache(REPOSITORY, FILE, revision=REVISION), str):
        return Path(cached)
    print(
        f"Downloading {REPOSITORY} (6 MB, once) from huggingface.co, to tell voices apart.",
        file=sys.stderr,
    )
    # httpcore2 overflows on a timeout of over 24 days, which some set to mean none.
    constants.HF_HUB_ETAG_TIMEOUT = min(constants.HF_HUB_ETAG_TIMEOUT, 24 * 3600)
    try:
        return Path(hf_hub_download(REPOSITORY, FILE, revision=REVISION, token=False))
    except Exception as error:  # the hub's client lets those of its HTTP library through
        raise ModelError(
            f"The segmentation model could not be downloaded ({type(error).__name__}). Connect to "
            f"the internet once, or {_BY_HAND}."
        ) from error


def _checked(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            model = file.read(1 << 23)
    except OSError as error:
        raise ModelError(f"{path} cannot be read: {error.strerror}. Check the path.") from None
    if hashlib.sha256(model).hexdigest() != SHA256:
        raise ModelError(
            f"{path.resolve()} is not the segmentation model, or is damaged: its SHA-256 differs. "
            f"If it is in the hub's cache, delete it and try again. Otherwise {_BY_HAND}."
        )
    return model
