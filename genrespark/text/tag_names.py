"""Penn Treebank tags in a reader's words."""

_NAMES = {
    "CC": "conjunction (and, but)",
    "CD": "number",
    "DT": "determiner (the, a)",
    "EX": "existential there",
    "IN": "preposition",
    "JJ": "adjective",
    "JJR": "comparative adjective",
    "JJS": "superlative adjective",
    "MD": "modal verb (can, should)",
    "NN": "noun",
    "NNS": "plural noun",
    "NNP": "name",
    "NNPS": "plural name",
    "POS": "possessive 's",
    "PRP": "personal pronoun",
    "PRP$": "possessive pronoun",
    "RB": "adverb",
    "RBR": "comparative adverb",
    "RBS": "superlative adverb",
    "RP": "verb particle (up, out)",
    "TO": "infinitive to",
    "UH": "interjection",
    "VB": "imperative or infinitive",
    "VBD": "past-tense verb",
    "VBG": "-ing verb",
    "VBN": "past participle",
    "VBP": "present-tense verb",
    "VBZ": "present-tense verb in -s",
    "WDT": "relative which or that",
    "WP": "who or what",
    "WRB": "how, when or where",
    "ADD": "web or e-mail address",
    "FW": "foreign word",
    "LS": "list marker",
    "X": "symbol or foreign word",
    ".": "full stop",
    ",": "comma",
    ":": "colon, dash, quote or bracket",
    "?": "question mark",
    **{word: f'"{word}"' for word in ("yeah", "ok", "uh")},
}


def tag_name(tag: str) -> str:
    """What a tag or histogram symbol means. One of another tagset keeps its own name."""
    return _NAMES.get(tag, f"tag {tag}")
