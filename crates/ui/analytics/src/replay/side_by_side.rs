//! The recorded result beside the new one.

use crate::widgets::Button;
use leptos::{either::Either, prelude::*};
use machvive_kit::{Glyph, LongText};
use machvive_model::replay::{DiffRow, DiffRowKind};

const FIRST_ROWS: usize = 300;
const LINE_START: u32 = 600;
const DEEPEST_INDENT: usize = 8;

#[component]
pub fn SideBySide(rows: Vec<DiffRow>) -> impl IntoView {
    let (total, shown) = (rows.len(), RwSignal::new(FIRST_ROWS));
    let lines =
        move || rows.iter().take(shown.get()).map(|row| view! { class = "mv", <Row row=row.clone() /> }).collect_view();
    view! { class = "mv",
        <table class="diff" aria-label="The recorded result beside the new one">
            <thead><tr><th scope="col">"Recorded"</th><th scope="col">"Now"</th></tr></thead>
            <tbody>{lines}</tbody>
        </table>
        <div hidden=move || { shown.get() >= total }>
            <Button class="ghost small" glyph=Glyph::CHEVRON_DOWN label="Show more lines" on_press=move || shown.set(shown.get() * 2) />
        </div>
    }
}

#[component]
fn Row(row: DiffRow) -> impl IntoView {
    let DiffRow { kind, depth, pointer, recorded, now } = row;
    let cell = |text: Option<String>| {
        let (absent, indent) = (text.is_none(), format!("{}ch", 3 + 2 * depth.min(DEEPEST_INDENT)));
        let text = text.map(|text| view! { class = "mv", <LongText text=text.into() first=LINE_START /> });
        view! { class = "mv", <td class:absent=absent style:padding-left=indent>{text}</td> }
    };
    let cells = match kind {
        DiffRowKind::Gap => Either::Left(view! { class = "mv", <td colspan="2">{recorded}</td> }),
        _ => Either::Right([recorded, now].map(cell)),
    };
    view! { class = "mv", <tr data-kind=format!("{kind:?}").to_lowercase() title=pointer>{cells}</tr> }
}
