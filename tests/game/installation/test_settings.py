import pytest

from goldtower_backend.errors import StartupError
from goldtower_backend.settings import load_settings
from goldtower_game.settings import GameSettings
from tests.support.deployment import SECRET


@pytest.fixture
def load_with(monkeypatch):
    def load_with(**variables):
        for name, value in ({"secret": SECRET} | variables).items():
            monkeypatch.setenv(f"GOLDTOWER_{name.upper()}", value)
        return load_settings(GameSettings)

    return load_with


@pytest.mark.parametrize("template", ["{} ", '"{}"', " '{}'\r"])
def test_spaces_and_quotes_around_a_value_are_ignored(load_with, tmp_path, template):
    values = {
        "database_url": f"sqlite:///{tmp_path}/tower.db",
        "redis_url": "redis://127.0.0.1:1/2",
        "public_url": "https://tower.example",
        "port": "50052",
        "log_level": "debug",
    }
    assert load_with(**{k: template.format(v) for k, v in values.items()}) == load_with(**values)


def test_signing_secret_is_used_verbatim(load_with):
    assert load_with(secret=f'"{SECRET}" ').signing_secrets == [f'"{SECRET}" ']


def test_existing_database_file_with_a_trailing_space_is_not_abandoned(load_with, tmp_path):
    (tmp_path / "tower.db ").touch()
    with pytest.raises(StartupError, match=r"GOLDTOWER_DATABASE_URL: .*rename the file"):
        load_with(database_url=f"sqlite:///{tmp_path}/tower.db ")


@pytest.mark.parametrize("name", ["public_url", "namespace", "push_hosts"])
def test_malformed_value_gets_a_description_and_no_regular_expression(load_with, name):
    with pytest.raises(
        StartupError, match=f"GOLDTOWER_{name.upper()}: the value is malformed"
    ) as e:
        load_with(**{name: "not/valid"})
    assert "^" not in str(e.value)
