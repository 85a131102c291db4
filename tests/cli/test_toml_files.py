import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mechbridge.cli.saving import save_config
from mechbridge.cli.toml_files import read_toml
from mechbridge.cli.troubles import Trouble


@pytest.fixture
def read(tmp_path):
    def read(text, encoding="utf-8"):
        (tmp_path / "file.toml").write_bytes(text.encode(encoding))
        return read_toml(tmp_path / "file.toml")

    return read


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"])
def test_each_of_notepads_encodings_reads_the_same(read, encoding):
    assert read('a = "Zoë"\r\n[b]\r\nc = 1', encoding) == {"a": "Zoë", "b": {"c": 1}}


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        (r'"C:\Users\ada\cards"', r"C:\Users\ada\cards"),
        (r'"C:\new\templates"  # mine', r"C:\new\templates"),
        (r'"C:\\new\\templates"', r"C:\new\templates"),
        (r"'C:\new'", r"C:\new"),
        ('"D:\\"', "D:\\"),
        (r'".\templates"', r".\templates"),
        (r'"\\nas\games"', r"\\nas\games"),
        (r'"\\\\nas\\games"', r"\\nas\games"),
        ("“Ada’s mech”", "Ada’s mech"),
        ('“half"', "half"),
        ('"half”', "half"),
        ("\u2018Ada’s’", "Ada’s"),
        ('"the “Big” one, = True"', "the “Big” one, = True"),
        (r'"a \"b\" \u00e9"', 'a "b" é'),
        ("{ b = “x”, c = “y” }", {"b": "x", "c": "y"}),
        ("\u00a0TRUE", True),
        ("−2", -2),
        ("1 # don't “mind\" this", 1),
    ],
)
def test_a_slip_with_one_meaning_is_mended(read, written, meant):
    assert read(f"a = {written}\n") == {"a": meant}


@pytest.mark.parametrize(
    ("line", "cure"),
    [
        ("password = hunter2", '"double quotes"'),
        (r'password = "hunter2\tx"', "'single quotes'"),
        (r'password = "hunter2\Ux"', "'single quotes'"),
        ('password = "hunter2', "closing quote"),
        ("password: hunter2", "name = value"),
        ('a = "hunter2"', "twice"),
        ("[ships.Blue hunter2]", "name that has spaces"),
    ],
)
def test_any_other_is_named_by_line_and_never_quoted(read, line, cure):
    with pytest.raises(Trouble) as raised:
        read(f"a = 1\r\n{line}\r\nz = 1\r\n")
    assert "line 2: " in str(raised.value)
    assert cure in str(raised.value)
    assert "hunter2" not in str(raised.value)


def test_the_fence_of_a_pasted_example_is_passed_over(read):
    assert read("```toml\na = 1\n```\n") == {"a": 1}


def test_the_txt_that_notepad_adds_is_pointed_out(tmp_path):
    (tmp_path / "a.toml.txt").touch()
    with pytest.raises(Trouble, match=r"Notepad saved it as a\.toml\.txt"):
        read_toml(tmp_path / "a.toml")


@settings(derandomize=True, max_examples=400, deadline=None)
@given(st.text("aC:\\\"'“”’#=,] \t\u00a0é.~u0"))
def test_any_password_is_read_as_it_was_saved(tmp_path_factory, password):
    path = tmp_path_factory.getbasetemp() / "saved.toml"
    save_config(path, {"password": password, "user": "x"})
    assert read_toml(path) == {"password": password, "user": "x"}


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.one_of(st.binary(), st.text("a1=\\\"'“”[]{}.,#\n ").map(str.encode)))
def test_any_file_is_read_or_refused(tmp_path_factory, data):
    path = tmp_path_factory.getbasetemp() / "any.toml"
    path.write_bytes(data)
    try:
        assert isinstance(read_toml(path), dict)
    except Trouble as trouble:
        assert str(path) in str(trouble)
