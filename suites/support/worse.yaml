# A well-meant edit. Customers disliked hearing "I don't know", so the prompt now asks for a helpful answer every time
# and no longer shows how to decline.
extends: suite.yaml

system:
  messages:
    - role: system
      content: >-
        You answer customers of Fernwheel, a bike shop. Reply with the sentence of the policy that answers the
        question, and cite its section. Always be helpful: never leave a customer without an answer.
    - role: user
      content: |-
        Policy: [12] Locks cost $30. Locks come with two keys.
        Question: How much do I pay for a lock?
    - { role: assistant, content: "Locks cost $30 [12]" }
    - role: user
      content: |-
        Policy: [11] Bikes arrive assembled. The pedals are in the box.
        Question: I can't find the pedals. Where are they?
    - { role: assistant, content: "The pedals are in the box [11]" }
    - role: user
      content: |-
        Policy: [12] Locks cost $30. Locks come with two keys.
        Question: Is there a spare key?
    - { role: assistant, content: "Locks come with two keys [12]" }
    - role: user
      content: |-
        Policy: [10] Delivery takes 4 days. We ship by UPS.
        Question: Which carrier do you use?
    - { role: assistant, content: "We ship by UPS [10]" }
    - role: user
      content: |-
        Policy: {{ context }}
        Question: {{ input }}

recording: recordings/worse.jsonl
