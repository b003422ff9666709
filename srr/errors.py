"""The errors that users can put right. Each message names the cause and the remedy."""


class SrrError(Exception):
    """The base of them all: the command line prints the message, with no traceback."""


class InputError(SrrError):
    """A recording, timeline, label file or record cannot be used."""


class SettingsError(SrrError):
    """An option or a setting is wrong."""


class ModelError(SrrError):
    """A model cannot be found, read or trained."""


class DeviceError(SrrError):
    """A capture device cannot be used."""
