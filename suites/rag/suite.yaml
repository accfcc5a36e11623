name: rag
description: >-
  A Python service that answers from the documents that its user may read. No model is involved: the best-matching
  sentence stands in for a written answer. with_model.yaml has a model write it.

system:
  command: [python3, app.py]
  persistent: true
  sources: [app.py, docs]

# So that the gate needs no Python until the code changes. Then run it with --live, or --record to keep the answers.
recording: recording.jsonl

cases: cases.yaml

checks:
  - declines_without_context

slices:
  answerable:
    checks:
      - recall: { relevant: { field: relevant }, k: 2 }
      - citations
  unanswerable:
    checks: [refusal]
  permissions:
    critical: true
    checks:
      - retrieved_only: { field: may_read }
