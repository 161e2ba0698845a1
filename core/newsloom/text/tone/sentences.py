"""What one sentence says: its entries, put together by a few rules of grammar.

1. A move takes its meaning from the thing that moves: "costs rise" is bad, "loss narrows" good.
2. A negation, or a word such as "averts", turns round what it is next to.
3. Two figures that are compared make a move: "profit of 5 million, against 3 million".
4. Clauses are weighed: what follows "but" counts for more than what precedes it.
"""

from bisect import insort
from dataclasses import dataclass
from operator import itemgetter

from newsloom.text.tone.figures import compare
from newsloom.text.tone.lexicon import Cue, Grammar, Role

# What is left of a clause's weight when it is conceded, or a cause.
CONCEDED = 0.25
CAUSE = 0.4
# What is left of a sentence's weight when it asks a question.
ASKED = 0.25
# A move of we know not what is weaker news than one of profits or costs.
UNKNOWN_THING = 0.8
# A word such as "up" or "high" is surely a move beside a figure or a thing that can move.
CLEAR_MOVE = 0.8
# "Not good" is bad, but "not bad" is only faintly good.
NOT_GOOD, NOT_BAD = -0.8, -0.4

# What ends a clause, and the weight of the clause that it belongs to.
_CLAUSE_WEIGHTS = {
    **dict.fromkeys((Role.PAUSE, Role.BUT, Role.FULL_STOP, Role.QUESTION), 1.0),
    Role.ALTHOUGH: CONCEDED,
    Role.BECAUSE: CAUSE,
    Role.VERSUS: CONCEDED,
}
# Looking a member up in its enum takes longer than all else that is done with most cues.
_TONE, _THING, _MOVE, _SLOWING = Role.TONE, Role.THING, Role.MOVE, Role.SLOWING
_PAUSE, _BUT, _ALTHOUGH, _VERSUS = Role.PAUSE, Role.BUT, Role.ALTHOUGH, Role.VERSUS


@dataclass(slots=True)
class Finding:
    """A piece of good or bad news, and the entries that make it. The first is its core."""

    cues: list[Cue]
    tone: float


def read_sentence(
    cues: list[Cue], tokens: list[str], grammar: Grammar
) -> list[tuple[int, list[Finding]]]:
    """The clauses that hold news: where each ends, and its findings. The last cue ends them all."""
    clauses: list[tuple[int, list[Finding]]] = []
    clause: list[Cue] = []
    subject: Cue | None = None
    opening, compares = 1.0, False
    for cue in cues:
        role = cue.entry.role
        if role not in _CLAUSE_WEIGHTS:
            clause.append(cue)
        else:
            weight = _CLAUSE_WEIGHTS[role]
            if clause:
                own, subject = _read_clause(clause, subject, tokens, grammar, role is _PAUSE)
                if own:
                    clauses.append(
                        (cue.start, _scaled(own, weight if grammar.verb_last else opening))
                    )
                clause = []
            if role is _BUT:
                for _, findings in clauses:
                    _scaled(findings, CONCEDED)
            elif role is _VERSUS:
                compares = True
            # With no news before it, "from" or "on" opens no aside: "cash from sales fell".
            opening = weight if clauses or role is _ALTHOUGH else 1.0
    if compares:
        _add_figures(clauses, cues, tokens)
    if cues[-1].entry.role is Role.QUESTION:
        for _, findings in clauses:
            _scaled(findings, ASKED)
    return clauses


def _scaled(findings: list[Finding], weight: float) -> list[Finding]:
    for finding in findings:
        finding.tone *= weight
    return findings


