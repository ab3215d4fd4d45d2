import ast
import subprocess
import sys

from support import ROOT, RULES

LAYERS = ["model", "readers", "engine", "checks", "writers", "api", "cli"]


def imports():
    for layer in LAYERS:
        for path in (ROOT / "throttlelint" / layer).glob("*.py"):
            for node in ast.walk(ast.parse(path.read_bytes())):
                if isinstance(node, ast.ImportFrom):
                    yield layer, path.name, node.level, node.module or ""
                elif isinstance(node, ast.Import):
                    yield from ((layer, path.name, 0, one.name) for one in node.names)


def test_imports_run_one_way():
    for layer, name, level, module in imports():
        assert not module.startswith("throttlelint")
        if level == 2:
            assert LAYERS.index(module.partition(".")[0]) < LAYERS.index(layer), f"{layer}/{name}"


def test_only_the_rest_client_can_reach_the_network():
    networking = {"httpx", "ssl", "http", "urllib.request", "subprocess"}
    assert {name for _, name, _, module in imports() if module in networking} == {"veeam_client.py"}


def test_lint_starts_without_the_heavy_libraries():
    code = (
        "import sys, throttlelint.cli; throttlelint.cli.run(['lint', sys.argv[1]]);"
        "sys.exit(str({'httpx', 'jinja2', 'xlsxwriter', 'yaml', 'python_calamine'} & "
        "set(sys.modules)))"
    )
    result = subprocess.run(
        [sys.executable, "-c", code, RULES / "seven-rules.csv"], capture_output=True, cwd=ROOT
    )
    assert result.stderr.strip() == b"set()"
