"""The churn features of one cut-off, written plainly, from the calls before it alone."""

from collections import Counter, defaultdict
from datetime import timedelta
from itertools import pairwise
from math import ceil
from statistics import mean, median


def features_at(cutoff, calls, rpis, logged_days, silent_days, outsiders=frozenset(), burst_gap_s=500):
    """`calls` are (caller, callee, instant, duration, day), in order.

    `rpis` are (day, leader, depth, topology, {member: parent}). Returns {subscriber: {feature: value}}.
    """
    logged = [day for day in logged_days if day < cutoff]
    starts = (logged[-min(ceil(silent_days / k), len(logged))] for k in (0.5, 1, 2, 4, 8))
    history, start, half, quarter, eighth = starts
    made, received = defaultdict(list), defaultdict(list)
    for caller, callee, instant, duration, day in calls:
        if day < cutoff:
            if caller not in outsiders:
                made[caller].append((callee, day, instant, duration))
            received[callee].append((caller, day))
    quiet = {who for who, own in made.items() if own[-1][1] < quarter}
    silent = {who for who, own in made.items() if own[-1][1] < half}
    gone = {who for who, own in made.items() if own[-1][1] < start}
    stops = {who: own[-1][1] for who, own in made.items() if own[-1][1] < eighth}

    ago = {day: len(logged) - 1 - place for place, day in enumerate(logged)}
    callers = Counter(day for own in made.values() for day in {call[1] for call in own})
    fullness = {}
    for day in logged:
        before = [
            callers[day - timedelta(back)] for back in range(1, 15) if day - timedelta(back) >= logged[0]
        ]
        fullness[day] = min(callers[day] / (0.8 * median(before)), 1) if before else 1
    period = ceil(silent_days / 2)

    def stopped_at(day):
        return {who for who, last in stops.items() if abs((last - day).days) <= ceil(silent_days / 8)}

    result = {}
    for who, ever in made.items():
        out = [call for call in ever if call[1] >= start]
        if not out:
            continue
        into = [call for call in received[who] if call[1] >= start]
        days = [call[1] for call in out]
        days_silent = sum(day > days[-1] for day in logged)
        days_known = sum(day > ever[0][1] for day in logged) + 1
        days_ever = len({call[1] for call in ever})
        callees, heard_from = (
            [call[0] for call in own if call[1] >= history] for own in (ever, received[who])
        )
        contacts = Counter(callees + heard_from)
        known = Counter({other: n for other, n in contacts.items() if other not in outsiders})
        close = [a[1] == b[1] and (b[2] - a[2]).total_seconds() <= burst_gap_s for a, b in pairwise(out)]
        ages = {ago[call[1]] for call in ever}
        usual = (days_ever - 0.5) / (days_known - days_silent + 1)
        silence = [fullness[day] for day in logged if day > days[-1]]
        chance = (1 - usual * mean(silence or [1])) ** days_silent
        older = {call[0] for call in ever + received[who] if history <= call[1] < half}
        result[who] = {
            "segment": "gone_quiet" if chance < 0.1 else "still_calling",
            "days_silent": days_silent,
            "calls": len(out),
            "calls_lately": sum(day >= quarter for day in days),
            "call_trend": (sum(day >= half for day in days) + 1) / (len(out) + 2),
            "active_days": len(set(days)),
            "active_days_ever": days_ever,
            "active_share": days_ever / days_known,
            "days_missed": days_silent * days_ever / (days_known - days_silent + 2),
            "days_known": min(days_known, 2 * silent_days),
            "talk_minutes": sum(call[3] or 0 for call in out) / 60,
            "burst_share": sum(close) / len(out),
            "calls_received": len(into),
            "received_lately": sum(day >= quarter for _, day in into),
            "days_since_received": min([2 * silent_days, *(ago[day] for _, day in received[who])]),
            "active_period_share": len({age // period for age in ages if age < 8 * period})
            / min(ceil(len(logged) / period), 8),
            "recent_activity": sum(0.5 ** (8 * age / silent_days) for age in ages),
            "lasting_activity": sum(0.5 ** (age / silent_days / 2) for age in ages)
            / (1 - 0.5 ** (len(logged) / silent_days / 2)),
            "out_degree": len(set(callees)),
            "in_degree": len(set(heard_from)),
            "reciprocity": len(set(callees) & set(heard_from)) / len(contacts),
            "silent_contacts": len(silent & set(contacts)),
            "quiet_contact_share": len(quiet & set(contacts)) / max(len(known), 1),
            "gone_contact_share": len(gone & set(contacts)) / max(len(known), 1),
            "silent_call_share": sum(contacts[other] for other in silent) / max(known.total(), 1),
            "live_contacts": len(set(known) - quiet),
            "new_contacts": len(set(contacts) - older),
        } | rpi_features(
            who,
            [r for r in rpis if history <= r[0] < cutoff and who in r[4]],
            half,
            quiet,
            silent,
            stopped_at,
            outsiders,
        )
    return result


def rpi_features(who, joined, half, quiet, silent, stopped_at, outsiders):
    days, leaders, depths, shapes, trees = zip(*joined, strict=True) if joined else [()] * 5
    others = [set(tree) - {who} - outsiders for tree in trees]
    stopped = map(stopped_at, days)
    return {
        "rpis_joined": len(joined),
        "rpi_trend": (sum(day >= half for day in days) + 1) / (len(joined) + 4),
        "rpis_as_source": sum(tree[who] is None for tree in trees),
        "rpis_as_leader": leaders.count(who),
        "rpis_as_relay": sum(tree[who] is not None and who in tree.values() for tree in trees),
        "rpis_as_leaf": sum(who not in tree.values() for tree in trees),
        "star_rpis": sum("star" in shape for shape in shapes),
        "chain_rpis": shapes.count("chain"),
        "rpi_size": mean(map(len, trees)) if joined else 0,
        "rpi_depth": mean(depths) if joined else 0,
        "rpis_with_silent": sum(bool(rest & silent) for rest in others),
        "new_rpis_with_quiet": sum(
            day >= half and bool(rest & quiet) for day, rest in zip(days, others, strict=True)
        ),
        "rpi_quiet_share": max((len(rest & quiet) / (len(rest) + 2) for rest in others), default=0),
        "rpi_silent_share": max((len(rest & silent) / (len(rest) + 2) for rest in others), default=0),
        "rpi_stopped_share": max(
            (len(a & b) / (len(a) + 2) for a, b in zip(others, stopped, strict=True)), default=0
        ),
    }
