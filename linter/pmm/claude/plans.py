"""The names that Claude Code makes up for plans, such as `buzzing-hummingbird.md`."""

import re

_PLAYFUL_VERB = """(?: buzz | bounc | danc | dazzl | drift | float | forag | frolic | giggl | gleam
    | glid | hopp | hugg | humm | jingl | juggl | jump | leap | meander | munch | napp | nibbl
    | purr | roam | scribbl | skipp | snack | snuggl | soar | sparkl | splash | squish | swimm
    | swing | tickl | tinker | toast | tumbl | twirl | waddl | wander | whistl | wiggl | wobbl
    | wonder | yawn | zoom ) ing"""
_ADJECTIVE = "[a-z]+ (?: y | ful | ous | ive | al | ed | ent | ant | ic )"
_WORD_OF_WORK = """(?: plan | page | flow | system | model | strategy | service | report | process
    | review | design ) s?"""
# Adjective, gerund and noun, sometimes after a few words of the prompt.
_GENERATED_NAME = rf"""(?x)
      (?: ^ | - ) {_PLAYFUL_VERB} - [a-z]+ \.md $
    | ^ {_ADJECTIVE} - [a-z]+ing - (?! {_WORD_OF_WORK} \. ) [a-z]+ \.md $
"""


def has_generated_name(path: str) -> bool:
    return bool(re.search(_GENERATED_NAME, path.rpartition("/")[2].lower()))
