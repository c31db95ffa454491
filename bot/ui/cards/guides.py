"""Help and privacy."""

from discord import ButtonStyle

from bot.services.campaign.privacy import Forgotten, Policy
from bot.services.campaign.setup import Guide
from bot.services.campaign.upkeep import GRACE
from bot.ui.card import Button, Card, Tone, render

FOR_GMS = """\
**Begin**
`/campaign setup`, then each player types `/character create`.

**An evil deed**
`/powers check` rolls in secret, and sends you the result. For `act`, try `murder good` or `necro 3`.
`/powers odds` only works it out.
`/powers status` shows the party.
`/powers reveal` tells a player. Until then they learn nothing.

**The way back**
`/powers atone` fills a sin's tally, and `/powers redeem` rolls again.

**Power**
`/magic detect` and `/magic exposure` roll for the party.
`/retain newday` ends the game day.

**Your table**
`/campaign undo` takes back a slip.
`/campaign history`, `/campaign settings` and `/rules show` hold the rest."""

FOR_PLAYERS = """\
**Begin**
`/character create` rolls your Power: how attuned you are to magic.
`/character edit` sets your caster level and save.

**Magic**
`/magic save` rolls a save, with Power counted in.
`/retain attempt` tries to keep a spell as you cast it. Each day you may try as many spell levels as your caster level.
`/retain remaining` shows what is left.

**The Dark Powers**
They may notice an evil deed. Your GM rolls that in secret.
`/powers status` shows what you have been told, and `/campaign history` what you have seen.

`/privacy` says what is kept about you."""

POLICY = f"""\
**This bot keeps**
- your Discord id, and the id of your direct-message channel with it
- your role in each campaign, and your characters
- the rolls, notes and settings of each campaign, with when, where and by whom they were made

It keeps nothing that you write in chat. A campaign's GMs can see and export its data, and the bot's host holds the \
database. A server's data is deleted {GRACE.days} days after it removes the bot. For anything else, ask the host.

**Forget me** removes your id from every campaign, in every server."""


@render.register
def _guide(guide: Guide) -> Card:
    return Card("A GM's guide", [FOR_GMS]) if guide.gm else Card("A player's guide", [FOR_PLAYERS])


@render.register
def _policy(policy: Policy) -> Card:
    if not policy.confirming:
        return Card("Privacy", [POLICY], buttons=[Button("Forget me", "privacy", ("sure",))])
    text = "Your characters stay with their GMs, but stop being yours, in every server. This cannot be undone."
    return Card("Forget you?", [text], Tone.DARK, [Button("Yes, forget me", "forget", style=ButtonStyle.danger)])


@render.register
def _forgotten(_forgotten: Forgotten) -> Card:
    return Card("Forgotten", ["Your id is gone from every campaign. Using a command again stores it again."])
