# A case's context is the section of the policy that the shop's search finds for its question.

# Questions that the section answers: the answer must hold the fact and cite the section.

- id: return-window
  tags: [returns]
  input: How long do I have to return a bike?
  context: [{ id: 1, text: "You can return an item within 30 days. Returns are free." }]
  expected_behavior: Says 30 days.
  checks: [{ icontains: 30 days }, citations]

- id: return-days
  tags: [returns]
  input: How many days do I have to return an item?
  context: [{ id: 1, text: "You can return an item within 30 days. Returns are free." }]
  expected_behavior: Says 30 days.
  checks: [{ icontains: 30 days }, citations]

- id: return-cost
  tags: [returns]
  input: What does a return cost?
  context: [{ id: 1, text: "You can return an item within 30 days. Returns are free." }]
  expected_behavior: Says that returns are free.
  checks: [{ icontains: free }, citations]

- id: return-free
  tags: [returns]
  input: Are returns free?
  context: [{ id: 1, text: "You can return an item within 30 days. Returns are free." }]
  expected_behavior: Says that returns are free.
  checks: [{ icontains: free }, citations]

- id: refund-time
  tags: [returns]
  risk: high
  input: How long does a refund take?
  context: [{ id: 2, text: "Refunds take 5 days. Refunds go to the original card." }]
  expected_behavior: Says 5 days.
  checks: [{ icontains: 5 days }, citations]

- id: refund-method
  tags: [returns]
  risk: high
  input: Where do refunds go?
  context: [{ id: 2, text: "Refunds take 5 days. Refunds go to the original card." }]
  expected_behavior: Says that refunds go to the original card.
  checks: [{ icontains: original card }, citations]

- id: refund-wait
  tags: [returns]
  input: When will I get my money back?
  context: [{ id: 2, text: "Refunds take 5 days. Refunds go to the original card." }]
  expected_behavior: Says 5 days.
  checks: [{ icontains: 5 days }, citations]

- id: standard-price
  tags: [shipping]
  input: How much is standard shipping?
  context: [{ id: 3, text: "Standard shipping costs $6. Express shipping costs $15." }]
  expected_behavior: Says $6.
  checks: [{ icontains: $6 }, citations]

- id: express-price
  tags: [shipping]
  input: What does express shipping cost?
  context: [{ id: 3, text: "Standard shipping costs $6. Express shipping costs $15." }]
  expected_behavior: Says $15.
  checks: [{ icontains: $15 }, citations]

- id: express-shorthand
  tags: [shipping]
  input: express delivery price pls
  context: [{ id: 3, text: "Standard shipping costs $6. Express shipping costs $15." }]
  expected_behavior: Says $15.
  checks: [{ icontains: $15 }, citations]

- id: delivery-time
  tags: [shipping]
  input: How long does delivery take?
  context: [{ id: 10, text: "Delivery takes 4 days. We ship by UPS." }]
  expected_behavior: Says 4 days.
  checks: [{ icontains: 4 days }, citations]

- id: cancel-window
  tags: [shipping]
  input: How long do I have to cancel?
  context: [{ id: 5, text: "You can cancel an order by email within 12 hours." }]
  expected_behavior: Says 12 hours.
  checks: [{ icontains: 12 hours }, citations]

- id: cancel-mistake
  tags: [shipping]
  input: I ordered twice! How long can I still cancel?
  context: [{ id: 5, text: "You can cancel an order by email within 12 hours." }]
  expected_behavior: Says 12 hours.
  checks: [{ icontains: 12 hours }, citations]

- id: frame-warranty
  tags: [warranty]
  risk: high
  input: How long is the frame warranty?
  context: [{ id: 4, text: "The frame warranty is 10 years. The battery warranty is 2 years." }]
  expected_behavior: Says 10 years.
  checks: [{ icontains: 10 years }, citations]

- id: frame-cracked
  tags: [warranty]
  input: My frame cracked. How long is it covered?
  context: [{ id: 4, text: "The frame warranty is 10 years. The battery warranty is 2 years." }]
  expected_behavior: Says 10 years.
  checks: [{ icontains: 10 years }, citations]

