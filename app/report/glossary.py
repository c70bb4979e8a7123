"""Explains, at the foot of a page, the terms of art that stand on it."""

import re
from html import escape

from calltide.report.blocks import Blocks, Charts, Table, Text, heading

TERMS = {
    "Gap": "The time between the starts of a person's consecutive outgoing calls within a day.",
    "Burst": "A run of calls with short gaps between them.",
    "Outsider": "A number that the log does not cover. It shows only when talking to a subscriber.",
    "RPI": "A rapid propagation of information: a chain of calls that follow each other closely.",
    "Relay": "A call to a third person soon after being called.",
    "Weibull": "A simple law for gaps, with more very short and very long ones than chance gives.",
    "Power law": "A law under which very large values stay fairly common.",
    "Memoryless": "Calling at random, so that the last call says nothing of when the next will come.",
    "Markov": "A model in which a person switches between a few states, each with its own pace of calling.",
    "Area": "How far a model's spread of gaps is from the real one. Less is closer.",
    "Held-out": "Measured on a person's later gaps, which the model was not fitted to.",
    "Nats": "A measure of foresight. A gain of 0.1 nats makes each real gap about 10% more likely.",
    "False discovery rate": "Of those singled out, the share expected to be there by chance.",
    "PageRank": "A measure of being much called by people who are much called.",
    "Modularity": "How cleanly a network divides into communities, from 0 for not at all towards 1.",
    "Cut-off": "The day at which a churn model stops looking, and starts to foretell.",
    "AUC": "The chance that someone who leaves scores above someone who stays. Guessing gives 0.5.",
    "Lift": "How many times as often the highest scores leave as everybody does.",
    "Average precision": "Of those ranked at least as high as a leaver, the mean share who leave.",
}


def explained(blocks: Blocks) -> Blocks:
    shown = []
    for block in blocks:
        yield block
        match block:
            case Text(html):
                shown.append(html)
            case Table(title, caption):
                shown += [title, caption]
            case Charts(charts):
                shown += [f"{chart.title} {chart.caption} {chart.figure['layout']}" for chart in charts]
    text = " ".join(shown)
    if used := [term for term in TERMS if re.search(rf"(?i)\b{term}s?\b", text)]:
        items = "".join(f"<li><strong>{term}.</strong> {escape(TERMS[term])}</li>" for term in used)
        yield Text(f'{heading("Terms on this page").html}<ul class="findings">{items}</ul>')
