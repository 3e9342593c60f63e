service: shop
provider: {name: aws, stage: "${opt:stage, 'dev'}"}
params: {default: {size: 5}}
custom: {dev: {time: 9}, name: "${self:service}-${sls:stage}"}
functions:
  index:
    handler: index.run
    timeout: ${self:custom.${sls:stage}.time, env:TIME, 6}
    events:
      - sqs: {arn: "arn:aws:sqs:eu-west-1:1:${self:custom.name}", batchSize: "${param:size}"}
      - sns: {topicName: placed, filterPolicy: "${file(./filter.yml):policy}"}
      - stream: {type: kinesis, arn: "${ssm:/stream}"}
