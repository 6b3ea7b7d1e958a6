from tests.surprisal.conftest import run as run
