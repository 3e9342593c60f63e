//! All the files as one module: what they declare, by name.

use std::collections::BTreeMap;

use hcl_edit::expr::Expression;
use hcl_edit::structure::Block;

use super::syntax::HclFile;
use crate::model::{FileLine, Model};
use crate::{Error, Vars};

const DATA_SOURCES_LISTED: usize = 8;

pub struct ResourceBlock<'a> {
    pub kind: &'a str,
    pub name: &'a str,
    pub block: &'a Block,
    pub source: &'a HclFile,
}

#[derive(Default)]
pub struct Module<'a> {
    /// In the order of declaration.
    pub resources: Vec<ResourceBlock<'a>>,
    positions: BTreeMap<String, usize>,
    pub variables: BTreeMap<&'a str, &'a Block>,
    pub locals: BTreeMap<&'a str, &'a Expression>,
    /// By `.tfvars` files.
    pub assigned: BTreeMap<&'a str, &'a Expression>,
    /// By `--var`.
    pub given: BTreeMap<&'a str, &'a str>,
    declared_at: BTreeMap<String, FileLine>,
    data_sources: Vec<(FileLine, String)>,
}

/// The order in which Terraform reads variable files.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Precedence<'a> {
    /// `terraform.tfvars`.
    Default,
    /// `*.auto.tfvars`, by name.
    Automatic(&'a str),
    /// Any other, as with `-var-file`, in the order given.
    Explicit,
}

impl<'a> Precedence<'a> {
    fn of(source: &'a HclFile) -> Self {
        match source.base_name() {
            "terraform.tfvars" => Self::Default,
            name if name.ends_with(".auto.tfvars") => Self::Automatic(name),
            _ => Self::Explicit,
        }
    }
}

impl<'a> Module<'a> {
    pub fn gather(sources: &'a [HclFile], vars: &'a Vars, model: &mut Model) -> Result<Self, Error> {
        let given = vars.iter().map(|(name, value)| (name.as_str(), value.as_str())).collect();
        let mut module = Self { given, ..Self::default() };
        for source in sources {
            if source.base_name() == "override.tf" || source.name.ends_with("_override.tf") {
                model.warn(FileLine::new(&source.name, 1), "override files are not applied");
                continue;
            }
            source.body.blocks().try_for_each(|block| module.declare(block, source, model))?;
        }
        module.assign(sources, model);
        module.list_data_sources(model);
        Ok(module)
    }

    pub fn resource(&self, kind: &str, name: &str) -> Option<&ResourceBlock<'a>> {
        self.positions.get(&format!("{kind}.{name}")).map(|at| &self.resources[*at])
    }

    fn declare(&mut self, block: &'a Block, source: &'a HclFile, model: &mut Model) -> Result<(), Error> {
        let place = source.place(&block.ident);
        let labels: Vec<&str> = block.labels.iter().map(|label| label.as_str()).collect();
        match (block.ident.as_str(), labels.as_slice()) {
            ("resource", &[kind, name]) => {
                self.claim(format!("{kind}.{name}"), place)?;
                self.positions.insert(format!("{kind}.{name}"), self.resources.len());
                self.resources.push(ResourceBlock { kind, name, block, source });
            }
            ("resource", _) => return Err(place.error("a resource needs a type and a name", None)),
            ("variable", &[name]) => {
                self.claim(format!("var.{name}"), place)?;
                self.variables.insert(name, block);
            }
            ("locals", _) => {
                for local in block.body.attributes() {
                    self.claim(format!("local.{}", local.key.as_str()), source.place(&local.key))?;
                    self.locals.insert(local.key.as_str(), &local.value);
                }
            }
            ("module", &[name]) => model.warn(place, format!("module `{name}` is not read")),
            ("data", &[kind, name]) => self.data_sources.push((place, format!("`{kind}.{name}`"))),
            _ => {}
        }
        Ok(())
    }

    fn claim(&mut self, address: String, place: FileLine) -> Result<(), Error> {
        match self.declared_at.insert(address.clone(), place.clone()) {
            Some(first) => Err(place.error(
                format!("{address} is already declared at {first}"),
                Some("Import one module's files at a time.".into()),
            )),
            None => Ok(()),
        }
    }

    /// Later ones win.
    fn assign(&mut self, sources: &'a [HclFile], model: &mut Model) {
        let mut sources: Vec<_> = sources.iter().collect();
        sources.sort_by_key(|source| Precedence::of(source));
        let mut chosen_by_hand = BTreeMap::new();
        for source in sources {
            for assignment in source.body.attributes() {
                let name = assignment.key.as_str();
                self.assigned.insert(name, &assignment.value);
                // Two environments' files, given together, are usually a mistake.
                if Precedence::of(source) == Precedence::Explicit
                    && let Some(earlier) = chosen_by_hand.insert(name, &source.name)
                {
                    model.warn(source.place(&assignment.key), format!("`{name}` here replaces its value in {earlier}"));
                }
            }
        }
    }

    fn list_data_sources(&self, model: &mut Model) {
        let Some((place, _)) = self.data_sources.first() else { return };
        let names: Vec<_> = self.data_sources.iter().take(DATA_SOURCES_LISTED).map(|(_, name)| name.as_str()).collect();
        let more = match self.data_sources.len() - names.len() {
            0 => String::new(),
            more => format!(" and {more} more"),
        };
        model.warn(place.clone(), format!("data sources are not looked up: {}{more}", names.join(", ")));
    }
}
