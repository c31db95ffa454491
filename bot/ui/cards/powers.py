"""The cards of `/powers` that are not entries: odds, status, gifts and questions."""

from discord import ButtonStyle

from bot.services.powers.checks import Candidates, Odds, UnknownCharacter
from bot.services.powers.gifts import GiftChoice
from bot.services.powers.reveals import ChangedSince
from bot.services.powers.status import Board, Standing
from bot.services.powers.told import Known, KnownBoard
from bot.ui.card import Button, Card, Tone, render
from bot.ui.cards.path import bar, gift_lines, gifts_by_stage, glimpse_lines, short_track, track, working_lines
from bot.ui.cards.words import page_title, plural, quote, turners
from bot.ui.escaping import bold, escape
from rules.corruption import LAST_STAGE

NOTHING_TOLD = "Nothing has been revealed."
NOBODY = "Nobody is here yet. `/character create` adds a character."


@render.register
def _odds(odds: Odds) -> Card:
    blocks = [*([f"For {bold(odds.name)}."] if odds.name else []), *quote(odds.deed.note)]
    blocks += [*working_lines(odds.deed.working), "\nNothing has been rolled."]
    roll = [Button("Roll", "roll", (odds.offer_id,), ButtonStyle.danger)] if odds.offer_id else []
    return Card("The odds", blocks, buttons=roll)


@render.register
def _candidates(candidates: Candidates) -> Card:
    buttons = [Button(label, "odds", (offer_id,)) for offer_id, label in candidates.labels.items()]
    return Card("Which act?", ["Those words are not exactly one act. Choose one, to see its odds."], buttons=buttons)


@render.register
def _stranger(stranger: UnknownCharacter) -> Card:
    blocks = [f"There is no character called {bold(stranger.name)}, so nothing was rolled."]
    if stranger.near:
        blocks.append(f"If you meant {' or '.join(map(bold, stranger.near))}, type `/powers check` again.")
    blocks.append("\n**Create and roll** adds an NPC, unseen by players. `/character edit player` hands it over later.")
    return Card("Who?", blocks, buttons=[Button("Create and roll", "create", (stranger.offer_id,), ButtonStyle.danger)])


@render.register
def _standing(standing: Standing) -> Card:
    path = standing.path
    blocks = [bold(standing.name), track(path.stage), _told(standing)]
    for number, sin in enumerate(path.sins, 1):
        ready = ["Ready for `/powers redeem`."] if sin.atoned and path.stage < LAST_STAGE else []
        heading = f"\n**Sin {number}**, {sin.chance}%: {escape(sin.deed)}"
        blocks.append("\n".join([heading, *quote(sin.note), bar(sin), *ready]))
    blocks += gifts_by_stage(path.gifts)
    again = Button("", "status", (standing.character_id,))
    return Card("The Path of Corruption", blocks, Tone.DARK if path.stage else Tone.PLAIN, again=again)


def _told(standing: Standing) -> str:
    if standing.npc:
        return "An NPC, unseen by players."
    return f"Last revealed: stage {standing.told.stage}." if standing.told else NOTHING_TOLD


@render.register
def _board(board: Board) -> Card:
    blocks = []
    for it in board.page.items:
        marks = ["NPC"] if it.npc else []
        if not it.npc and it.path.stage != (it.told.stage if it.told else 0):
            marks.append("not revealed")
        if it.path.stage < LAST_STAGE and (ready := sum(sin.atoned for sin in it.path.sins)):
            marks.append(f"{plural(ready, 'sin')} to redeem")
        blocks.append(f"{' · '.join([bold(it.name), *marks])}\n{short_track(it.path.stage)}")
    return Card(page_title("The party", board.page), blocks or [NOBODY], buttons=turners(board.page, "board"))


@render.register
def _known(known: Known) -> Card:
    lines = [*glimpse_lines(known.glimpse), "\nThis is how it stood when last revealed."] if known.glimpse else []
    again = Button("", "status", (known.character_id,))
    return Card(
        "What you know",
        [bold(known.name), *(lines or [NOTHING_TOLD])],
        buttons=[Button("The party", "board", (0,))],
        again=again,
    )


@render.register
def _known_board(board: KnownBoard) -> Card:
    blocks = [
        f"{bold(it.name)}\n{short_track(it.glimpse.stage) if it.glimpse else NOTHING_TOLD}" for it in board.page.items
    ]
    return Card(page_title("What you know", board.page), blocks or [NOBODY], buttons=turners(board.page, "board"))


@render.register
def _gift_choice(choice: GiftChoice) -> Card:
    blocks = [f"{bold(choice.name)} {'now has' if choice.changed else 'has'} this gift."]
    blocks.append(gift_lines(f"Gift of stage {choice.stage}", choice.gift))
    draw = Button("Draw again", "draw", (choice.ticket, choice.character_id, choice.stage))
    write = Button("Write my own", "write", (choice.character_id, choice.stage))
    return Card("A dark gift", blocks, buttons=[draw, write])


@render.register
def _changed_since(change: ChangedSince) -> Card:
    blocks = [
        f"{bold(change.name)} has changed since that card. Reveal how things stand now?",
        track(change.glimpse.stage),
    ]
    return Card("Reveal?", blocks, buttons=[Button("Reveal", "reveal", (change.entry_id,), ButtonStyle.danger)])
