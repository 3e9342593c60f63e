//! Tells an infrastructure file from a scenario without a parser, so that the importer is loaded only when needed.

/// Those of the files that are taken from a folder, separated by spaces.
pub const INFRASTRUCTURE_EXTENSIONS: &str = "tf tfvars yaml yml json template properties";

const SCENARIO: &str = "[producer|[job|[sqs|[sns|[kafka|[kinesis|[pubsub";
const INFRASTRUCTURE: &str = "Resources:|AWSTemplateFormatVersion|Transform:|Type: AWS::|Type: 'AWS::|Type: \"AWS::|\
    service:|provider:|functions:|spring:|spring.|resource \"|module \"|variable \"|provider \"|data \"|terraform {|\
    locals {|bootstrap.servers|group.|auto.offset.|auto.commit.|enable.auto.|max.poll.|session.timeout.|\
    key.deserializer|value.deserializer|partition.assignment.";

/// Whether the text is probably CloudFormation, Terraform, a `serverless.yml` or a Kafka client's settings.
pub fn looks_like_infrastructure(text: &str) -> bool {
    let has_line = |starts: &str| {
        let mut lines = text.trim_start_matches('\u{FEFF}').split(['\n', '\r']).map(str::trim_ascii_start);
        lines.any(|line| starts.split('|').any(|start| line.starts_with(start)))
    };
    if super::looks_like_json(text) && !has_line("resource \"|variable \"|module \"") {
        let has_all = |parts: [&str; 2]| parts.iter().all(|part| text.contains(part));
        return has_all(["\"Type\"", "\"AWS::"]) || has_all(["\"service\"", "\"functions\""]);
    }
    has_line(INFRASTRUCTURE) && !has_line(SCENARIO)
}
