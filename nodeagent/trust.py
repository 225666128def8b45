"""Which certificates the agent and the API client believe."""

import re
import ssl
from functools import lru_cache

from cpumodel.structured import decode_text

_MAX_BYTES = 4 * 1024 * 1024
_CERTIFICATE = re.compile(r"-----BEGIN CERTIFICATE-----([A-Za-z0-9+/=\s]+)-----END CERTIFICATE-----", re.ASCII)
# OpenSSL's X509_V_ERR_* numbers.
_OUT_OF_DATE = (9, 10)
_UNKNOWN_SIGNER = (2, 18, 19, 20, 21)
_OTHER_NAME = (62, 64)


class TrustError(Exception):
    """The message names the file and the cause."""


def read_authorities(ca_file: str | None) -> ssl.SSLContext:
    """Believes the file's certificates and no others; without a file, the system's."""
    if ca_file is None:
        return _context(None)
    try:
        with open(ca_file, "rb") as file:
            content = file.read(_MAX_BYTES)
    except OSError as error:
        raise TrustError(f"cannot read the CA file {ca_file}: {error.strerror}") from error
    try:
        return _context(content)
    except (ssl.SSLError, ValueError) as error:
        raise TrustError(f"the CA file {ca_file} holds no certificate, or a damaged one") from error


@lru_cache(maxsize=4)  # A simulated fleet asks thousands of times.
def _context(content: bytes | None) -> ssl.SSLContext:
    if content is None:
        return ssl.create_default_context()
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.verify_flags |= ssl.VERIFY_X509_PARTIAL_CHAIN  # An intermediate authority will do.
    blocks = ["".join(body.split()) for body in _CERTIFICATE.findall(decode_text(content))]
    encoded = b"".join(ssl.PEM_cert_to_DER_cert(f"{ssl.PEM_HEADER}\n{block}\n{ssl.PEM_FOOTER}") for block in blocks)
    context.load_verify_locations(cadata=encoded or content)
    return context


def tls_problem(error: BaseException | None) -> str | None:
    """What to fix, if the error or one of its causes is a fault of TLS that trying again will not mend."""
    while error is not None and not isinstance(error, ssl.SSLError):
        error = error.__cause__ or error.__context__
    if not isinstance(error, ssl.SSLCertVerificationError):
        is_plain = getattr(error, "reason", None) in ("WRONG_VERSION_NUMBER", "RECORD_LAYER_FAILURE")
        return "it does not speak TLS; try http://" if is_plain else None
    cause = error.verify_message.rstrip(".")
    if error.verify_code in _OTHER_NAME:
        return f"its certificate is for another name ({cause}); use a name that the certificate lists"
    if error.verify_code in _OUT_OF_DATE:
        return f"its certificate is not valid now ({cause}); renew it, or check this machine's clock"
    remedy = "; give its authority's certificate as --ca-file" if error.verify_code in _UNKNOWN_SIGNER else ""
    return f"its certificate is not trusted ({cause}){remedy}"
