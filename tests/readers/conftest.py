import pytest


@pytest.fixture
def write(tmp_path):
    """Save text or bytes under a name that says nothing of the format."""

    def write(content, name=None):
        file = tmp_path / (name or f"input{len(list(tmp_path.iterdir()))}")
        file.write_bytes(content if isinstance(content, bytes) else content.encode())
        return file

    return write
