import subprocess
import sys

import pytest

from tests.gateways import running_gateway

CHECKS = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"


def test_the_served_document_is_valid(gateway):
    pytest.importorskip("openapi_spec_validator").validate(gateway.get("/openapi.json").json())


def test_schemathesis_finds_no_server_error_and_no_undocumented_answer(cluster, model_path, tmp_path):
    pytest.importorskip("schemathesis")
    flags = f"--checks {CHECKS} --phases examples,fuzzing --max-examples 60 --seed 1 --no-color --no-shrink"
    with running_gateway(model_path, cluster=cluster) as http:
        command = [
            sys.executable,
            "-m",
            "schemathesis.cli",
            "run",
            f"{http.url}/openapi.json",
            *flags.split(),
        ]
        run = subprocess.run(
            [*command, "--suppress-health-check=all"], cwd=tmp_path, capture_output=True, text=True
        )
        assert run.returncode == 0, run.stdout + run.stderr
        assert http.metric("callroute_decisions_total") > 50
