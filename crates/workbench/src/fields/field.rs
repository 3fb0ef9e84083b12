//! A field's frame: its label, help, error and children.

use leptos::prelude::*;
use machvive_form::{FieldId, FieldView, Role, Widget};

use super::actions::{actions, group_action};
use super::control::{branch_picker, control};
use crate::workbench::Current;

pub(super) fn field(session: Current, id: FieldId) -> AnyView {
    let Some(slot) = session.with_value(|session| session.fields.slot(id)) else { return ().into_any() };
    let view = RwSignal::from(slot.view);
    let frame = move || {
        slot.reshaped.track();
        frame(session, view, &view.read_untracked())
    };
    // The name stays outside the frame, which is drawn anew whenever the name changes the pointer.
    let Role::Entry(name) = view.with_untracked(|view| view.role.clone()) else { return frame.into_any() };
    view! { class = "mv",
        <div class="entry">
            <input class="mono" data-for=id data-action="rename" aria-label="Property name" placeholder="name" spellcheck="false" autocapitalize="off" prop:value=name />
            {frame}
        </div>
    }
    .into_any()
}

fn frame(session: Current, view: RwSignal<FieldView>, now: &FieldView) -> AnyView {
    let id = now.id;
    let kind = match now.role {
        Role::Root => "root",
        Role::Member(_) => "member",
        Role::Entry(_) => "value",
        Role::Item(_) | Role::Row { .. } => "item",
        Role::Branch => "branch",
    };
    let status = move || view.with(|view| (error(view), actions(view)));
    let is_leaf = matches!(
        now.widget,
        Widget::Text(_) | Widget::Number(_) | Widget::Json(_) | Widget::Checkbox(_) | Widget::Select { .. }
    );
    if is_leaf {
        let concealed = session.with_value(|session| session.input.borrow().secrets.conceals(now));
        return view! { class = "mv",
            <div class="field leaf" data-field=id data-kind=kind>
                <label class="field-head" for=format!("f{id}")>{heading(now)}</label>
                {control(view, now, concealed)}
                {status}
                {help(now)}
            </div>
        }
        .into_any();
    }

    let children = Memo::new(move |_| view.read().children.clone());
    let footer = Memo::new(move |_| view.with(group_action));
    let own_control = match now.widget {
        Widget::Union { .. } => Some(branch_picker(view, now)),
        Widget::Checkboxes { .. } => Some(control(view, now, false)),
        _ => None,
    };
    let takes_nothing = move || children.read().is_empty() && footer.read().is_none();
    let nothing = (now.role == Role::Root && matches!(now.widget, Widget::Object { .. })).then(|| {
        view! { class = "mv", <p class="field-none" hidden=move || !takes_nothing()>"This tool takes no input."</p> }
    });
    view! { class = "mv",
        <div class="field group" class:refused=move || view.read().error.is_some() role="group" aria-labelledby=format!("l{id}") data-field=id data-kind=kind>
            <p class="field-head" id=format!("l{id}")>{heading(now)}</p>
            {help(now)}
            {own_control}
            <div class="members">
                <For each=move || children.get() key=|child| *child children=move |child| field(session, child) />
                {move || footer.get().map(|action| action.draw(id))}
                {nothing}
            </div>
            {status}
        </div>
    }
    .into_any()
}

/// What a field is called, for its label and its buttons.
pub(super) fn name(view: &FieldView) -> String {
    match &view.role {
        Role::Root => "Input".to_owned(),
        Role::Member(name) if name.trim().is_empty() => format!("\"{name}\""),
        Role::Member(name) => name.clone(),
        Role::Entry(name) if !name.is_empty() => name.clone(),
        Role::Item(index) | Role::Row { index, .. } => format!("Item {}", index + 1),
        Role::Entry(_) | Role::Branch => "Value".to_owned(),
    }
}

fn heading(view: &FieldView) -> impl IntoView + use<> {
    let name = name(view);
    let title = view.about.title.clone().filter(|title| !title.eq_ignore_ascii_case(&name));
    let is_marked = view.required && matches!(view.role, Role::Member(_) | Role::Item(_));
    let notes =
        if is_marked { format!(" {} · required", view.about.type_name) } else { format!(" {}", view.about.type_name) };
    view! { class = "mv",
        {title.map(|title| view! { class = "mv", <span class="field-title">{title} " "</span> })}
        <span class="field-name" class:required=is_marked>{name}</span>
        <span class="field-type">{notes}</span>
    }
}

pub(super) fn has_help(view: &FieldView) -> bool {
    view.shows_description || !view.about.hints.is_empty()
}

fn help(view: &FieldView) -> Option<impl IntoView + use<>> {
    let about = &view.about;
    has_help(view).then(|| {
        let description = about.description.clone().filter(|_| view.shows_description).map(|text| text + " ");
        let hints = (!about.hints.is_empty())
            .then(|| view! { class = "mv", <span class="field-hints">{about.hints.clone()}</span> });
        view! { class = "mv", <p class="field-help" id=format!("h{}", view.id)>{description} {hints}</p> }
    })
}

fn error(view: &FieldView) -> Option<impl IntoView + use<>> {
    let message = view.error.clone()?;
    Some(view! { class = "mv", <p class="field-error" id=format!("e{}", view.id)>{message}</p> })
}
