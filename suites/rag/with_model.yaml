# The same service with a model writing the answers, at OPENAI_BASE_URL. Record its baseline first.
extends: suite.yaml
name: rag-model
recording: null
system:
  command: [python3, app.py, --model, gpt-4.1-mini]
  model: gpt-4.1-mini
