import pytest

from callroute.errors import CallrouteError
from callroute.storage.inputs import read_utterances

NLU = """\
version: "3.1"
nlu:
- intent: transfer
  examples: |
    - send [£20](amount) to [mum]{"entity": "payee", "value": "mother"}
    - pay [savings][{"entity": "account"}, {"entity": "payee"}]: now # really

- synonym: savings
  examples: |
    - nest egg
- intent: yes
  examples:
  - text: |
      that is right
    metadata: {sentiment: neutral}
- intent: out_of_scope
  examples: |
    - what is the weather
"""


def read(tmp_path, content):
    (tmp_path / "nlu.yml").write_text(content)
    return list(read_utterances(tmp_path / "nlu.yml"))


def test_intents_become_examples_without_their_markup(tmp_path):
    assert [(each.id.rpartition(":")[2], each.reference, each.route) for each in read(tmp_path, NLU)] == [
        ("5", "send £20 to mum", "transfer"),
        ("6", "pay savings: now # really", "transfer"),
        ("13", "that is right", "yes"),
        ("18", "what is the weather", None),
    ]


@pytest.mark.parametrize(
    "examples", ["|\n    no dash", ">\n    - one\n    - two", "\n    - one: two", "{a: b}"]
)
def test_what_is_no_example_is_a_bad_line(tmp_path, examples):
    [bad] = read(tmp_path, f"nlu:\n- intent: a\n  examples: {examples}\n")
    assert "start with `- `" in bad.cause


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("stories: []", "no `nlu` list"),
        ("nlu:\n\t- intent: a", r"nlu.yml:2: not valid YAML"),
        ("nlu: " + "[" * 100_000, "nest"),
        ("nlu: " + "[" * 40 + "]" * 40, "nested more than 32 deep"),
        ("a: &a [x, x]\nnlu: [*a, *a]", r"nlu.yml:2: write out the alias"),
        ("nlu: []\nnlu: []", "nlu.yml:2: the key `nlu` is repeated"),
    ],
    ids=lambda value: value[:12],
)
def test_an_unreadable_file_is_one_clear_error(tmp_path, content, cause):
    with pytest.raises(CallrouteError, match=cause):
        read(tmp_path, content)