def _read_clause(
    cues: list[Cue], subject: Cue | None, tokens: list[str], grammar: Grammar, goes_on: bool
) -> tuple[list[Finding], Cue | None]:
    """A clause's findings, and the thing that it leaves for the next clause to speak of."""
    tones, things, moves, turners, slowing = [], [], [], [], []
    for cue in cues:
        role = cue.entry.role
        if role is _TONE:
            tones.append(cue)
        elif role is _THING:
            things.append(cue)
        elif role is _MOVE:
            moves.append(cue)
        elif role is _SLOWING:
            slowing.append(cue)
        else:
            turners.append(cue)
    for cue in slowing:
        beside_a_move = any(_gap(cue, move) <= grammar.stops for move in moves)
        (turners if beside_a_move else moves).append(cue)

    findings, moved = [], []
    for move in moves:
        thing, tone = _thing_moved(move, things, subject, grammar), move.entry.tone
        measured = any(token[-1].isdigit() for token in tokens[move.end : move.end + 3])
        if measured or (thing and _gap(move, thing) <= grammar.thing_after):
            tone = move.entry.sign * max(abs(tone), CLEAR_MOVE)
        if thing:
            moved.append(thing)
            findings.append(Finding([move, thing], tone * thing.entry.sign))
        else:
            findings.append(Finding([move], tone * UNKNOWN_THING))
    standing = tones
    if things:
        standing = tones + [cue for cue in things if cue.entry.tone and cue not in moved]
        if len(standing) > 1 and any(cue.entry.tone < 0 for cue in standing):
            # "Weak growth" is not also growth.
            standing = [cue for cue in standing if cue.entry.tone < 0 or cue not in things]
    for cue in standing:
        if not moved or not any(_describes(cue, thing, grammar) for thing in moved):
            findings.append(Finding([cue], cue.entry.tone))

    for cue in turners if findings else ():
        if cue.entry.role is Role.NEGATION:
            _turn(cue, findings, grammar.denies_before, grammar.denies_after)
        elif grammar.verb_last:
            _turn(cue, findings, grammar.stops, 0)
        else:
            _turn(cue, findings, grammar.stops if cue in slowing else 0, grammar.stops)
    if things:
        subject = things[-1] if not things[-1].entry.tone or things[-1] in moved else None
    return findings, subject if goes_on or subject not in moved else None


def _gap(one: Cue, other: Cue) -> int:
    """How many tokens lie between two cues."""
    return max(one.start - other.end, other.start - one.end)


def _thing_moved(move: Cue, things: list[Cue], subject: Cue | None, grammar: Grammar) -> Cue | None:
    """The thing just after a move ("cuts costs"), or else the last one before it."""
    before = subject
    for thing in things:
        if thing.start < move.start:
            before = thing
        elif _gap(move, thing) <= grammar.thing_after:
            return _head(thing, things)
    return before if before and _gap(move, before) <= grammar.thing_before else None


def _describes(cue: Cue, thing: Cue, grammar: Grammar) -> bool:
    """Whether a word only says which thing it is, as "war" does in "war fears ease"."""
    alike = cue.entry.tone * thing.entry.tone > 0
    return alike and 0 <= thing.start - cue.end <= grammar.thing_after


def _head(thing: Cue, things: list[Cue]) -> Cue:
    """The last of a run of things, which is what they name: "production costs" are costs."""
    for other in things:
        if other.start == thing.end:
            thing = other
    return thing


def _turn(turner: Cue, findings: list[Finding], before: int, after: int) -> None:
    """Reverse the nearest finding in reach, on the side that the language prefers."""
    near = [
        (cue.start < turner.start if after >= before else cue.start > turner.start, gap, number)
        for number, finding in enumerate(findings)
        for cue in finding.cues
        if (gap := _gap(turner, cue)) <= (before if cue.start < turner.start else after)
    ]
    if near:
        finding = findings[min(near)[2]]
        denied_bad = finding.tone < 0 and turner.entry.role is Role.NEGATION
        finding.tone *= NOT_BAD if denied_bad else NOT_GOOD
        finding.cues.append(turner)


def _add_figures(
    clauses: list[tuple[int, list[Finding]]], cues: list[Cue], tokens: list[str]
) -> None:
    """Where figures are compared and no word says which way they went, the figures say it."""
    for place, cue in enumerate(cues):
        if cue.entry.role is not _VERSUS or not (compared := compare(cues, place, tokens)):
            continue
        parts, tone = compared
        said = any(parts[0] in own.cues[1:] for _, findings in clauses for own in findings)
        # In "a profit of 5 from a loss of 3" the old loss is no news.
        spent = parts[2:] if said else parts
        for _, findings in clauses:
            findings[:] = [own for own in findings if own.cues[0] not in spent]
        if not said:
            insort(clauses, (cue.end, [Finding(parts, tone)]), key=itemgetter(0))
