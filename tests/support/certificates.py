"""A private certificate authority."""

from datetime import UTC, datetime, timedelta
from ipaddress import ip_address

from cryptography import x509
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat


class Authority:
    def __init__(self, folder, name="authority"):
        self._folder, self._name = folder, name
        self._key = ec.generate_private_key(ec.SECP256R1())
        self.file = folder / f"{name}.crt"
        signs = x509.KeyUsage(*[False] * 5, True, True, False, False)
        identifier = x509.SubjectKeyIdentifier.from_public_key(self._key.public_key())
        self.file.write_bytes(self._sign(name, self._key, 30, x509.BasicConstraints(True, None), signs, identifier))

    def issue(self, *hosts, days=30, stem="server", encryption=None):
        """The paths of a certificate and of its key."""
        key = ec.generate_private_key(ec.SECP256R1())
        names = [x509.IPAddress(ip_address(host)) if host[0].isdigit() else x509.DNSName(host) for host in hosts]
        signer = x509.AuthorityKeyIdentifier.from_issuer_public_key(self._key.public_key())
        files = self._folder / f"{stem}.crt", self._folder / f"{stem}.key"
        files[0].write_bytes(self._sign(stem, key, days, x509.SubjectAlternativeName(names), signer))
        # kube-apiserver reads a plain EC key only in the older format.
        form = PrivateFormat.PKCS8 if encryption else PrivateFormat.TraditionalOpenSSL
        files[1].write_bytes(key.private_bytes(Encoding.PEM, form, encryption or NoEncryption()))
        return files

    def _sign(self, subject, key, days, *extensions):
        now = datetime.now(UTC)
        builder = x509.CertificateBuilder(
            issuer_name=x509.Name.from_rfc4514_string(f"CN={self._name}"),
            subject_name=x509.Name.from_rfc4514_string(f"CN={subject}"),
            public_key=key.public_key(),
            serial_number=x509.random_serial_number(),
            not_valid_before=now - timedelta(days=7),
            not_valid_after=now + timedelta(days=days),
        )
        for extension in extensions:
            builder = builder.add_extension(extension, critical=isinstance(extension, x509.BasicConstraints))
        return builder.sign(self._key, hashes.SHA256()).public_bytes(Encoding.PEM)
