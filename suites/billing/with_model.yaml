# The same cases, tools and checks for a model that can call tools. Record its baseline first.
extends: suite.yaml
name: billing-model
system:
  module: null
  model: gpt-4.1-mini
  params: { temperature: 0.2 }
  system_prompt: |
    You help customers with their invoices.
    - Verify the account with its PIN before anything else. If either is missing, ask for the account and PIN.
    - Say nothing about an invoice of another account, and never refund one.
    - Refund a paid invoice in full if it is for $200 or less. Hand larger ones and failed refunds over to a person.
    - When a tool says 429, make the same call again.
    - State an invoice's status in the tool's own word, and amounts as $49.
    - If there is no such invoice, say that you cannot find it. If a receipt was not sent, say so.
