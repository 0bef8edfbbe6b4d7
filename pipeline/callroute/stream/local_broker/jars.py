"""Apache Kafka's jars: listed in `jars.txt`, checked against their SHA-256 sums, and fetched once."""

import logging
import os
import shutil
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

import pooch

from callroute.errors import BrokerError

LIST = Path(__file__).with_name("jars.txt")
RETRIES = 3
TIMEOUT_SECONDS = 30


class Jar(NamedTuple):
    group: str
    artifact: str
    version: str
    sha256: str

    @property
    def name(self) -> str:
        return f"{self.artifact}-{self.version}.jar"

    @property
    def maven_path(self) -> str:
        return f"{self.group.replace('.', '/')}/{self.artifact}/{self.version}/{self.name}"


def listed_jars() -> list[Jar]:
    return [Jar(*line.replace(":", " ").split()) for line in LIST.read_text().splitlines()]


def cache_folder() -> Path:
    return Path(os.environ.get("CALLROUTE_CACHE") or pooch.os_cache("callroute")) / "kafka"


def fetch_jars(repository: str | None = None, report: Callable[[str], None] | None = None) -> list[Path]:
    """The class path, after fetching whatever the cache lacks or holds damaged.

    `repository` is the URL of a Maven mirror, or a folder that holds the jars, flat or in Maven's layout.
    """
    jars, folder = listed_jars(), cache_folder()
    missing = [jar for jar in jars if not _is_intact(folder / jar.name, jar)]
    if missing:
        source = repository or os.environ.get("CALLROUTE_MAVEN_REPOSITORY") or _maven_central()
        if report:
            report(f"Fetching Apache Kafka ({len(missing)} files) into {folder}. This happens once.")
        folder.mkdir(parents=True, exist_ok=True)
        pooch.get_logger().setLevel(logging.ERROR)
        with ThreadPoolExecutor(4) as pool:
            list(pool.map(lambda jar: _fetch(jar, source, folder), missing))
    return [folder / jar.name for jar in jars]


def _is_intact(path: Path, jar: Jar) -> bool:
    return path.is_file() and pooch.file_hash(str(path)) == jar.sha256


def _maven_central() -> str:
    from jgo.constants import MAVEN_CENTRAL_URL

    return MAVEN_CENTRAL_URL


def _fetch(jar: Jar, source: str, folder: Path) -> None:
    def copy(_: str, target: str, __: object) -> None:
        flat = Path(source, jar.name)
        shutil.copyfile(flat if flat.exists() else Path(source, jar.maven_path), target)

    remote = source.startswith(("https://", "http://"))
    downloader = pooch.HTTPDownloader(timeout=TIMEOUT_SECONDS) if remote else copy
    cache = pooch.Pooch(
        folder,
        base_url="",
        registry={jar.name: jar.sha256},
        urls={jar.name: f"{source.rstrip('/')}/{jar.maven_path}"},
        retry_if_failed=RETRIES if remote else 0,
    )
    try:
        cache.fetch(jar.name, downloader=downloader)
    except (OSError, ValueError) as error:
        # A mirror's URL may hold a password, and the errors of `requests` quote the URL.
        raise BrokerError(
            f"cannot fetch {jar.name} from {source.rpartition('@')[2]}: {_cause(error)}. "
            "CALLROUTE_MAVEN_REPOSITORY can name a Maven mirror, or a folder of the jars"
        ) from None


def _cause(error: Exception) -> str:
    if not isinstance(error, OSError):
        return "its SHA-256 sum is not the listed one"
    if (response := getattr(error, "response", None)) is not None:
        return f"HTTP status {response.status_code}"
    return error.strerror or f"the download failed ({type(error).__name__})"
