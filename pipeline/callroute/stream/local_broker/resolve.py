"""Rewrites `jars.txt` from `pom.xml`. For maintainers, when Kafka's version changes; it needs Maven."""

import hashlib
import re
import subprocess
import tempfile
from pathlib import Path

from callroute.stream.local_broker.jars import LIST

_RESOLVED = re.compile(r"^\s+([^:\s]+):([^:]+):jar:([^:]+):(?:compile|runtime):(.+?\.jar)", re.MULTILINE)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder, "resolved.txt")
        maven = ["mvn", "--batch-mode", "--quiet", "--strict-checksums", "--file", LIST.with_name("pom.xml")]
        goal = "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:list"
        options = ["-DincludeScope=runtime", "-DoutputAbsoluteArtifactFilename", f"-DoutputFile={output}"]
        subprocess.run([*map(str, maven), goal, *options], check=True, cwd=folder)
        resolved = _RESOLVED.findall(output.read_text())
    LIST.write_text(
        "".join(
            f"{group}:{artifact}:{version} {hashlib.sha256(Path(jar).read_bytes()).hexdigest()}\n"
            for group, artifact, version, jar in sorted(resolved)
        )
    )


if __name__ == "__main__":
    main()
