//! A person's gestures as Playwright's own.

use machvive_model::{Gesture, Target};
use machvive_replay::address::Address;
use machvive_replay::plan::{Act, Supply};

use super::Writer;
use super::code::string;

impl Writer<'_> {
    /// One statement.
    pub(super) fn action(&self, act: &Act) -> String {
        let given = |pointer| self.given(&act.template, pointer, None);
        let on = |target, what: &str| format!("await (await {}).{what}", self.element(act, target));
        let inputs = act.template.inputs.iter().filter(|input| input.pointer == "/value");
        let is_secret = inputs.flat_map(|input| &input.slots).any(|slot| match slot.from {
            Supply::Secret(secret) => self.plan.secrets[secret].request.stand_in.is_none(),
            Supply::Link(link) => machvive_mask::is_placeholder(&self.plan.links[link].recorded),
        });
        match &act.gesture {
            Gesture::Click { target, point, double } => {
                let position = point.map(|at| format!("{{ position: {{ x: {}, y: {} }} }}", at.x, at.y));
                match (double, position) {
                    (false, position) => on(target, &format!("click({})", position.unwrap_or_default())),
                    (true, position) => format!(
                        "await app.clickAgain(await {}, {})",
                        self.element(act, target),
                        position.as_deref().unwrap_or("{}")
                    ),
                }
            }
            Gesture::Edit { target, .. } if is_secret => {
                format!("await app.typeSecret(await {}, {})", self.element(act, target), given("/value"))
            }
            Gesture::Edit { target, .. } => on(target, &format!("fill({})", given("/value"))),
            Gesture::Check { target, checked } => {
                format!("await app.tick(await {}, {checked})", self.element(act, target))
            }
            Gesture::Select { target, .. } => on(target, &format!("selectOption({})", given("/values"))),
            Gesture::Key { target, key } => on(target, &format!("press({})", string(key))),
            Gesture::Submit { target } => on(target, "evaluate((form) => form.requestSubmit())"),
            Gesture::Reload => "await page.reload()".to_owned(),
            Gesture::Back => "await page.goBack()".to_owned(),
            Gesture::Forward => "await page.goForward()".to_owned(),
            Gesture::Address { .. } if !act.template.inputs.is_empty() => format!("await app.go({})", given("/to")),
            Gesture::Address { to } => format!("await app.go({})", string(&Address::new(to).local())),
            // The step has an obstacle, and is not written.
            Gesture::Unrepeatable { .. } => String::new(),
        }
    }

    /// The element by what a person sees of it, with its path for where that gives several or none.
    fn element(&self, act: &Act, target: &Target) -> String {
        let (page, path) = (frame_of(target), path_of(target));
        let given = |member: &str| self.given(&act.template, &format!("/target/{member}"), None);
        let described = match target {
            Target { test_id: Some(id), .. } if id.attribute == "data-testid" => {
                format!("getByTestId({})", given("testId/value"))
            }
            Target { role: Some(role), name: Some(_), .. } => {
                format!("getByRole({}, {{ name: {}, exact: true }})", string(role), given("name"))
            }
            Target { label: Some(_), .. } => format!("getByLabel({}, {{ exact: true }})", given("label")),
            Target { text: Some(_), .. } => format!("getByText({}, {{ exact: true }})", given("text")),
            _ => return format!("app.find({path})"),
        };
        // When an element goes its neighbour takes its place, so a path by position must lead to the same words.
        let is_by_position = target.css.last().is_some_and(|css| css.contains(" > ") || css.contains(":not("));
        let words = target.name.as_ref().or(target.text.as_ref()).filter(|_| is_by_position && target.input.is_none());
        let words = words.map(|words| format!(", {}", string(words))).unwrap_or_default();
        format!("app.find({page}.{described}, {path}{words})")
    }
}

fn frame_of(target: &Target) -> String {
    let frames = target.frames.iter().map(|frame| format!(".frameLocator({})", string(&frame.join(" "))));
    format!("page{}", frames.collect::<String>())
}

/// The element by its CSS path alone.
pub(super) fn path_of(target: &Target) -> String {
    format!("{}.locator({})", frame_of(target), string(&target.css.join(" ")))
}
