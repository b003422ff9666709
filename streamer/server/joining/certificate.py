"""A self-signed certificate: browsers give the microphone only to a page that came over HTTPS."""

import hashlib
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from ipaddress import ip_address
from pathlib import Path

import platformdirs
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.x509.oid import ExtendedKeyUsageOID, NameOID

from streamer.outputs.files import replacing

_VALID = timedelta(days=397)
_DAY = timedelta(days=1)


def self_signed(names: Sequence[str]) -> Path:
    """A PEM file with a certificate for these names and addresses, and its key.

    It is kept for the calendar year, so that a phone need not accept the warning each time.
    """
    now = datetime.now(UTC)
    digest = hashlib.sha256(" ".join(sorted(names)).encode()).hexdigest()[:12]
    path = platformdirs.user_state_path("srr", ensure_exists=True) / f"{now.year}-{digest}.pem"
    if not path.exists():
        with replacing(path) as file:
            file.write(_pem(names, now).decode())
    return path


def _pem(names: Sequence[str], now: datetime) -> bytes:
    key = ec.generate_private_key(ec.SECP256R1())
    subject = x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, "srr")])
    certificate = (
        x509.CertificateBuilder()
        .subject_name(subject)
        .issuer_name(subject)
        .public_key(key.public_key())
        .serial_number(x509.random_serial_number())
        .not_valid_before(now - _DAY)
        .not_valid_after(now - _DAY + _VALID)
        .add_extension(x509.SubjectAlternativeName(map(_general_name, names)), critical=False)
        .add_extension(x509.BasicConstraints(ca=False, path_length=None), critical=True)
        .add_extension(x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    return certificate.public_bytes(pem) + key.private_bytes(
        pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )


def _general_name(name: str) -> x509.GeneralName:
    try:
        return x509.IPAddress(ip_address(name))
    except ValueError:
        return x509.DNSName(name.encode("idna").decode())
