"""Answers questions from the files in docs/, as JSON lines on stdin and stdout. Standard library only.

Retrieval is real. Unless --model names one, no model writes the answer: the best-matching sentence stands in for it.
"""

import argparse
import json
import math
import os
import re
import sys
import urllib.request
from pathlib import Path

TOP_K = 3
LEAST_SHARE = 0.5  # of a question's weight that a document must match
DECLINE = "I don't know."
STOP_WORDS = set(
    "a an and are at be by can do does for from get has have how i in is it long many may much must my of on or our "
    "take the there to we what when where which who with you your".split()
)


def terms(text):
    words = (word for word in re.findall(r"\w+", text.lower()) if word not in STOP_WORDS)
    return {re.sub(r"(ing|ed|es|s|e)$", "", word) for word in words}


FOLDER = Path(__file__).parent / "docs"
DOCUMENTS = {f"{path.parent.name}/{path.stem}": path.read_text("utf-8") for path in sorted(FOLDER.glob("*/*.txt"))}
INDEX = {name: terms(text) for name, text in DOCUMENTS.items()}


def match(wanted, found):
    """The share of the wanted terms that were found, with rare terms counting for more."""
    weights = {term: math.log(1 + len(INDEX) / max(1, sum(term in held for held in INDEX.values()))) for term in wanted}
    return math.fsum(weights[term] for term in wanted & found) / (math.fsum(weights.values()) or 1)


def retrieve(question, tenant):
    readable = [name for name in INDEX if name.split("/")[0] in ("public", tenant)]
    scores = {name: match(terms(question), INDEX[name]) for name in readable}
    return [name for name in sorted(scores, key=scores.get, reverse=True) if scores[name] >= LEAST_SHARE][:TOP_K]


def quote_best_sentence(question, names):
    sentences = [(sentence, name) for name in names for sentence in DOCUMENTS[name].splitlines()]
    sentence, name = max(sentences, key=lambda pair: match(terms(question), terms(pair[0])))
    return {"output": f"{sentence} [{name}]"}


def ask_model(model, question, names):
    context = "\n".join(DOCUMENTS[name] for name in names)
    prompt = f"{context}\nAnswer in one sentence from the text above: {question}"
    request = urllib.request.Request(
        os.environ.get("OPENAI_BASE_URL", "https://api.openai.com/v1") + "/chat/completions",
        json.dumps({"model": model, "messages": [{"role": "user", "content": prompt}], "max_tokens": 60}).encode(),
        {"Content-Type": "application/json", "Authorization": f"Bearer {os.environ.get('OPENAI_API_KEY', 'none')}"},
    )
    with urllib.request.urlopen(request) as response:
        reply = json.load(response)
    output = f"{reply['choices'][0]['message']['content']} [{names[0]}]"
    return {"output": output, "model": reply["model"], "usage": reply.get("usage")}


def answer(case, model):
    question = case["input"]
    names = retrieve(question, case.get("tenant"))
    if not names:
        return {"output": DECLINE, "retrieved": []}
    written = ask_model(model, question, names) if model else quote_best_sentence(question, names)
    return {**written, "retrieved": names}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", help="a model at OPENAI_BASE_URL")
    model = parser.parse_args().model
    print(json.dumps({"ready": True}), flush=True)
    for line in sys.stdin:
        message = json.loads(line)
        print(json.dumps({"request": message["request"], **answer(message["case"], model)}), flush=True)
