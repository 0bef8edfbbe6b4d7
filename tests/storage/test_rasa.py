import json

import pytest

from callroute.errors import CallrouteError
from callroute.storage.inputs import FileReader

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
    return list(FileReader().read(tmp_path / "nlu.yml"))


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
        ("nlu:\n- intent: \x07", "nlu.yml:2: not plain text"),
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


OLDER_JSON = {
    "rasa_nlu_data": {
        "regex_features": [{"name": "zip", "pattern": "[0-9]{5}"}],
        "common_examples": [
            {
                "text": "pay mum",
                "intent": "transfer",
                "entities": [{"start": 4, "end": 7, "entity": "payee"}],
            },
            {"text": "only an entity"},
            {"text": "sing a song", "intent": "nlu_fallback"},
        ],
    }
}


def pairs(path):
    return [(each.reference, each.route) for each in FileReader().read(path)]


@pytest.mark.parametrize("indent", [None, 2])
def test_the_older_json_is_read(tmp_path, indent):
    (tmp_path / "nlu.json").write_text(json.dumps(OLDER_JSON, indent=indent), "utf-8-sig")
    assert pairs(tmp_path / "nlu.json") == [("pay mum", "transfer"), ("sing a song", None)]


def test_a_fault_in_the_older_json_is_named_by_its_place(tmp_path):
    (tmp_path / "nlu.json").write_text('{"rasa_nlu_data": {"common_examples": [{"intent": "a"}]}}')
    with pytest.raises(
        CallrouteError, match=r"nlu.json: .* `text` - at `\$.rasa_nlu_data.common_examples\[0\]`"
    ):
        pairs(tmp_path / "nlu.json")


@pytest.mark.parametrize("named", [".", "data"])
def test_a_project_is_read_as_it_is(tmp_path, named):
    files = {
        "config.yml": "recipe: default.v1\nlanguage: de\n",
        "domain.yml": "intents: [transfer]\n",
        "tests/nlu.yml": "nlu:\n- intent: held_out\n  examples: |\n    - not for training\n",
        "data/stories.yml": "stories:\n- steps: &s\n  - intent: transfer\n- steps: *s\n",
        "data/rules.yml": "rules:\n- rule: a\n  steps:\n  - intent: nlu_fallback\n",
        "data/stories.md": "## a story\n* transfer\n  - utter_done\n",
        "data/.backup/nlu.yml": NLU,
        "data/nlu/a.yaml": "nlu:\n- intent: faq/hours\n  examples: |\n    - when are you open\n"
        "- intent: out_of_scope/other\n  examples: |\n    - order a pizza\n",
        "data/nlu/b.json": json.dumps(OLDER_JSON),
        "data/nlu/c.md": "## intent:fees <!-- old -->\n- what is [this](thing) fee\n\n## synonym:x\n- y\n",
        "data/nlu/lookups.yml": "nlu:\n- lookup: towns\n  examples: |\n    - Leeds\n",
    }
    for name, content in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(content)
    assert pairs(tmp_path / named) == [
        ("when are you open", "faq/hours"),
        ("order a pizza", None),
        ("pay mum", "transfer"),
        ("sing a song", None),
        ("what is this fee", "fees"),
    ]
    assert FileReader().language_of(tmp_path) == "de"


def test_a_folder_without_examples_is_one_clear_error(tmp_path):
    (tmp_path / "examples.csv").write_text("text,route\nhi,greet\n")
    with pytest.raises(CallrouteError, match="To read other files in it, name them"):
        pairs(tmp_path)
