variable "timeout" { default = 20 }

resource "aws_sns_topic" "Orders" {}

resource "aws_sqs_queue" "Shipping" {
  visibility_timeout_seconds = 2 * aws_lambda_function.Ship.timeout
  redrive_policy = jsonencode({
    deadLetterTargetArn = aws_sqs_queue.Failed.arn
    maxReceiveCount     = 3
  })
}

resource "aws_sqs_queue" "Failed" {
  message_retention_seconds = 14 * 24 * 3600
}

resource "aws_sns_topic_subscription" "Parcels" {
  topic_arn            = aws_sns_topic.Orders.arn
  protocol             = "sqs"
  endpoint             = aws_sqs_queue.Shipping.arn
  raw_message_delivery = true
  filter_policy        = jsonencode({ kind = ["parcel"] })
}

resource "aws_lambda_function" "Ship" {
  timeout     = var.timeout
  memory_size = 256
}

resource "aws_lambda_event_source_mapping" "Ship" {
  event_source_arn        = aws_sqs_queue.Shipping.arn
  function_name           = aws_lambda_function.Ship.arn
  batch_size              = 5
  function_response_types = ["ReportBatchItemFailures"]
}
