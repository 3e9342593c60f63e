Transform: AWS::Serverless-2016-10-31
Resources:
  Orders:
    Type: AWS::SNS::Topic
  Shipping:
    Type: AWS::SQS::Queue
    Properties:
      VisibilityTimeout: 40
      RedrivePolicy:
        deadLetterTargetArn: !GetAtt Failed.Arn
        maxReceiveCount: 3
  Failed:
    Type: AWS::SQS::Queue
    Properties:
      MessageRetentionPeriod: 1209600
  Parcels:
    Type: AWS::SNS::Subscription
    Properties:
      TopicArn: !Ref Orders
      Protocol: sqs
      Endpoint: !GetAtt Shipping.Arn
      RawMessageDelivery: true
      FilterPolicy:
        kind: [parcel]
  Ship:
    Type: AWS::Serverless::Function
    Properties:
      Timeout: 20
      MemorySize: 256
      Events:
        Shipping:
          Type: SQS
          Properties:
            Queue: !GetAtt Shipping.Arn
            BatchSize: 5
            FunctionResponseTypes: [ReportBatchItemFailures]