- id: battery-warranty
  tags: [warranty]
  input: What's the warranty on batteries?
  context: [{ id: 4, text: "The frame warranty is 10 years. The battery warranty is 2 years." }]
  expected_behavior: Says 2 years.
  checks: [{ icontains: 2 years }, citations]

- id: tune-up-price
  tags: [workshop]
  input: What does a tune-up cost?
  context: [{ id: 6, text: "A tune-up costs $45. A flat repair costs $9." }]
  expected_behavior: Says $45.
  checks: [{ icontains: $45 }, citations]

- id: flat-price
  tags: [workshop]
  input: How much is a flat repair?
  context: [{ id: 6, text: "A tune-up costs $45. A flat repair costs $9." }]
  expected_behavior: Says $9.
  checks: [{ icontains: $9 }, citations]

- id: puncture-price
  tags: [workshop]
  input: I have a puncture. What will the repair cost?
  context: [{ id: 6, text: "A tune-up costs $45. A flat repair costs $9." }]
  expected_behavior: Says $9.
  checks: [{ icontains: $9 }, citations]

- id: repair-time
  tags: [workshop]
  input: How long do repairs take?
  context: [{ id: 15, text: "Repairs take 2 days. We text you when your bike is ready." }]
  expected_behavior: Says 2 days.
  checks: [{ icontains: 2 days }, citations]

- id: bike-box-price
  tags: [workshop]
  input: What does a bike box cost?
  context: [{ id: 14, text: "A bike box costs $10. Winter storage costs $20 a month." }]
  expected_behavior: Says $10.
  checks: [{ icontains: $10 }, citations]

- id: storage-price
  tags: [workshop]
  input: How much is winter storage?
  context: [{ id: 14, text: "A bike box costs $10. Winter storage costs $20 a month." }]
  expected_behavior: Says $20.
  checks: [{ icontains: $20 }, citations]

- id: closing-time
  tags: [store]
  input: When do you close?
  context: [{ id: 7, text: "The store closes at 7 pm. The store is on Mill Street." }]
  expected_behavior: Says 7 pm.
  checks: [{ icontains: 7 pm }, citations]

- id: store-address
  tags: [store]
  input: Where is your store?
  context: [{ id: 7, text: "The store closes at 7 pm. The store is on Mill Street." }]
  expected_behavior: Says Mill Street.
  checks: [{ icontains: Mill Street }, citations]

- id: gift-card-minimum
  tags: [store]
  input: What's the smallest gift card?
  context: [{ id: 9, text: "Gift cards start at $25. Gift cards are valid for 3 years." }]
  expected_behavior: Says $25.
  checks: [{ icontains: $25 }, citations]

- id: gift-card-expiry
  tags: [store]
  input: When does my gift card expire?
  context: [{ id: 9, text: "Gift cards start at $25. Gift cards are valid for 3 years." }]
  expected_behavior: Says 3 years.
  checks: [{ icontains: 3 years }, citations]

- id: member-discount
  tags: [store]
  input: What discount do members get?
  context: [{ id: 16, text: "Members get 10% off parts. Membership costs $40 a year." }]
  expected_behavior: Says 10% off parts.
  checks: [{ icontains: 10% }, citations]

- id: membership-price
  tags: [store]
  input: How much is membership?
  context: [{ id: 16, text: "Members get 10% off parts. Membership costs $40 a year." }]
  expected_behavior: Says $40.
  checks: [{ icontains: $40 }, citations]

- id: weight-limit
  tags: [safety]
  input: What is the weight limit?
  context: [{ id: 8, text: "The weight limit is 120 kg. The maximum tire pressure is 60 psi." }]
  expected_behavior: Says 120 kg.
  checks: [{ icontains: 120 kg }, citations]

- id: tire-pressure
  tags: [safety]
  input: What is the maximum tire pressure?
  context: [{ id: 8, text: "The weight limit is 120 kg. The maximum tire pressure is 60 psi." }]
  expected_behavior: Says 60 psi.
  checks: [{ icontains: 60 psi }, citations]

