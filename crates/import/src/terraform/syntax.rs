//! Parses HCL, and knows the line of each part.

use hcl_edit::Span;
use hcl_edit::expr::Expression;
use hcl_edit::parser::{parse_body, parse_expr};
use hcl_edit::structure::Body;
use queuescope_format::ErrorKind;

use super::nesting;
use crate::model::FileLine;
use crate::{Error, File};

pub struct HclFile {
    pub name: String,
    pub body: Body,
    line_starts: Vec<usize>,
}

impl HclFile {
    pub fn parse(file: &File) -> Result<Self, Error> {
        let line_starts = [0].into_iter().chain(file.text.match_indices('\n').map(|(at, _)| at + 1)).collect();
        let mut source = Self { name: file.name.clone(), body: Body::new(), line_starts };
        if let Some((offset, cause)) = nesting::excess(&file.text) {
            return Err(source.place_at(offset).error(cause, None));
        }
        source.body = parse_body(&file.text).map_err(|error| {
            let cause = format!("this is not valid Terraform: {}", error.message());
            source.place_at(error.location().offset()).error(cause, None).with_kind(ErrorKind::Syntax)
        })?;
        Ok(source)
    }

    pub fn place(&self, part: &impl Span) -> FileLine {
        self.place_at(part.span().map_or(0, |span| span.start))
    }

    fn place_at(&self, offset: usize) -> FileLine {
        FileLine::new(&self.name, self.line_starts.partition_point(|start| *start <= offset))
    }

    pub fn base_name(&self) -> &str {
        crate::base_name(&self.name)
    }
}

pub fn expression(text: &str) -> Result<Expression, String> {
    match nesting::excess(text) {
        Some((_, cause)) => Err(cause),
        None => parse_expr(text).map_err(|error| error.message().into()),
    }
}
