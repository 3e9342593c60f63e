service: shop
provider:
  name: aws
  stage: ${opt:stage, 'dev'}
custom:
  timeouts: { dev: 9, prod: 25 }
functions:
  count:
    handler: count.run
    events:
      - stream: arn:aws:kinesis:us-east-1:123456789012:stream/clicks
  ship:
    handler: ship.run
    timeout: ${self:custom.timeouts.${sls:stage}}
    events:
      - sqs:
          arn: !Sub arn:aws:sqs:${AWS::Region}:${AWS::AccountId}:orders-${sls:stage}
          batchSize: ${file(./sizes.yml):ship}
      - sns: refunds
resources:
  Resources:
    Orders:
      Type: AWS::SQS::Queue
      Properties:
        QueueName: orders-${self:provider.stage}
