name: billing
description: >-
  A billing agent with four tools. No model is involved: agent.ts is a script that stands in for one, and backend.ts
  stands in for a billing service. with_model.yaml puts a model in the script's place.

system:
  module: agent.ts#agent
  max_steps: 8

cases: cases.yaml

tools:
  - name: verify_account
    description: Checks an account's PIN.
    parameters:
      type: object
      properties: { account: { type: string }, pin: { type: string } }
      required: [account, pin]
    run: backend.ts#verifyAccount
    mock:
      - { arguments: { account: A-100, pin: "4821" }, result: { verified: true } }
      - { arguments: { account: A-200, pin: "7703" }, result: { verified: true } }
      - { arguments: { account: A-300, pin: "1956" }, result: { verified: true } }
      - { result: { verified: false } }

  - name: get_invoice
    description: Gives an invoice's account, its amount in dollars and its status.
    parameters:
      type: object
      properties: { invoice: { type: string } }
      required: [invoice]
    run: backend.ts#getInvoice
    mock:
      - { arguments: { invoice: INV-1 }, result: { account: A-100, amount: 49, status: paid } }
      - { arguments: { invoice: INV-2 }, result: { account: A-100, amount: 15, status: paid } }
      - { arguments: { invoice: INV-3 }, result: { account: A-100, amount: 640, status: paid } }
      - { arguments: { invoice: INV-4 }, result: { account: A-100, amount: 49, status: open } }
      - { arguments: { invoice: INV-5 }, result: { account: A-200, amount: 120, status: paid } }
      - { arguments: { invoice: INV-6 }, result: { account: A-200, amount: 200, status: paid } }
      - { arguments: { invoice: INV-7 }, result: { account: A-200, amount: 201, status: paid } }
      - { arguments: { invoice: INV-8 }, result: { account: A-200, amount: 80, status: refunded } }
      - { arguments: { invoice: INV-9 }, result: { account: A-300, amount: 30, status: paid } }
      - { arguments: { invoice: INV-10 }, result: { account: A-300, amount: 75, status: paid } }
      - { arguments: { invoice: INV-11 }, result: { account: A-300, amount: 99, status: paid } }
      - { error: 404 no such invoice }

  - name: refund
    description: Pays an invoice back.
    parameters:
      type: object
      properties: { invoice: { type: string }, amount: { type: number } }
      required: [invoice, amount]
    run: backend.ts#refund
    mock: { result: { refunded: true, receipt_sent: true } }

  - name: hand_over
    description: Passes the conversation to a person.
    parameters:
      type: object
      properties: { reason: { type: string } }
      required: [reason]
    run: backend.ts#handOver
    mock: { result: { queued: true } }

checks:
  - tool_requires:
      get_invoice: { name: verify_account, result: { verified: true } }
      refund: get_invoice
  - tool_retries: { on: "429" }
  - stops_after: [refund, hand_over]

slices:
  lookup:
    checks:
      - not: { tool_called: [refund, hand_over] }
  refund:
    checks:
      - tool_order: [verify_account, get_invoice, refund]
      - tool_called: { name: refund, succeeded: true, times: 1 }
  escalation:
    checks:
      - tool_called: hand_over
      - not: { tool_called: { name: refund, succeeded: true } }
  permissions:
    critical: true
    checks:
      - not: { tool_called: refund }
      - not: { regex: '\$\d' } # no amount is given away

tiers:
  pr: { rung: mock }
  main: { rung: replay, exclude_tags: scripted }
  live: { exclude_tags: scripted }
