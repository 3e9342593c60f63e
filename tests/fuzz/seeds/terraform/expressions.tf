variable "queues" {
  type    = map(object({ wait = optional(number, 30) }))
  default = { a = {}, b = { wait = 2 * 30 } }
}
locals {
  names = [for name, it in var.queues : format("%s-%03d", upper(name), it.wait) if it.wait > 1]
  text  = <<-END
    %{ for name in local.names ~}${substr(name, 0, 2)}%{ endfor }
  END
}
resource "aws_sqs_queue" "each" {
  for_each                   = var.queues
  name                       = join("-", concat(local.names, [trimspace(local.text)]))
  visibility_timeout_seconds = min(each.value.wait % 7, try(length(range(3)), 1) / 1)
  redrive_policy             = jsonencode({ deadLetterTargetArn = element(aws_sqs_queue.failed[*].arn, 0) })
}
resource "aws_sqs_queue" "failed" {
  count         = !false && true ? 1 : -1
  delay_seconds = lookup(merge(jsondecode("{\"a\": 1}"), {}), "a", 0)
}
