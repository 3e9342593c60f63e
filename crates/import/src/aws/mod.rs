//! CloudFormation, SAM, the CDK's output and `serverless.yml`, which share their resources and functions.

mod endpoints;
mod evaluate;
mod keys;
mod serverless;
mod template;
mod term;
mod variables;

use queuescope_format::Error;

use crate::model::Model;
use crate::yaml::{self, Data, Node};
use crate::{File, Vars};
use endpoints::ResourceIndex;
use evaluate::TemplateEvaluator;
use template::TemplateReader;
use term::{Term, TermValue};
use variables::ServerlessFile;

/// Without parsing it, so that a broken template gets its syntax error.
pub fn recognises(file: &File) -> bool {
    let has_key = |key: &str| {
        let (bare, quoted) = (format!("{key}:"), format!("\"{key}\""));
        file.text.lines().any(|line| line.trim_start().starts_with(&bare)) || file.text.contains(&quoted)
    };
    let is_template = has_key("AWSTemplateFormatVersion")
        || has_key("Resources")
        || (file.text.contains("AWS::") && file.text.contains("Type"));
    let is_service = (has_key("service") && has_key("provider")) || (has_key("functions") && has_key("handler"));
    is_template || is_service
}

/// `others` are files of no known format, which a `serverless.yml` may include. Gives the names of those that it could.
pub fn read(files: &[&File], others: &[&File], vars: &Vars, model: &mut Model) -> Result<Vec<String>, Error> {
    let mut documents = Vec::new();
    for file in files {
        documents.extend(yaml::read(&file.name, &file.text)?.into_iter().map(|root| (file.name.as_str(), root)));
    }
    let is_service =
        |root: &Node| root.get("functions").is_some() || root.get("service").and(root.get("provider")).is_some();
    let services: Vec<_> = documents.iter().filter(|(_, root)| is_service(root)).map(|(name, _)| *name).collect();
    let service_files: Vec<_> = files.iter().filter(|file| services.contains(&file.name.as_str())).collect();
    let is_included = |name: &str| !services.contains(&name) && service_files.iter().any(|file| includes(file, name));
    let (mut included, documents): (Vec<_>, Vec<_>) = documents.into_iter().partition(|(name, _)| is_included(name));
    let is_script = |name: &str| name.ends_with("js") || name.ends_with("ts");
    for file in others.iter().filter(|file| is_included(&file.name) && !is_script(&file.name)) {
        included.extend(yaml::read(&file.name, &file.text)?.into_iter().map(|root| (file.name.as_str(), root)));
    }
    for (nth, (file, root)) in documents.iter().enumerate() {
        if is_service(root) {
            read_service(ServerlessFile { file, root, others: &included }, vars, model, nth + 1)?;
        } else {
            read_template(file, root, vars, model, nth + 1)?;
        }
        crate::check_size(model)?;
    }
    Ok(included.iter().map(|(name, _)| name.to_string()).collect())
}

/// Whether a `serverless.yml` has a `${file(…)}` that mentions the file with this name.
fn includes(service: &File, name: &str) -> bool {
    let mut paths = service.text.split("file(").skip(1).filter_map(|rest| rest.split(')').next());
    paths.any(|path| path.contains(crate::base_name(name)))
}

/// `ordinal` numbers the template among those given, from 1.
fn read_template(file: &str, root: &Node, vars: &Vars, model: &mut Model, ordinal: usize) -> Result<(), Error> {
    // A few resources may have been pasted without the heading.
    let is_resource = |node: &Node| node.get("Type").and_then(Node::text).is_some_and(|name| name.starts_with("AWS::"));
    let is_bare = root.get("Resources").is_none() && root.entries().iter().any(|(_, node)| is_resource(node));
    let headed = is_bare.then(|| Node { line: 1, data: Data::Map(vec![("Resources".into(), root.clone())]) });
    let root = headed.as_ref().unwrap_or(root);
    let evaluator = TemplateEvaluator::new(file, &[root], vars, None);
    let all = root.get("Resources").map(|node| evaluator.term(file, node));
    let globals = root.at(&["Globals", "Function"]).map(|node| evaluator.term(file, node));
    let resources = deployed(&members(all.as_ref(), "the resources", model)?, &evaluator, model)?;
    let index = ResourceIndex::new(&resources, model, ordinal);
    TemplateReader { index, model, globals: globals.as_ref() }.read(&resources)
}

