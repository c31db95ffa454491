"""The one path that every use case takes: lock, authorise, drop a repeat, apply the rule, journal, queue."""

import asyncio
from collections.abc import Callable
from contextlib import nullcontext, suppress
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from functools import partial, wraps
from random import Random, SystemRandom
from typing import Concatenate, Generic, ParamSpec, TypeVar

from sqlalchemy.orm import Session

from bot.db.database import Database
from bot.db.transactions import UnavailableError, UnconfirmedError, lock_server
from bot.services.core.entries import CampaignRef, Letter, Report
from bot.services.core.errors import NoCampaignError
from bot.services.core.seat import Caller, Seat, UnitOfWork
from rules.dice import Dice, RandomDice

__all__ = ["Job", "JobRunner", "Outcome", "UnavailableError", "UnconfirmedError", "command", "query", "visit"]

P = ParamSpec("P")
T = TypeVar("T")
T_co = TypeVar("T_co", covariant=True)

_THROWAWAY_DICE = RandomDice(Random(0))  # noqa: S311


@dataclass(frozen=True)
class Job(Generic[T_co]):
    """A use case with its arguments, ready to run for a caller."""

    work: Callable[[UnitOfWork], T_co]
    writes: bool = False
    public: bool = False
    """The table sees the reply, if the entries turn out to be for the table."""
    heavy: bool = False
    locks_itself: bool = False
    """It reaches beyond the caller's server."""
    once: str | None = None
    """What makes a second job a repeat of this one. By default, the interaction."""


def visit(
    *, writes: bool = False, public: bool = False
) -> Callable[[Callable[Concatenate[UnitOfWork, P], T]], Callable[P, Job[T]]]:
    """A use case that may have no campaign."""

    def decorate(use_case: Callable[Concatenate[UnitOfWork, P], T]) -> Callable[P, Job[T]]:
        @wraps(use_case)
        def job(*args: P.args, **kwargs: P.kwargs) -> Job[T]:
            return Job(lambda visit: use_case(visit, *args, **kwargs), writes, public)

        return job

    return decorate


def query(*, gm: bool) -> Callable[[Callable[Concatenate[Seat, P], T]], Callable[P, Job[T]]]:
    """A use case that reads a campaign."""

    def decorate(use_case: Callable[Concatenate[Seat, P], T]) -> Callable[P, Job[T]]:
        @wraps(use_case)
        def job(*args: P.args, **kwargs: P.kwargs) -> Job[T]:
            return Job(lambda visit: use_case(visit.sit(gm=gm), *args, **kwargs))

        return job

    return decorate


def command(
    *, gm: bool, public: bool = False, once: str | None = None
) -> Callable[[Callable[Concatenate[Seat, P], T]], Callable[P, Job[T | Report]]]:
    """A use case that changes a campaign. With `once`, it applies one time for each value of its first argument."""

    def decorate(use_case: Callable[Concatenate[Seat, P], T]) -> Callable[P, Job[T | Report]]:
        @wraps(use_case)
        def job(*args: P.args, **kwargs: P.kwargs) -> Job[T | Report]:
            def work(visit: UnitOfWork) -> T | Report:
                seat = visit.sit(gm=gm)
                if seat.repeated and (earlier := seat.stored_report(visit.batch)).records:
                    return replace(earlier, repeat=True)
                return use_case(seat, *args, **kwargs)

            return Job(work, writes=True, public=public, once=once and f"{once}:{args[0]}")

        return job

    return decorate


@dataclass(frozen=True)
class Outcome(Generic[T_co]):
    result: T_co
    campaign: CampaignRef | None = None
    letters: tuple[Letter, ...] = ()
    recorded: bool = False
    newcomer: bool = False
    rescue_pending: bool = False


@dataclass(frozen=True)
class JobRunner:
    """Runs jobs, with the things that a test replaces: the dice and the clock."""

    database: Database
    dice: Dice = field(default_factory=lambda: RandomDice(SystemRandom()))
    clock: Callable[[], datetime] = field(default=partial(datetime.now, UTC))
    holder: str = "all"
    """Names this process in the outbox's leases, and stays the same across its restarts."""
    heavy_work: asyncio.Lock = field(default_factory=asyncio.Lock)
    """Whole campaigns go in and out one at a time, which bounds memory and leaves a connection for everyone else."""

    async def run(self, caller: Caller, job: Job[T]) -> Outcome[T]:
        if job.writes:
            return await self.database.write(partial(self._write, caller, job), server=caller.guild_id)
        async with self.heavy_work if job.heavy else nullcontext():
            outcome = await self.database.read(partial(self._read, caller, job))
        if outcome.newcomer:
            # The answer matters more than remembering who asked, which their next command will do.
            with suppress(UnavailableError, UnconfirmedError, NoCampaignError):
                await self.run(caller, Job(UnitOfWork.sit, writes=True))
        return outcome

    async def peek(self, caller: Caller, job: Job[T]) -> T:
        """Run a job with throwaway dice and keep nothing: for autocomplete, and to hear a refusal in time."""
        return (await self.database.read(partial(self._read, caller, job))).result

    def _read(self, caller: Caller, job: Job[T], session: Session) -> Outcome[T]:
        result, seat = self._visit(caller, job, _THROWAWAY_DICE, session)
        if not seat:
            return Outcome(result)
        return Outcome(result, seat.heading, newcomer=seat.is_newcomer, rescue_pending=seat.faces_rescue)

    def _write(self, caller: Caller, job: Job[T], session: Session) -> Outcome[T]:
        if caller.guild_id and not job.locks_itself:
            lock_server(session, caller.guild_id)
        result, seat = self._visit(caller, job, self.dice, session)
        if not seat:
            return Outcome(result, recorded=True)
        letters = seat.save(self.holder)
        return Outcome(result, seat.heading, letters, recorded=bool(seat.records), rescue_pending=seat.faces_rescue)

    def _visit(self, caller: Caller, job: Job[T], dice: Dice, session: Session) -> tuple[T, Seat | None]:
        visit = UnitOfWork(session, caller, dice, self.clock(), job.once or f"i{caller.interaction_id}")
        return job.work(visit), visit.seat
