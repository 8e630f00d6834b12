"""The classes as the page shows them: a key and a definition for each."""

from filmgrammar.params.labels import LabelsParams

LEAVE_OUT = {"l": "titles", "k": "black", "m": "mixed movement", "x": "other"}
_OTHER_KEYS = "cjzg"  # see static/keys.js
_LETTERS = {
    "static": "s",
    "push": "i",
    "pull": "o",
    "shake": "h",
    "pan": "p",
    "tilt": "t",
    "follow": "f",
    "boom": "b",
}
_MOVEMENTS = {
    "static": "stays put",
    "push": "moves or zooms in",
    "pull": "moves or zooms out",
    "shake": "trembles, handheld",
    "pan": "moves or turns sideways",
    "tilt": "turns up or down",
    "follow": "travels with its subject",
    "boom": "rises or sinks",
    "motion": "moves or turns",
}
_SCALES = {
    "ECU": "part of a face or object",
    "CU": "a face, hands, one detail",
    "MCU": "chest or waist up",
    "MS": "waist or knees up",
    "LS": "whole figures and surroundings",
    "ELS": "a landscape or a city",
}
_MOVIESHOTS_SCALES = {
    "ECS": _SCALES["ECU"],
    "CS": _SCALES["CU"],
    "MS": _SCALES["MS"],
    "FS": "whole figures",
    "LS": "seen from far away",
}


def legend(params: LabelsParams) -> dict[str, list[dict[str, str]]]:
    scales = _MOVIESHOTS_SCALES if "FS" in params.scale else _SCALES
    letters = {name: _LETTERS[name] for name in params.movement if name in _LETTERS}
    taken = {*letters.values(), *LEAVE_OUT, *_OTHER_KEYS}
    for name in params.movement:
        if name not in letters:
            free = (c for c in name.lower() + "abdefhinopqrstuvwy" if "a" <= c <= "z")
            letters[name] = next((letter for letter in free if letter not in taken), "")
            taken.add(letters[name])
    return {
        "scale": [
            {"name": name, "key": "1234567890"[at : at + 1], "means": scales.get(name, "")}
            for at, name in enumerate(params.scale)
        ],
        "movement": [
            {"name": name, "key": letters[name], "means": _MOVEMENTS.get(name, "")}
            for name in params.movement
        ],
        "left_out": [{"name": name, "key": key, "means": ""} for key, name in LEAVE_OUT.items()],
    }
