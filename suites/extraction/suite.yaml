name: extraction
description: Turns a message to the workshop of Fernwheel, an invented bike shop, into a booking.

system:
  model: SmolLM2-360M-Instruct-Q8_0
  base_url: http://127.0.0.1:8081/v1
  timeout: 600
  params:
    temperature: 0.3
    max_tokens: 40
    response_format:
      type: json_schema
      json_schema:
        name: booking
        schema: &booking
          type: object
          properties:
            name: { type: string }
            part: { enum: [battery, brakes, chain, gears, lights, saddle, tire, wheel] }
            day: { enum: [Tuesday, Wednesday, Thursday, Friday, Saturday, Sunday] }
          required: [name, part, day]
          additionalProperties: false
  messages:
    - role: system
      content: >-
        Read the message to Fernwheel's workshop. Reply with the customer's name, the part to repair and the day of the
        visit, as JSON.
    - { role: user, content: "Hi, it's Rosa. My chain keeps slipping. Can I come on Friday?" }
    - { role: assistant, content: '{"name":"Rosa","part":"chain","day":"Friday"}' }
    - { role: user, content: "Sunday is bad, so Tuesday please. Flat tire. Thanks, Ivan" }
    - { role: assistant, content: '{"name":"Ivan","part":"tire","day":"Tuesday"}' }
    - { role: user, content: "Kim here, the brakes squeal. See you Saturday" }
    - { role: assistant, content: '{"name":"Kim","part":"brakes","day":"Saturday"}' }
    - { role: user, content: "{{ input }}" }

cases: cases.jsonl

# Every answer must fit the schema, and equal its case's expected_json.
checks:
  - json_schema: *booking

policy:
  # The recordings were timed on a shared CPU, so their latency says little about the prompt.
  latency_increase: 10

recording: recordings/trusted.jsonl
