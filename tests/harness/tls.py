"""A certificate authority for test servers."""

from __future__ import annotations

import datetime
import functools
import ipaddress
import ssl
import tempfile
from pathlib import Path
from typing import Any

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.x509.oid import NameOID

PEM = serialization.Encoding.PEM

# The start and the end of a certificate, in days from now.
Term = tuple[int, int]
SHORT_TERM: Term = (-2, 2)
TERMS: dict[str, Term] = {"13-days-left.test": (-77, 13), "15-days-left.test": (-75, 15)}


class Authority:
    """`certificate` is the file to give to --cacert."""

    def __init__(self, folder: Path, parent: Authority | None = None) -> None:
        self._folder = folder
        self._key = ec.generate_private_key(ec.SECP256R1())
        self._name = _name("evcrawl test " + ("intermediate" if parent else "authority"))
        self.certificate = folder / "authority.pem"
        constraints = x509.BasicConstraints(ca=True, path_length=0 if parent else 1)
        signed = (parent or self)._sign(self._name, self._key, constraints, SHORT_TERM)
        self.certificate.write_bytes(signed)

    def intermediate(self) -> Authority:
        """One that this one vouches for. What it issues does not include its own certificate."""
        return Authority(Path(tempfile.mkdtemp(dir=self._folder)), self)

    def issue(self, *hosts: str, expired: bool = False) -> Path:
        """A file holding a certificate for these names or addresses, and its key."""
        key = ec.generate_private_key(ec.SECP256R1())
        names = x509.SubjectAlternativeName([_alternative_name(host) for host in hosts])
        path = self._folder / f"{x509.random_serial_number():x}.pem"
        term = (-2, -1) if expired else TERMS.get(hosts[0], SHORT_TERM)
        path.write_bytes(
            self._sign(_name("evcrawl test server"), key, names, term)
            + key.private_bytes(
                PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
            )
        )
        return path

    def server_context(self) -> ssl.SSLContext:
        """Presents a good certificate for whichever name a client asks for."""

        @functools.cache
        def context_for(*hosts: str) -> ssl.SSLContext:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(self.issue(*hosts))
            return context

        def choose(connection: Any, host: Any, _context: Any) -> None:
            if host:
                connection.context = context_for(host)

        unnamed = context_for("127.0.0.1", "::1")
        unnamed.sni_callback = choose
        return unnamed

    def _sign(
        self,
        subject: x509.Name,
        key: ec.EllipticCurvePrivateKey,
        extension: x509.ExtensionType,
        term: Term,
    ) -> bytes:
        now = datetime.datetime.now(datetime.timezone.utc)
        return (
            x509.CertificateBuilder()
            .subject_name(subject)
            .issuer_name(self._name)
            .public_key(key.public_key())
            .serial_number(x509.random_serial_number())
            .not_valid_before(now + datetime.timedelta(days=term[0]))
            .not_valid_after(now + datetime.timedelta(days=term[1]))
            .add_extension(extension, critical=True)
            .sign(self._key, hashes.SHA256())
            .public_bytes(PEM)
        )


def _name(common_name: str) -> x509.Name:
    return x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, common_name)])


def _alternative_name(host: str) -> x509.GeneralName:
    try:
        return x509.IPAddress(ipaddress.ip_address(host))
    except ValueError:
        return x509.DNSName(host)
