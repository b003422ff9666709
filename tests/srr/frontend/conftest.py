import pytest

from tests.support import spoken


@pytest.fixture(scope="session")
def minute(data):
    """The real minute's samples, and who speaks in each frame. Neither may be changed."""
    samples, truth = spoken.real_minute()
    samples.flags.writeable = False
    return samples, truth


@pytest.fixture(scope="session")
def talk(data):
    """A minute of dry voices that the detector was not trained on, and who speaks in each frame."""
    truth = spoken.timing("ES2008d", 600, 60)
    dry = spoken.speak(truth, spoken.HELD_OUT_VOICES)
    dry.flags.writeable = False
    return dry, truth
