"""What each of the 40 grammatical rates counts, for Penn (English) and STTS (German) tags."""

# ruff: noqa: E501

from typing import NamedTuple


class Rule(NamedTuple):
    """The tokens that meet all three conditions. Each is a space-separated list; empty is any."""

    tags: str = ""
    words: str = ""
    near: str = ""
    """One of these words is close by, in the same sentence."""


_BE = "be am is are was were been being 'm 're get gets got"
_HAVE = "have has had having 've 'd"
_WERDEN = "werden wird werde wirst werdet wurde wurden worden"
_HABEN_SEIN = "habe hast hat haben habt hatte hatten bin bist ist sind seid war waren"

# fmt: off
RULES: dict[str, tuple[Rule, Rule]] = {
    "common nouns": (Rule("NN NNS"), Rule("NN")),
    "proper nouns": (Rule("NNP NNPS"), Rule("NE")),
    "adjectives": (Rule("JJ JJR JJS"), Rule("ADJA ADJD")),
    "adverbs": (Rule("RB RBR RBS"), Rule("ADV")),
    "prepositions": (Rule("IN"), Rule("APPR APPRART APPO")),
    "numerals": (Rule("CD"), Rule("CARD")),
    "interjections and answers": (Rule("UH"), Rule("ITJ PTKANT")),
    "foreign words and symbols": (Rule("FW SYM ADD NFP"), Rule("FM XY")),
    "coordination": (Rule("CC"), Rule("KON")),
    "verb particles": (Rule("RP"), Rule("PTKVZ")),
    "definite articles": (Rule("DT", "the"), Rule("ART", "der die das den dem des")),
    "indefinite articles": (Rule("DT", "a an"), Rule("ART", "ein eine einen einem einer eines")),
    "demonstratives": (Rule("DT", "this that these those"), Rule("PDS PDAT")),
    "possessive determiners": (Rule("PRP$"), Rule("PPOSAT")),
    "genitives": (Rule("POS"), Rule("ART", "des eines")),
    "first person singular": (Rule("PRP", "i me myself"), Rule("PPER PRF", "ich mich mir")),
    "first person plural": (Rule("PRP", "we us ourselves"), Rule("PPER PRF", "wir uns")),
    "second person": (Rule("PRP", "you yourself yourselves"), Rule("PPER PRF", "du dich dir euch")),
    "third person": (Rule("PRP", "he she they him her them"), Rule("PPER", "er sie ihn ihm ihr ihnen")),
    "it": (Rule("PRP", "it"), Rule("PPER", "es")),
    "indefinite pronouns": (
        Rule(words="anybody anyone anything everybody everyone everything nobody nothing somebody someone something"),
        Rule("PIS")),
    "relative and question pronouns": (Rule("WDT WP WP$"), Rule("PRELS PRELAT PWS PWAT")),
    "question adverbs": (Rule("WRB"), Rule("PWAV")),
    "finite verbs": (Rule("VBD VBP VBZ MD"), Rule("VVFIN VAFIN VMFIN")),
    "past tense": (
        Rule("VBD"),
        Rule("VAFIN VMFIN", "war waren hatte hatten wurde wurden konnte konnten musste mußte mussten wollte wollten")),
    "base forms": (Rule("VB"), Rule("VVINF VAINF VMINF VVIMP VAIMP")),
    "marked infinitives": (Rule("TO"), Rule("PTKZU VVIZU")),
    "passives": (Rule("VBN", near=_BE), Rule("VVPP", near=_WERDEN)),
    "perfects": (Rule("VBN", near=_HAVE), Rule("VVPP VAPP VMPP", near=_HABEN_SEIN)),
    "modals of possibility": (
        Rule("MD", "can ca could may might"),
        Rule("VMFIN", "kann kannst können konnte konnten könnte könnten darf dürfen dürfte mag")),
    "modals of necessity": (
        Rule("MD", "must should ought"),
        Rule("VMFIN", "muss muß musst müssen musste mußte müsste soll sollen sollte sollten")),
    "would and the subjunctive": (
        Rule("MD", "would 'd"),
        Rule("VAFIN", "würde würden wäre wären hätte hätten sei seien")),
    "verbs of thinking": (
        Rule("VB VBD VBP VBZ", "think thinks thought know knows knew believe believes feel feels felt guess mean"),
        Rule("VVFIN", "denke denkt dachte weiß wissen wusste glaube glaubt glauben finde meine meint")),
    "verbs of saying": (
        Rule("VBD VBP VBZ", "say says said tell tells told claims claimed explains explained reported announced"),
        Rule("VVFIN", "sagt sagte sagen sagten erklärt erklärte berichtet berichtete betont betonte teilte")),
    "negation": (Rule(words="not n't no never"), Rule(words="nicht kein keine keinen keiner keinem nie niemals")),
    "causal and concessive clauses": (
        Rule("IN", "because although though whereas"), Rule("KOUS", "weil da obwohl obgleich")),
    "conditional clauses": (Rule("IN", "if unless"), Rule("KOUS", "wenn falls sofern")),
    "that-clauses": (Rule("IN", "that"), Rule("KOUS", "dass daß")),
    "contractions": (
        Rule("VB VBP VBZ VBD MD RB PRP", "n't 's 're 've 'll 'd 'm"),
        Rule(words="'s 'ne 'n nen ne hab gibt's gibts geht's gehts")),
    "intensifiers": (
        Rule("RB", "very really so just totally absolutely extremely pretty"),
        Rule("ADV ADJD", "sehr wirklich ganz total absolut echt äußerst ziemlich")),
}
# fmt: on
