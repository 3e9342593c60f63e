spring:
  profiles.active: prod
  kafka:
    consumer: {group-id: "${app.name:shop}", auto-commit-interval: PT5S, properties: {"[max.poll.interval.ms]": 60000}}
    listener: {ack-mode: record, concurrency: 2}
---
spring.config.activate.on-profile: "prod & !(test | dev)"
spring.kafka.consumer.max-poll-records: 10