fn read_service(serverless: ServerlessFile<'_>, vars: &Vars, model: &mut Model, ordinal: usize) -> Result<(), Error> {
    let (file, root) = (serverless.file, serverless.root);
    let written = root.get("resources").map_or(Vec::new(), |it| it.items().iter().chain([it]).collect());
    let evaluator = TemplateEvaluator::new(file, &written, vars, Some(serverless));
    let [templates, functions, provider] =
        ["resources", "functions", "provider"].map(|key| Some(evaluator.term(file, root.get(key)?)));
    if let Some(name) =
        provider.as_ref().and_then(|it| it.get("name")).filter(|it| it.value.text().is_some_and(|name| name != "aws"))
    {
        return Err(name.place.error("only the `aws` provider of a serverless.yml can be imported", None));
    }
    let (mut resources, mut all_functions) = (Vec::new(), Vec::new());
    for template in templates.iter().flat_map(Term::items) {
        resources.extend(members(template.get("Resources"), "some resources", model)?);
        if let Some(extensions) = template.get("extensions").filter(|it| it.value.unknown_reason().is_none()) {
            model.warn(extensions.place.clone(), "`resources.extensions` is not applied");
        }
    }
    for group in functions.iter().flat_map(Term::items) {
        all_functions.extend(members(Some(group), "some functions", model)?);
    }
    let mut events = all_functions.iter().filter_map(|(_, function)| function.get("events")).flat_map(Term::items);
    if let Some(event) = events.nth(crate::MOST_RESOURCES) {
        return Err(event.place.error(crate::too_many(), None));
    }
    if let Some(constructs) = root.get("constructs") {
        model.warn(
            crate::model::FileLine::new(file, constructs.line),
            "the `constructs` of the Lift plugin are not read",
        );
    }
    let resources = deployed(&resources, &evaluator, model)?;
    let mut reader = TemplateReader { index: ResourceIndex::new(&resources, model, ordinal), model, globals: None };
    reader.declare_functions(&all_functions);
    reader.read(&resources)?;
    all_functions.iter().try_for_each(|(name, function)| reader.serverless_function(name, function, provider.as_ref()))
}

/// A map's entries, with a warning if it cannot be known.
fn members<'a>(map: Option<&'a Term>, what: &str, model: &mut Model) -> Result<Vec<(&'a str, &'a Term)>, Error> {
    let Some(map) = map else { return Ok(Vec::new()) };
    if let Some(reason) = map.value.unknown_reason() {
        model.warn(map.place.clone(), format!("{what} are not read: {reason}"));
    }
    let mut seen = std::collections::BTreeSet::new();
    if let Some((id, twin)) = map.entries().iter().find(|(id, _)| !seen.insert(id)) {
        return Err(twin.place.error(format!("`{id}` is defined twice"), Some("Rename or remove one.".into())));
    }
    if seen.len() > crate::MOST_RESOURCES {
        return Err(map.place.error(crate::too_many(), None));
    }
    Ok(map
        .entries()
        .iter()
        .filter(|(_, term)| term.value != TermValue::Nothing)
        .map(|(id, term)| (id.as_str(), term))
        .collect())
}

/// Those whose condition is not known to be false. This is the evaluator's last use.
fn deployed<'a>(
    resources: &[(&'a str, &'a Term)],
    evaluator: &TemplateEvaluator<'_>,
    model: &mut Model,
) -> Result<Vec<(&'a str, &'a Term)>, Error> {
    let mut kept = Vec::new();
    for &(id, resource) in resources {
        let holds = resource.text_at("Condition").map_or(Ok(true), |name| evaluator.condition(name));
        let is_modelled = |name: &str| {
            ["SQS::Queue", "SNS::Topic", "Subscription", "Kinesis::", "Function", "Mapping"]
                .iter()
                .any(|it| name.contains(it))
        };
        if let Err(reason) = &holds
            && resource.text_at("Type").is_some_and(is_modelled)
        {
            model.warn(
                resource.place.clone(),
                format!("`{id}` is included, though its condition is unresolved: {reason}"),
            );
        }
        if holds != Ok(false) {
            kept.push((id, resource));
        }
    }
    model.variables.extend(evaluator.variables.take());
    evaluator.finish().map(|()| kept)
}
