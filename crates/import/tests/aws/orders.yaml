Transform: AWS::Serverless-2016-10-31
Parameters:
  Wait: { Type: Number, Default: 45 }
  Stage: { Type: String, Default: dev }
Conditions:
  IsProd: !Equals [!Ref Stage, prod]
Globals:
  Function:
    Timeout: 20
Resources:
  Orders:
    Type: AWS::SQS::Queue
    Properties:
      VisibilityTimeout: !Ref Wait
      RedrivePolicy: !If
        - IsProd
        - { deadLetterTargetArn: !GetAtt Dead.Arn, maxReceiveCount: "3" }
        - !Ref AWS::NoValue
  Dead:
    Type: AWS::SQS::Queue
    Condition: IsProd
  Ship:
    Type: AWS::Serverless::Function
    Properties:
      Environment:
        Variables: { PASSWORD: hunter2 }
      Events:
        In:
          Type: SQS
          Properties:
            Queue: !GetAtt Orders.Arn
            BatchSize: 5
