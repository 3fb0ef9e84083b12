//! A form: a schema, and what has been entered.

use serde_json::Value;

use crate::build::{Builder, Seed};
use crate::field::{Field, FieldId};
use crate::review::{Review, review};
use crate::spec::Spec;
use crate::{Draft, Edit, Judge, Schema};

/// Where a value to load comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    /// Input that must come back unchanged.
    Exact,
    /// Unfinished input: what it lacks starts as in a new form.
    Draft,
}

/// The fields for one schema. Each method takes the [`Judge`] for that schema, or [`NoJudge`](crate::NoJudge).
#[derive(Debug)]
pub struct Form {
    schema: Schema,
    root: Field,
    last_id: FieldId,
    revealed: bool,
}

impl Form {
    /// An untouched form.
    pub fn new(schema: Schema, judge: &dyn Judge) -> Self {
        Self::numbered_after(0, schema, judge)
    }

    fn numbered_after(mut last_id: FieldId, schema: Schema, judge: &dyn Judge) -> Self {
        let mut builder = Builder::new(&schema, judge, &mut last_id);
        let mut root = builder.field(Spec::root(&schema), true, Seed::Fresh);
        builder.settle(&mut root);
        Self { schema, root, last_id, revealed: false }
    }

    /// Back to an untouched form.
    pub fn reset(&mut self, judge: &dyn Judge) {
        self.rebuild(Seed::Fresh, Source::Exact, judge);
    }

    /// Holds `value`, valid or not. A part that its control cannot hold gets a JSON editor.
    pub fn load(&mut self, value: &Value, source: Source, judge: &dyn Judge) {
        self.rebuild(Seed::Value(value), source, judge);
    }

    /// What it holds, to restore later.
    pub fn draft(&self) -> Draft {
        Draft::of(&self.root)
    }

    /// Holds a draft, which may have been made under another schema. Properties that the schema has lost are kept, and not sent.
    pub fn restore(&mut self, draft: &Draft, judge: &dyn Judge) {
        self.load(&draft.value, Source::Draft, judge);
        let mut builder = Builder::new(&self.schema, judge, &mut self.last_id);
        builder.lenient = true;
        builder.restore(&mut self.root, draft, "", 0);
        builder.settle(&mut self.root);
    }

    /// Goes on under another schema, for which `judge` is. A field that stays keeps its id, and its text as typed.
    pub fn change_schema(&mut self, schema: Schema, judge: &dyn Judge) {
        let next = Self::numbered_after(self.last_id, schema, judge);
        let earlier = std::mem::replace(self, next);
        if earlier.is_touched() {
            self.restore(&earlier.draft(), judge);
        }
        let mut builder = Builder::new(&self.schema, judge, &mut self.last_id);
        builder.continue_from(&mut self.root, &earlier.root);
        builder.settle(&mut self.root);
    }

    /// Fills in made-up input, which is valid for all but contrived schemas.
    pub fn fill_example(&mut self, judge: &dyn Judge) {
        self.load(&crate::example::example(&self.schema, judge), Source::Exact, judge);
    }

    /// Changes one field, and with it the fields that depend on it.
    pub fn edit(&mut self, field: FieldId, edit: Edit, judge: &dyn Judge) {
        let mut builder = Builder::new(&self.schema, judge, &mut self.last_id);
        builder.apply(&mut self.root, field, edit);
        builder.settle(&mut self.root);
    }

    /// Applies the unions, conditions and name patterns that could not be decided before the judge arrived.
    pub fn rejudge(&mut self, judge: &dyn Judge) {
        let mut builder = Builder::new(&self.schema, judge, &mut self.last_id);
        builder.choose_branches(&mut self.root);
        builder.settle(&mut self.root);
        builder.retype_entries(&mut self.root);
    }

    /// Whether it holds anything that a new form would not.
    pub fn is_touched(&self) -> bool {
        self.root.is_given() || self.root.has_edits() || self.root.has_shelved()
    }

    /// From now on, untouched fields show their errors too.
    pub fn reveal_errors(&mut self) {
        self.revealed = true;
    }

    /// What the form sends, what is wrong with that, and each field's view.
    pub fn review(&self, judge: &dyn Judge) -> Review {
        review(&self.schema, judge, &self.root, self.revealed)
    }

    fn rebuild(&mut self, seed: Seed, source: Source, judge: &dyn Judge) {
        let mut builder = Builder::new(&self.schema, judge, &mut self.last_id);
        builder.lenient = source != Source::Exact;
        // The root keeps its id, which is where drawing starts.
        self.root = Field { id: self.root.id, ..builder.shaped(self.root.shape.clone(), true, seed) };
        builder.settle(&mut self.root);
        self.revealed = false;
    }
}
