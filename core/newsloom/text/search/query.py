"""The query language, from typed text to a tree. What could be read two ways is refused."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from newsloom.errors import NewsloomError
from newsloom.text.search.terms import Phrase
from newsloom.text.tokenize.normalise import normalise

LONGEST_QUERY = 5000
_DEEPEST = 30  # brackets and NOTs inside one another


@dataclass(frozen=True)
class Term:
    """A phrase to find, or with a `column` a value to compare with by `sign`."""

    phrase: Phrase
    column: str | None = None
    sign: str = ":"


@dataclass(frozen=True)
class Not:
    part: "Node"


@dataclass(frozen=True)
class Group:
    """All of its parts, or with `either` any of them."""

    parts: tuple["Node", ...]
    either: bool = False


Node = Term | Not | Group

_QUOTES = str.maketrans(dict.fromkeys("“”„「」『』«»", '"'))
_TOKEN = re.compile(
    r"""
      (?P<bracket>[()])
    | (?P<minus>-)(?=[^\s)])
    | (?P<column>[^\W\d][\w.-]*|"[^"]+") (?P<sign>:?[<>]=?|:|=) (?=[^\s)])
    | (?P<quoted>\*?"[^"]*"\*?)
    | (?P<word>[^\s()"]+)
    | (?P<stray>")
    """,
    re.VERBOSE,
)
_VALUE = re.compile(r'(?P<bracket>\()|(?P<quoted>\*?"[^"]*"\*?)|(?P<word>[^\s()"]+)|(?P<stray>")')
_OPERATORS = {"OR": "OR", "|": "OR", "||": "OR", "AND": "AND", "&&": "AND", "&": "AND"}
_NEARNESS = re.compile(r"NEAR(/?\d+)?|(?i:(near|adj|w/|pre/|near/)\d+|w/[sp])|~\d*")


class _Token(NamedTuple):
    kind: str
    text: str
    sign: str = ""


def _fault(problem: str) -> NewsloomError:
    return NewsloomError(f"The search cannot be read. {problem}")


def _tokens(query: str) -> Iterator[_Token]:
    position, after_column = 0, False
    while found := (_VALUE if after_column else _TOKEN).search(query, position):
        position, text, kind = found.end(), found[0], str(found.lastgroup)
        if kind == "stray":
            raise _fault('A quotation mark is not closed. Write a phrase like "wall street".')
        if kind == "sign":
            yield _Token("column", found["column"].strip('"'), found["sign"].lstrip(":") or ":")
        elif kind == "minus" and query[position].isdigit():
            raise _fault('To leave a number out, write NOT 5. To find it, write "-5".')
        elif kind == "word" and not after_column:
            yield _Token(_kind_of(text), text)
        else:
            yield _Token({"bracket": text, "minus": "NOT"}.get(kind, kind), text)
        after_column = kind == "sign"


def _kind_of(word: str) -> str:
    if _NEARNESS.fullmatch(word):
        raise _fault(f"There is no {word}. Use AND, or put words that are neighbours in quotes.")
    if word.upper() == "NOT" and word != "NOT":
        raise _fault(f'To leave something out, write NOT in capitals. To find it, write "{word}".')
    return "NOT" if word == "NOT" else _OPERATORS.get(word.upper(), "word")


def _phrase(token: _Token) -> Phrase:
    text = token.text
    if token.kind == "word" and re.search(r"\w[?|]\w|\w[~^]\d*$", text):
        raise _fault(f"{text} holds a sign that means nothing here. Use OR, or end a word in *.")
    inner = text.strip("*").strip('"').strip()
    phrase = Phrase(inner.strip("*"), "*" in (text[0], inner[:1]), "*" in (text[-1], inner[-1:]))
    if phrase.is_empty:
        raise _fault(f"{text} has no letters or digits to look for.")
    if "*" in phrase.text or (phrase.open_start and not phrase.starts_unspaced):
        raise _fault(f"In {text}, a * can only stand at the end, as in merg*.")
    return phrase


class _Parser:
    def __init__(self, query: str) -> None:
        self._left = [_Token("end", ""), *reversed(list(_tokens(query)))]

    @property
    def _next(self) -> str:
        return self._left[-1].kind

    def whole(self) -> Node:
        node = self._group(None, 0)
        if self._next != "end":
            raise _fault("A bracket is closed that was never opened.")
        return node

    def _group(self, column: _Token | None, depth: int) -> Node:
        parts, joints = [self._part(column, depth)], set()
        while self._next not in ("end", ")"):
            joints.add(self._left.pop().kind if self._next in ("AND", "OR") else "AND")
            parts.append(self._part(column, depth))
        if len(joints) > 1:
            # News databases and search engines disagree on which of the two binds tighter.
            raise _fault(
                "OR beside other words can mean two things. Add brackets or quotes, as in "
                '(oil OR gas) NOT opec, or "wall street" OR dow.'
            )
        return parts[0] if len(parts) == 1 else Group(tuple(parts), either="OR" in joints)

    def _part(self, column: _Token | None, depth: int) -> Node:
        if depth > _DEEPEST:
            raise _fault("It has too many brackets inside one another.")
        token = self._left.pop()
        match token.kind:
            case "NOT":
                return Not(self._part(column, depth + 1))
            case "column":
                return self._part(token, depth + 1)
            case "(":
                inner = self._group(column, depth + 1)
                if self._left.pop().kind != ")":
                    raise _fault("A bracket is not closed.")
                return inner
            case "word" | "quoted" if column is None:
                return Term(_phrase(token))
            case "word" | "quoted" if column is not None:
                value = _phrase(token) if column.sign == ":" else Phrase(token.text.strip('"'))
                return Term(value, column.text, column.sign)
        place = f"before {token.text}" if token.text else "at its end"
        quote = f' To find the word itself, write "{token.text}".' * token.text.isalpha()
        raise _fault(f"A word is missing {place}.{quote}")


def parse(query: str) -> Node:
    if len(query) > LONGEST_QUERY:
        raise _fault(f"It is {len(query):,} characters long. Use {LONGEST_QUERY:,} at most.")
    return _Parser(normalise(query).translate(_QUOTES)).whole()


def comparable(value: str) -> str:
    """A cell as `column=value` compares it: in any case and width, and without quotation marks."""
    if not value.isascii():
        value = normalise(value).translate(_QUOTES)
    return " ".join(value.replace('"', " ").split()).casefold()


def narrowed(query: str, value: str, column: str | None = None) -> str:
    """A query that also asks for a phrase, or for a column's value."""
    quoted = '"{}"'.format
    value = " ".join(normalise(value).translate(_QUOTES).replace('"', " ").split())
    plain = value.isalpha() and value.upper() not in (*_OPERATORS, "NOT", "NEAR")
    term = value if plain else quoted(value)
    if column is not None:
        term = f"{column if column.isidentifier() else quoted(comparable(column))}={term}"
    if not query.strip():
        return term
    node = parse(query)
    return f"({query}) {term}" if isinstance(node, Group) and node.either else f"{query} {term}"


def sought(node: Node) -> Iterator[Phrase]:
    """The phrases that a match may hold in its title or text."""
    if isinstance(node, Group):
        for part in node.parts:
            yield from sought(part)
    elif isinstance(node, Term) and node.column in (None, "title", "text"):
        yield node.phrase
