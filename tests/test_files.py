import pytest

from judou.files import atomic_write


def test_a_failed_write_leaves_the_old_file_and_no_draft(tmp_path):
    target = tmp_path / "out.txt"
    target.write_text("old")
    with pytest.raises(KeyboardInterrupt), atomic_write(target) as draft:
        draft.write_text("new")
        raise KeyboardInterrupt
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_a_folder_appears_only_when_it_is_whole(tmp_path):
    target = tmp_path / "1"
    with atomic_write(target) as draft:
        draft.mkdir()
        (draft / "manifest.json").write_text("{}")
        assert not target.exists()
    assert (target / "manifest.json").read_text() == "{}"
    assert list(tmp_path.iterdir()) == [target]


def test_an_error_names_the_target_and_not_the_draft(tmp_path):
    target = tmp_path / "missing" / "out.txt"
    with pytest.raises(FileNotFoundError) as caught, atomic_write(target) as draft:
        draft.write_text("new")
    assert caught.value.filename == str(target)
