"""The certificate that `serve` presents."""

import ipaddress
import logging
import ssl
from asyncio import sslproto
from pathlib import Path
from typing import NoReturn

from cryptography import x509

from coreatlas.options import CommandError

logger = logging.getLogger(__name__)

# asyncio gives every TLS connection a buffer of 256 KB, which 5,000 agents would turn into more than a gigabyte.
sslproto.SSLProtocol.max_size = 16 * 1024


class Certificate:
    """Renewed files are used from the next connection on."""

    def __init__(self, chain: Path, key: Path) -> None:
        self._chain, self._key = chain, key
        self._version = self._read_version()
        self.context = self._newest = self._load()
        self.context.sni_callback = self._present_newest

    def name_for(self, address: str, is_only_local: bool) -> str:
        """A name that reaches the listener and that browsers accept, or else its address."""
        try:
            leaf = x509.load_pem_x509_certificate(self._chain.read_bytes())
            names = leaf.extensions.get_extension_for_class(x509.SubjectAlternativeName).value
        except (OSError, ValueError, x509.ExtensionNotFound):
            return address
        hosts = [name for name in names.get_values_for_type(x509.DNSName) if "*" not in name]
        addresses = [str(listed) for listed in names.get_values_for_type(x509.IPAddress)]
        local = ["localhost"] if "localhost" in hosts and ipaddress.ip_address(address).is_loopback else []
        others = [] if is_only_local else [*hosts, *addresses]
        return address if address in addresses else [*local, *others, address][0]

    def _present_newest(self, connection: ssl.SSLSocket | ssl.SSLObject, *_: object) -> None:
        if (version := self._read_version()) != self._version:
            self._version = version
            try:
                self._newest = self._load()
            except CommandError as error:  # Such as between the writes of the two files.
                logger.warning("keeping the earlier certificate: %s", error)
        connection.context = self._newest

    def _read_version(self) -> list[tuple[int, int, int]] | None:
        try:
            stats = [self._chain.stat(), self._key.stat()]
        except OSError:
            return None
        return [(stat.st_ino, stat.st_ctime_ns, stat.st_size) for stat in stats]

    def _load(self) -> ssl.SSLContext:
        for flag, file, label in (("--tls-cert", self._chain, "CERTIFICATE"), ("--tls-key", self._key, "PRIVATE KEY")):
            try:
                with file.open("rb") as opened:
                    if f"{label}-----".encode() not in opened.read(1024 * 1024):
                        raise CommandError(f"{flag}: {file} holds no {label.lower()} in PEM form")
            except OSError as error:
                raise CommandError(f"{flag}: cannot read {file}: {error.strerror}") from error
        context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        try:
            context.load_cert_chain(self._chain, self._key, password=self._refuse_passphrase)
        except OSError as error:
            reason = getattr(error, "reason", None)
            if reason in ("KEY_VALUES_MISMATCH", "NO_CERTIFICATE_ASSIGNED"):
                raise CommandError(f"{self._key} is not the key of the first certificate in {self._chain}") from error
            cause = reason.lower().replace("_", " ") if reason else "one of them is damaged"
            raise CommandError(f"cannot use {self._chain} with {self._key}: {cause}") from error
        return context

    def _refuse_passphrase(self) -> NoReturn:
        raise CommandError(f"--tls-key: {self._key} has a passphrase; remove it with `openssl pkey`")


def unchecked_context() -> ssl.SSLContext:
    """For the agents inside `serve`. They call a socket that their own process holds, so nobody else can answer."""
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname = False
    context.verify_mode = ssl.CERT_NONE
    return context
