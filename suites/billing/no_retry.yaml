# The same agent without its retries. It passes on mocked tools, and fails on the recorded traces (--tier main).
extends: suite.yaml
system:
  module: agent.ts#agentWithoutRetries
