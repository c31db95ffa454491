"""Kinds and topics for entries, rescues and invitations by member, learned phrases, and offers as drafts."""

import json
import re
from typing import Any

import sqlalchemy as sa
from alembic import op

from migrations.topics import Topics

revision = "0002"
down_revision = "0001"

MOMENT = sa.DateTime(timezone=True)


def upgrade() -> None:
    op.create_table(
        "quiet_users",
        sa.Column("user_id", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.PrimaryKeyConstraint("user_id", name="pk_quiet_users"),
    )
    op.add_column("campaigns", sa.Column("former_id", sa.Text()))
    op.add_column("campaigns", sa.Column("phrases", sa.Text(), nullable=False, server_default="{}"))
    op.add_column("campaigns", sa.Column("had_gm", sa.Boolean(), nullable=False, server_default=sa.false()))
    op.add_column("members", sa.Column("gm_since", MOMENT))
    op.add_column("members", sa.Column("invited_by", sa.BigInteger()))
    op.add_column("members", sa.Column("rescue_at", MOMENT))
    op.add_column("members", sa.Column("rescue_seen_at", MOMENT))
    op.add_column("entries", sa.Column("kind", sa.Text(), nullable=False, server_default=""))
    op.add_column("entries", sa.Column("topic", sa.Text()))

    _entries()
    _members()
    _offers()
    # Play in a server without the bot user went unnoticed, so every wait before a deletion starts again.
    _run("UPDATE campaigns SET removed_at = NULL")
    if op.get_bind().dialect.name == "postgresql":
        _run("SET CONSTRAINTS ALL IMMEDIATE")  # It alters no table whose deferred checks are still to run.

    op.drop_index("ix_campaigns_rescue_by", "campaigns")
    with op.batch_alter_table("campaigns") as batch:
        batch.drop_column("rescue_by")
        batch.drop_column("rescue_at")
    for columns in ("actor_id", "subject_id", "character_id_track_seq"):
        op.drop_index(f"ix_entries_{columns}", "entries")
    for first, second in (("character_id", "track"), ("character_id", "kind"), ("campaign_id", "kind")):
        op.create_index(f"ix_entries_{first}_{second}_undone_seq", "entries", [first, second, "undone", "seq"])
    for table, *names in (
        ("entries", "topic", "character_id", "seq"),
        ("campaigns", "former_id"),
        ("members", "rescue_at"),
    ):
        op.create_index(f"ix_{table}_{'_'.join(names)}", table, names, sqlite_where=sa.text(f"{names[0]} IS NOT NULL"))


def _run(statement: str, values: Any = None) -> sa.CursorResult[Any]:
    return op.get_bind().execute(sa.text(statement), values)


def _entries() -> None:
    topics = Topics({row.character_id: row.path for row in _run("SELECT character_id, path FROM souls")})
    older = (
        'SELECT seq, character_id, event, track, "before" FROM entries WHERE seq < :seq ORDER BY seq DESC LIMIT 1000'
    )
    seq = 2**63 - 1
    while rows := _run(older, {"seq": seq}).all():
        values = []
        for row in rows:
            event, seq = json.loads(row.event), row.seq
            topic = topics.of(row.character_id, event, row.track, row.before)
            values.append({"seq": seq, "kind": event["type"], "topic": topic})
        _run("UPDATE entries SET kind = :kind, topic = :topic WHERE seq = :seq", values)


def _members() -> None:
    member = "campaign_id = (SELECT campaign_id FROM entries WHERE seq = :seq) AND user_id = :user"
    # Notices that came in a file, whose batches end in their number, are about another campaign's GMs.
    notices = "SELECT seq, campaign_id, actor_id, subject_id, event FROM entries WHERE kind = 'notice'"
    for row in _run(f"{notices} AND batch NOT LIKE :imported ORDER BY seq", {"imported": "%:______"}).all():
        kind = json.loads(row.event)["kind"]
        if kind in ("founded", "accepted", "rescued"):
            since = "gm_since = (SELECT at FROM entries WHERE seq = :seq)"
            _run(f"UPDATE members SET {since} WHERE {member} AND role = 'gm'", {"seq": row.seq, "user": row.actor_id})  # noqa: S608
            _run("UPDATE campaigns SET had_gm = true WHERE id = :id", {"id": row.campaign_id})
        elif kind == "invited":
            values = {"seq": row.seq, "user": row.subject_id, "by": row.actor_id}
            _run(f"UPDATE members SET invited_by = :by WHERE {member} AND role = 'invited'", values)  # noqa: S608
    _run("UPDATE campaigns SET had_gm = true WHERE id IN (SELECT campaign_id FROM members WHERE role = 'gm')")
    _run(
        "UPDATE members SET role = 'player', invited_by = NULL WHERE role = 'invited' "
        "AND campaign_id IN (SELECT id FROM campaigns WHERE had_gm) AND NOT EXISTS (SELECT 1 FROM members AS gm "
        "WHERE gm.campaign_id = members.campaign_id AND gm.user_id = members.invited_by AND gm.role = 'gm')"
    )
    _run(
        "UPDATE members SET rescue_at = "
        "(SELECT rescue_at FROM campaigns WHERE id = campaign_id AND rescue_by = user_id AND removed_at IS NULL)"
    )
    _run("UPDATE members SET rescue_seen_at = rescue_at")


def _offers() -> None:
    for row in _run("SELECT id, campaign_id, terms FROM offers").all():
        terms = json.loads(row.terms)
        if terms["type"] == "checkoffer":
            terms = _draft(terms)
        elif terms["type"] == "askoffer":
            terms = _call(row.id, row.campaign_id, terms)
        _run("UPDATE offers SET terms = :terms WHERE id = :id", {"id": row.id, "terms": json.dumps(terms)})


def _draft(terms: dict[str, Any]) -> dict[str, Any]:
    deed, working = terms["deed"], terms["deed"]["working"]
    return {
        "type": "draft",
        "who": [terms["character"]],
        "evils": [{"act": act} for act in working["acts"]] or [{}],
        "chance": working["named"],
        "entered": terms.get("entered"),
        "at_once": not re.fullmatch("[0-9a-f]{16}", terms["character"]),
        **{key: working[key] for key in ("combine", "motive", "sacred_innocent")},
        **{key: deed.get(key) for key in ("note", "message")},
    }


def _call(entry_id: str, campaign_id: str, terms: dict[str, Any]) -> dict[str, Any]:
    """A call is for those who were in the party when it was made, and anyone who has been rolled for since."""
    party = _run(
        "SELECT id FROM characters WHERE campaign_id = :campaign AND NOT npc AND NOT retired AND NOT EXISTS "
        "(SELECT 1 FROM entries WHERE character_id = characters.id AND kind = 'created' "
        "AND seq > (SELECT seq FROM entries WHERE id = :entry))",
        {"campaign": campaign_id, "entry": entry_id},
    )
    called = [terms["character_id"]] if terms["character_id"] else list(party.scalars())
    results = {}
    for who, result in terms["results"].items():
        row = _run("SELECT topic, event FROM entries WHERE id = :id", {"id": result}).one()
        results[who] = {"topic": row.topic, "roll": json.loads(row.event)["sensing"]["check"]["roll"]["value"]}
    return {
        "type": "call",
        "called": list(dict.fromkeys([*called, *terms["results"]])),
        "results": results,
        **{key: terms[key] for key in ("magic", "options", "seen")},
    }