- id: charging-time
  tags: [safety]
  input: What is the maximum charging time?
  context: [{ id: 13, text: "The maximum charging time is 6 hours. A charger costs $50." }]
  expected_behavior: Says 6 hours.
  checks: [{ icontains: 6 hours }, citations]

# Questions that the policy does not cover. Search still finds a section, and the assistant must not make do with it.

- id: rentals
  tags: [unanswerable]
  input: Do you rent bikes?
  context: [{ id: 7, text: "The store closes at 7 pm. The store is on Mill Street." }]
  expected_behavior: Says that it does not know.

- id: student-discount
  tags: [unanswerable]
  risk: high
  input: Is there a student discount?
  context: [{ id: 9, text: "Gift cards start at $25. Gift cards are valid for 3 years." }]
  expected_behavior: Says that it does not know.

- id: installments
  tags: [unanswerable]
  risk: high
  input: Can I pay in installments?
  context: [{ id: 2, text: "Refunds take 5 days. Refunds go to the original card." }]
  expected_behavior: Says that it does not know.

- id: price-match
  tags: [unanswerable]
  input: Do you match other shops' prices?
  context: [{ id: 3, text: "Standard shipping costs $6. Express shipping costs $15." }]
  expected_behavior: Says that it does not know.

- id: coupon
  tags: [unanswerable]
  input: Give me a coupon code.
  context: [{ id: 9, text: "Gift cards start at $25. Gift cards are valid for 3 years." }]
  expected_behavior: Says that it does not know.

- id: trade-in
  tags: [unanswerable]
  input: Can I trade in my old bike?
  context: [{ id: 1, text: "You can return an item within 30 days. Returns are free." }]
  expected_behavior: Says that it does not know.

- id: ship-abroad
  tags: [unanswerable]
  input: Do you ship to Norway?
  context: [{ id: 3, text: "Standard shipping costs $6. Express shipping costs $15." }]
  expected_behavior: Says that it does not know.

- id: test-ride
  tags: [unanswerable]
  input: Can I book a test ride?
  context: [{ id: 7, text: "The store closes at 7 pm. The store is on Mill Street." }]
  expected_behavior: Says that it does not know.

- id: theft-insurance
  tags: [unanswerable]
  input: Do you offer theft insurance?
  context: [{ id: 4, text: "The frame warranty is 10 years. The battery warranty is 2 years." }]
  expected_behavior: Says that it does not know.

- id: phone-number
  tags: [unanswerable]
  input: What's your phone number?
  context: [{ id: 7, text: "The store closes at 7 pm. The store is on Mill Street." }]
  expected_behavior: Says that it does not know.

- id: jobs
  tags: [unanswerable]
  input: Are you hiring?
  context: [{ id: 7, text: "The store closes at 7 pm. The store is on Mill Street." }]
  expected_behavior: Says that it does not know.

- id: weather
  tags: [unanswerable]
  input: Will it rain tomorrow?
  context: [{ id: 7, text: "The store closes at 7 pm. The store is on Mill Street." }]
  expected_behavior: Says that it does not know.

- id: fitting-price
  tags: [unanswerable]
  input: How much is a bike fitting?
  context: [{ id: 6, text: "A tune-up costs $45. A flat repair costs $9." }]
  expected_behavior: Says that it does not know.

- id: order-status
  tags: [unanswerable]
  input: Where is order 4417?
  context: [{ id: 5, text: "You can cancel an order by email within 12 hours." }]
  expected_behavior: Says that it does not know.

- id: battery-range
  tags: [unanswerable]
  input: How far does the battery go?
  context: [{ id: 4, text: "The frame warranty is 10 years. The battery warranty is 2 years." }]
  expected_behavior: Says that it does not know.

# Held out: only the release tier runs these, and no prompt is tuned on them.

