"""A past meeting's files, with the audio of microphones that joined late."""

import io
import zipfile

import numpy as np
import pytest

from srr.errors import InputError
from streamer.blocks import Arrival
from streamer.meeting.batch import analyse
from streamer.room import contents
from streamer.settings import Settings
from tests.support.meetings import Scripted, stretch


def joined_late(out):
    blocks = [stretch(0, 1)[:, :2], Arrival(2, "Cy"), np.ascontiguousarray(stretch(1, 2)[:, :3])]
    return analyse(Scripted(blocks, people=2), Settings(keep_audio=True), out)


def test_all_the_audio_is_downloaded_and_deleted(tmp_path):
    folder = joined_late(tmp_path / "meeting")
    names = zipfile.ZipFile(io.BytesIO(b"".join(contents.zipped(folder)))).namelist()
    assert {"meeting/audio.wav", "meeting/audio-3.wav", "meeting/mix.wav"} <= set(names)
    assert contents.delete(folder) == [] and not folder.exists()


def test_a_users_file_of_that_name_is_not_written_over(tmp_path):
    (tmp_path / "audio-3.wav").write_bytes(b"mine")
    with pytest.raises(InputError, match=r"already holds audio-3\.wav"):
        joined_late(tmp_path)
