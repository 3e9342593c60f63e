Parameters:
  Stage: {Type: String, Default: prod}
  Times: {Type: CommaDelimitedList, Default: "30,60"}
Mappings:
  Sizes: {prod: {Shards: 2}}
Conditions:
  Live: !And [!Equals [!Ref Stage, prod], !Not [!Equals [a, b]]]
Resources:
  Queue:
    Type: AWS::SQS::Queue
    Condition: Live
    Properties: &shared
      QueueName: !Sub ["${Stage}-${Name}", {Name: !Join ["-", !Split [",", "a,b"]]}]
      VisibilityTimeout: !If [Live, !Select [1, !Ref Times], !Ref "AWS::NoValue"]
  Other: {Type: "AWS::SQS::Queue", Properties: {<<: *shared, RedrivePolicy: {deadLetterTargetArn: !GetAtt Queue.Arn, maxReceiveCount: 3}}}
  Stream: {Type: "AWS::Kinesis::Stream", Properties: {ShardCount: !FindInMap [Sizes, !Ref Stage, Shards]}}
  Topic: {Type: "AWS::SNS::Topic"}
  Feed:
    Type: AWS::SNS::Subscription
    Properties: {TopicArn: !Ref Topic, Protocol: sqs, Endpoint: !Sub "${Queue.Arn}", FilterPolicy: {a: [{numeric: [">", 1]}]}}