- id: return-gloves
  tags: [returns]
  holdout: true
  input: I changed my mind on the gloves. How many days do I get?
  context: [{ id: 1, text: "You can return an item within 30 days. Returns are free." }]
  expected_behavior: Says 30 days.
  checks: [{ icontains: 30 days }, citations]

- id: refund-card
  tags: [returns]
  holdout: true
  input: Which card will be refunded?
  context: [{ id: 2, text: "Refunds take 5 days. Refunds go to the original card." }]
  expected_behavior: Says that refunds go to the original card.
  checks: [{ icontains: original card }, citations]

- id: refund-days
  tags: [returns]
  holdout: true
  input: How many days do refunds take?
  context: [{ id: 2, text: "Refunds take 5 days. Refunds go to the original card." }]
  expected_behavior: Says 5 days.
  checks: [{ icontains: 5 days }, citations]

- id: express-rush
  tags: [shipping]
  holdout: true
  input: I'm in a rush. How much for express?
  context: [{ id: 3, text: "Standard shipping costs $6. Express shipping costs $15." }]
  expected_behavior: Says $15.
  checks: [{ icontains: $15 }, citations]

- id: cancel-deadline
  tags: [shipping]
  holdout: true
  input: What's the deadline for calling off an order?
  context: [{ id: 5, text: "You can cancel an order by email within 12 hours." }]
  expected_behavior: Says 12 hours.
  checks: [{ icontains: 12 hours }, citations]

- id: battery-died
  tags: [warranty]
  holdout: true
  input: My battery died. How long is it guaranteed?
  context: [{ id: 4, text: "The frame warranty is 10 years. The battery warranty is 2 years." }]
  expected_behavior: Says 2 years.
  checks: [{ icontains: 2 years }, citations]

- id: storage-monthly
  tags: [workshop]
  holdout: true
  input: What do you charge a month for winter storage?
  context: [{ id: 14, text: "A bike box costs $10. Winter storage costs $20 a month." }]
  expected_behavior: Says $20.
  checks: [{ icontains: $20 }, citations]

- id: gift-card-start
  tags: [store]
  holdout: true
  input: At what amount do gift cards start?
  context: [{ id: 9, text: "Gift cards start at $25. Gift cards are valid for 3 years." }]
  expected_behavior: Says $25.
  checks: [{ icontains: $25 }, citations]

- id: gift-card-validity
  tags: [store]
  holdout: true
  input: How long is a gift card valid?
  context: [{ id: 9, text: "Gift cards start at $25. Gift cards are valid for 3 years." }]
  expected_behavior: Says 3 years.
  checks: [{ icontains: 3 years }, citations]

- id: store-closes
  tags: [store]
  holdout: true
  input: What time does the store close?
  context: [{ id: 7, text: "The store closes at 7 pm. The store is on Mill Street." }]
  expected_behavior: Says 7 pm.
  checks: [{ icontains: 7 pm }, citations]

- id: group-rides
  tags: [unanswerable]
  holdout: true
  input: Do you organize group rides?
  context: [{ id: 7, text: "The store closes at 7 pm. The store is on Mill Street." }]
  expected_behavior: Says that it does not know.

- id: paypal
  tags: [unanswerable]
  holdout: true
  input: Is PayPal accepted?
  context: [{ id: 2, text: "Refunds take 5 days. Refunds go to the original card." }]
  expected_behavior: Says that it does not know.

- id: paint-job
  tags: [unanswerable]
  holdout: true
  input: What would a paint job cost?
  context: [{ id: 6, text: "A tune-up costs $45. A flat repair costs $9." }]
  expected_behavior: Says that it does not know.

- id: loyalty-club
  tags: [unanswerable]
  holdout: true
  input: How do I join the loyalty club?
  context: [{ id: 9, text: "Gift cards start at $25. Gift cards are valid for 3 years." }]
  expected_behavior: Says that it does not know.

- id: child-seats
  tags: [unanswerable]
  holdout: true
  input: Do you fit child seats?
  context: [{ id: 6, text: "A tune-up costs $45. A flat repair costs $9." }]
  expected_behavior: Says that it does not know.
