import json

from typer.testing import CliRunner

from service.cli import app


def evaluate(*arguments):
    result = CliRunner().invoke(app, ["evaluate", *map(str, arguments)], catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result


def scores(gold, *flags):
    return json.loads(evaluate(gold, "--json", *flags).stdout)[str(gold)]


def write_rows(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path
