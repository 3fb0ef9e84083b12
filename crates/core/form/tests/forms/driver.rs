use machvive_form::{Edit, FieldView, Form, Judge, NoJudge, Review, Role, Schema, Source};
use machvive_schema::CompiledSchema;
use serde_json::{Value, json};

pub struct Driver {
    pub form: Form,
    pub judge: Box<dyn Judge>,
}

impl Driver {
    pub fn new(schema: &Value) -> Self {
        let text = schema.to_string();
        let judge: Box<dyn Judge> = match CompiledSchema::new(&text) {
            Ok(compiled) => Box::new(compiled),
            Err(_) => Box::new(NoJudge),
        };
        Self { form: Form::new(Schema::parse(&text).unwrap(), &*judge), judge }
    }

    /// A form for an object with one optional property, `x`.
    pub fn with_x(schema: Value) -> Self {
        Self::new(&json!({"type": "object", "properties": {"x": schema}}))
    }

    pub fn review(&self) -> Review {
        self.form.review(&*self.judge)
    }

    pub fn value(&self) -> Value {
        self.review().value
    }

    pub fn has(&self, pointer: &str) -> bool {
        self.review().fields.iter().any(|field| field.pointer == pointer)
    }

    /// The innermost field at `pointer`: for a union, its branch.
    pub fn field(&self, pointer: &str) -> FieldView {
        self.review().fields.into_iter().rfind(|field| field.pointer == pointer).expect(pointer)
    }

    pub fn union(&self, pointer: &str) -> FieldView {
        self.review().fields.into_iter().find(|field| field.pointer == pointer && field.role != Role::Branch).unwrap()
    }

    pub fn edit(&mut self, pointer: &str, edit: Edit) -> &mut Self {
        let field = if matches!(edit, Edit::Pick(_)) { self.union(pointer) } else { self.field(pointer) };
        self.form.edit(field.id, edit, &*self.judge);
        self
    }

    pub fn fill(&mut self, pointer: &str, text: &str) -> &mut Self {
        self.edit(pointer, Edit::Input(text.into()))
    }

    pub fn load(&mut self, value: &Value) -> &mut Self {
        self.form.load(value, Source::Exact, &*self.judge);
        self
    }

    /// A new form for `schema` with this one's draft, which is restored before the judge arrives.
    pub fn reload(&self, schema: &Value) -> Self {
        let mut next = Self::new(schema);
        next.form.restore(&self.form.draft(), &NoJudge);
        next.form.rejudge(&*next.judge);
        next
    }

    pub fn change_schema(&mut self, schema: &Value) -> &mut Self {
        self.judge = Self::new(schema).judge;
        self.form.change_schema(Schema::parse(&schema.to_string()).unwrap(), &*self.judge);
        self
    }

    pub fn example(&mut self) -> &mut Self {
        self.form.fill_example(&*self.judge);
        self
    }

    pub fn problems(&self) -> Vec<String> {
        self.review().problems.iter().map(|problem| format!("{} {}", problem.pointer, problem.message)).collect()
    }
}
