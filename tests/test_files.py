import pytest

from evofuzzy.files import replacing, write_text


def test_an_interrupted_write_leaves_the_earlier_file_whole(tmp_path):
    path = tmp_path / "model.json"
    write_text(path, "earlier")

    def interrupted():
        with replacing(path) as draft:
            draft.write_text("half of the la")
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        interrupted()
    assert path.read_text() == "earlier"
    assert list(tmp_path.iterdir()) == [path]
