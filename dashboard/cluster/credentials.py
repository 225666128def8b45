"""Where the API is and how to sign in. No message here quotes a file, since it holds tokens and keys."""

from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import yaml
from kubernetes.client import Configuration
from kubernetes.config import ConfigException, load_incluster_config
from kubernetes.config.kube_config import KubeConfigLoader

from cpumodel.structured import decode_text

_MAX_BYTES = 16 * 1024 * 1024


class CredentialsError(Exception):
    """The message names the file and the cause."""


def read_kubeconfig(path: Path) -> Any:
    """The client's `Configuration` for the file's current context."""
    path = path.absolute()
    configuration = Configuration(host="")  # Its own default is localhost.
    try:
        with path.open("rb") as file:
            document = yaml.safe_load(decode_text(file.read(_MAX_BYTES)))
        if not isinstance(document, dict):
            raise ConfigException("it is not a kubeconfig")
        # The client's own file loader takes a colon for a list of files, and puts whole users into its errors.
        loader: Any = KubeConfigLoader(document, config_base_path=str(path.parent))  # type: ignore[no-untyped-call]
        loader.load_and_set(configuration)
        address = urlsplit(configuration.host)
        if address.scheme not in ("http", "https") or not address.hostname or address.port == 0:
            raise ConfigException("its cluster has no http(s) server")
    except Exception as error:  # The loader checks no types, so a wrong one fails in any way.
        raise CredentialsError(f"cannot use the kubeconfig {path}: {_cause(error, path)}") from None
    return configuration


def read_service_account(asked_by: str = "--in-cluster") -> Any:
    configuration = Configuration(host="")
    try:
        load_incluster_config(configuration)  # type: ignore[no-untyped-call]
    except (ConfigException, OSError, ValueError) as error:
        raise CredentialsError(f"{asked_by} works only in a pod with a service account: {_cause(error)}") from None
    return configuration


def _cause(error: Exception, path: Path | None = None) -> str:
    if isinstance(error, OSError):
        return str(error.strerror) if error.filename == str(path) else f"{error.filename}: {error.strerror}"
    if isinstance(error, yaml.MarkedYAMLError) and error.problem_mark:
        return f"line {error.problem_mark.line + 1} is not valid YAML"
    if isinstance(error, ConfigException):
        return str(error).removeprefix("Invalid kube-config file. ")
    return "it is malformed"
