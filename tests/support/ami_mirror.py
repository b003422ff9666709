"""A local stand-in for AMI's servers, with one small invented meeting."""

import io
import re
import tarfile
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from zlib import crc32

import soundfile

from streamer.ami.annotations import ALIGNMENT_ARCHIVE, MANUAL_ARCHIVE, SAPRU_ARCHIVE
from tests.support.recordings import RATE, voices

SAID = voices(3)
"""Column N is headset N. A wears headset 2, B headset 0 and C headset 1."""
INDEX = b"""<root>
<meeting type="scenario" observation="ES2002d" duration="2000">
  <speaker channel="2" nxt_agent="A" global_name="X1" role="ID"/>
  <speaker channel="0" nxt_agent="B" global_name="X2" role="PM"/>
  <speaker channel="1" nxt_agent="C" global_name="X3" role="ME"/>
</meeting>
<meeting type="scenario" observation="ES2003a" duration="1000">
  <speaker channel="0" nxt_agent="A" global_name="X4" role="PM"/>
  <speaker channel="1" nxt_agent="B" global_name="X5" role="ME"/>
</meeting></root>"""
LABELS = b"ES2002d,0,2,A,Protagonist\nES2002d,0,2,B,Gatekeeper\n"
RTTM = b"".join(
    b"SPEAKER ES2002d 1 %d 1 <NA> <NA> ES2002d.%c <NA> <NA>\n" % pair for pair in enumerate(b"ABC")
)


def headset(number, meeting="ES2002d"):
    return f"AMICorpusMirror/amicorpus/{meeting}/audio/{meeting}.Headset-{number}.wav"


def zip_of(files):
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()


def tar_of(files):
    """Text instead of bytes makes a link."""
    with tarfile.open(fileobj=(content := io.BytesIO()), mode="w:gz") as archive:
        for name, data in files.items():
            member = tarfile.TarInfo(name)
            if isinstance(data, str):
                member.type, member.linkname, data = tarfile.SYMTYPE, data, b""
            member.size = len(data)
            archive.addfile(member, io.BytesIO(data))
    return content.getvalue()


class Mirror(ThreadingHTTPServer):
    """`files` are served, `asked` notes each path and range, and `cut` drops connections."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.asked, self.cut, self.takes_ranges = [], None, True
        self.files = {
            MANUAL_ARCHIVE.path: zip_of({"corpusResources/meetings.xml": INDEX, "x/y.xml": b""}),
            SAPRU_ARCHIVE.path: tar_of({"SocialRoleAnnotation/scenario/ES2002d.csv": LABELS}),
            ALIGNMENT_ARCHIVE.path: tar_of(
                {"repo/AMI/train/ES2002d.rttm": RTTM, "repo/AliMeeting/train/R1.rttm": RTTM}
            ),
        }
        for number, voice in enumerate(SAID.T):
            soundfile.write(content := io.BytesIO(), voice, RATE, format="WAV")
            self.files[headset(number)] = content.getvalue()
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def close(self):
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        mirror, wanted = self.server, self.headers["Range"]
        mirror.asked.append((self.path[1:], wanted))
        if (content := mirror.files.get(self.path[1:])) is None:
            return self.send_error(404)
        tag = f'"{crc32(content)}"'
        partly = wanted and mirror.takes_ranges and self.headers.get("If-Range", tag) == tag
        start = int(re.search(r"\d+", wanted)[0]) if partly else 0
        if start >= len(content):
            return self.send_error(416)
        self.send_response(206 if partly else 200)
        if partly:
            self.send_header("Content-Range", f"bytes {start}-{len(content) - 1}/{len(content)}")
        self.send_header("Content-Length", len(content) - start)
        self.send_header("ETag", tag)
        self.end_headers()
        self.wfile.write(content[start : mirror.cut(start) if mirror.cut else None])
        return None

    def log_message(self, *_):
        pass
