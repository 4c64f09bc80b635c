from gateway.conftest import stage  # noqa: F401
