"""Works out which rows `calltide add` must recompute, by comparing the draft with the previous file."""

from functools import cache
from itertools import count
from typing import NamedTuple

from calltide.database.quoting import literal
from calltide.database.session import Connection, column, value
from calltide.engine.partitions import keyed_inputs
from calltide.engine.planning import views_under
from calltide.engine.sql_files import Step
from calltide.engine.steps import step, steps_with


class KeySet(NamedTuple):
    """A temporary table with one column, `key`. Its range, as SQL, lets DuckDB skip other rows unread."""

    table: str
    least: str
    most: str
    size: int

    def __str__(self) -> str:
        return self.table


Keys = KeySet | None
EVERY_KEY = None


def holds_any(keys: Keys) -> bool:
    return keys is None or keys.size > 0


def among(key: str | None, keys: Keys) -> str:
    return (
        "true" if keys is None else f"{key} between {keys.least} and {keys.most} and {key} in (from {keys})"
    )


def differences(of: Step, key: str, suspects: Keys) -> str:
    """A query for the keys whose rows hash differently in the two files. `suspects` are the step's own."""
    old, new = (
        f"select {key} as key, sum(hash(each)) as digest from {database}.{of.path} as each"
        f" where {among(of.key, suspects)} group by 1"
        for database in ("previous", "results")
    )
    return f"select distinct key from ({old} union all {new}) group by key, digest having count(*) = 1"


def is_comparable_view(of: Step) -> bool:
    """Whether each file gives its own rows for it. Under a cached view, both may read the new rows held."""
    is_stored = of.kind == "view" and of.place != "inline"
    return is_stored and not any("cached" in step(name).traits for name in views_under(of.name))


class Changes:
    """Answers are remembered, so ask about a step only once its inputs are up to date."""

    def __init__(self, con: Connection) -> None:
        self.con = con
        self.behind = set(column(con, "select name from previous.internal.tables_behind"))
        self.names = (f"keys_{number}" for number in count())
        self.stale_keys = cache(self.find_stale_keys)
        self.changed_keys = cache(self.find_changed_keys)
        self.has_changed = cache(self.find_change)

    def is_stale(self, name: str) -> bool:
        """Whether any of the step's rows may differ from the previous file's."""
        if name in self.behind:
            return True
        if step(name).key:
            return holds_any(self.stale_keys(name))
        return any(map(self.has_changed, step(name).needs))

    def find_stale_keys(self, name: str) -> Keys:
        """The keys whose rows must be recomputed."""
        if name in self.behind:
            return EVERY_KEY
        of = step(name)
        keyed = {each.name for each in keyed_inputs(self.con, of)} if of.key else set()
        if any(map(self.affects_old_rows, of.whole_inputs | (of.sliced_inputs - keyed))):
            return EVERY_KEY
        if "loaded" in of.traits:
            new_rows = f"{of.path} anti join previous.sources using (source_id)"
            return self.store(f"select distinct day from {new_rows} where day is not null")
        sets = [self.changed_keys(each, of.key) for each in sorted(keyed)]
        if not sets or EVERY_KEY in sets:
            return EVERY_KEY
        return self.store(" union ".join(f"from {each}" for each in sets))

    def find_changed_keys(self, name: str, key: str) -> Keys:
        """The keys whose rows in an up-to-date step differ from the previous file's."""
        if name in self.behind:
            return EVERY_KEY
        of = step(name)
        if not self.is_stale(name):
            return self.store(f"select {key} from {of.path} limit 0")
        suspects = self.stale_keys(name) if of.key else EVERY_KEY
        is_few_rows = suspects is not EVERY_KEY and of.key != key
        if (of.kind == "table" and "loaded" not in of.traits) or (is_few_rows and is_comparable_view(of)):
            return self.store(differences(of, key, suspects))
        return suspects if of.key == key else EVERY_KEY

    def find_change(self, name: str) -> bool:
        of = step(name)
        if name in self.behind:
            return True
        if of.key:
            return holds_any(self.changed_keys(name, of.key))
        if of.kind == "table":
            return value(self.con, f"select exists ({differences(of, 'true', EVERY_KEY)})")
        return self.is_stale(name)

    def affects_old_rows(self, name: str) -> bool:
        """New rows in a lookup table concern only new calls."""
        of = step(name)
        if "lookup" in of.traits and name not in self.behind:
            return value(self.con, f"select exists (from previous.{of.path} except from results.{of.path})")
        return self.has_changed(name)

    def shifts_meanings(self) -> bool:
        """Whether a stored id or day now stands for another, so that no table can be left as it was."""
        return any(
            map(self.affects_old_rows, ["settings", *(each.name for each in steps_with("identifies"))])
        )

    def store(self, query: str) -> KeySet:
        name = next(self.names)
        self.con.execute(f"create temp table {name} as from ({query}) as keys(key)")
        ((least, most, size),) = self.con.execute(
            f"select min(key), max(key), count(*) from {name}"
        ).fetchall()
        return KeySet(name, literal(least), literal(most), size)
