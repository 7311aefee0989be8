import tomllib

import pytest

from judou_export.toml_files import TomlError, read_toml_file

DOTS = ".".join(["a"] * 5000)


@pytest.fixture
def read(tmp_path):
    def read_content(content):
        file = tmp_path / "domain.toml"
        file.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_toml_file(file)

    return read_content


@pytest.mark.parametrize(
    "line",
    [
        f"{DOTS} = 1",
        f"[{DOTS}]",
        f"[[{DOTS}]]",
        f"x = {{ y = '#', {DOTS} = 1 }}",
        f'x = {{ y = """a"""", {DOTS} = 1 }}',
        f"x = {{ y = '''\\''', {DOTS} = 1 }}",
        " .\t".join(['"\\""', "'終'", '""'] * 2000) + " = 1",
        ".".join(["a"] * 17) + " = 1",
    ],
    ids=lambda line: line[:20],
)
def test_a_key_of_very_many_parts_is_refused_with_its_line(read, line):
    with pytest.raises(TomlError, match=r"domain\.toml: line 2: a key has more than 16 dotted"):
        read(f"# It's a comment.\n{line}\n")


@pytest.mark.parametrize(
    "text",
    [
        f'x = "\\"{DOTS}"',
        f"x = '{DOTS}'",
        f'x = """\n"" \\""" \\\n{DOTS} = 1\n"""',
        f"x = '''\n''\n{DOTS} = 1\n'''",
        f"x = 1  # {DOTS}",
        f"x = [{'1.5, ' * 100}]",
        ".".join(["a"] * 16) + " = 1",
    ],
    ids=lambda text: text[:20],
)
def test_dots_elsewhere_are_read(read, text):
    assert read(text) == tomllib.loads(text)


def test_a_file_from_notepad_is_read(read):
    assert read('\ufeffa = "茶"\r\nb = 1\r\n') == {"a": "茶", "b": 1}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('a = "茶"'.encode("big5"), "not UTF-8"),
        ("a = " + "[" * 5000, "nested too deeply"),
        ("a = 1\nb = “茶”", "line 2"),
        ("a = " + "9" * 5000, "digits"),
    ],
    ids=["Big5", "nesting", "curly quotes", "a long number"],
)
def test_a_fault_is_named(read, content, cause):
    with pytest.raises(TomlError, match=rf"domain\.toml.*{cause}"):
        read(content)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(TomlError, match=r"cannot read .*absent\.toml"):
        read_toml_file(tmp_path / "absent.toml")
