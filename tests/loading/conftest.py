from tests.readers.conftest import write

__all__ = ["write"]
