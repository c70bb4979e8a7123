"""Works out which rows `calltide add` must recompute, by comparing the draft with the previous file."""

from functools import cache

from calltide.engine.partitions import keyed_inputs
from calltide.engine.session import Connection, value
from calltide.engine.steps import Step, step

EVERY_KEY = None


class Changes:
    """A set of keys is the name of a temporary table with one column, `key`, or EVERY_KEY.

    Ask about a step only once its inputs are up to date.
    """

    def __init__(self, con: Connection) -> None:
        self.con = con
        self.stale_keys = cache(self.find_stale_keys)
        self.changed_keys = cache(self.find_changed_keys)
        self.has_changed = cache(self.find_change)

    def is_stale(self, name: str) -> bool:
        """Whether any of the step's rows may differ from the previous file's."""
        if step(name).key:
            return self.holds_any(self.stale_keys(name))
        return any(map(self.has_changed, step(name).needs))

    def find_stale_keys(self, name: str) -> str | None:
        """The keys whose rows must be recomputed."""
        of = step(name)
        if "loaded" in of.traits:
            new_days = f"select distinct day from {of.path} anti join previous.sources using (source_id) where day is not null"
            return EVERY_KEY if self.has_changed("settings") else self.store(f"stale {name}", new_days)
        keyed = [each.name for each in keyed_inputs(self.con, of)] if of.key else []
        if not keyed or any(map(self.affects_old_rows, of.whole_inputs | (of.sliced_inputs - {*keyed}))):
            return EVERY_KEY
        sets = [self.changed_keys(each, of.key) for each in keyed]
        return (
            EVERY_KEY
            if EVERY_KEY in sets
            else self.store(f"stale {name}", " union ".join(f"from {each}" for each in sets))
        )

    def find_changed_keys(self, name: str, key: str) -> str | None:
        """The keys whose rows in an up-to-date step differ from the previous file's."""
        of = step(name)
        suspects = self.stale_keys(name) if of.key == key else EVERY_KEY
        if of.kind != "table" or "loaded" in of.traits:
            return (
                suspects
                if self.has_changed(name)
                else self.store(f"unchanged {name} {key}", f"select {key} from {of.path} limit 0")
            )
        return self.store(f"changed {name} {key}", self.differences(of, key, suspects))

    def find_change(self, name: str) -> bool:
        of = step(name)
        if of.kind != "table" or (of.key and "loaded" in of.traits):
            return self.is_stale(name)
        if of.key:
            return self.holds_any(self.changed_keys(name, of.key))
        return value(self.con, f"select exists ({self.differences(of, 'true', EVERY_KEY)})")

    def affects_old_rows(self, name: str) -> bool:
        """New rows in a lookup table concern only new calls."""
        of = step(name)
        if "lookup" in of.traits:
            return value(self.con, f"select exists (from previous.{of.path} except from results.{of.path})")
        return self.has_changed(name)

    def differences(self, of: Step, key: str, suspects: str | None) -> str:
        old, new = (
            f"select {key} as key, sum(hash(each)) from {database}.{of.path} as each"
            f" where {among(key, suspects)} group by 1"
            for database in ("previous", "results")
        )
        return f"select distinct key from ({old} union all {new}) as digests(key, digest) group by key, digest having count(*) = 1"

    def store(self, name: str, query: str) -> str:
        self.con.execute(f'create temp table "{name}" as from ({query}) as keys(key)')
        return f'"{name}"'

    def holds_any(self, keys: str | None) -> bool:
        return keys is EVERY_KEY or value(self.con, f"select exists (from {keys})")


def among(key: str | None, keys: str | None) -> str:
    return "true" if keys is EVERY_KEY else f"{key} in (from {keys})"
