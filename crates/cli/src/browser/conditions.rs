//! Gives a page the viewport, locale, time zone and clock that it had when it was recorded.

use anyhow::Result;
use machvive_flow::join_modules;
use machvive_model::{Start, Time};
use machvive_replay::SHIFT_CLOCK;
use serde_json::json;

use super::page::Page;

impl Page {
    /// Sets what `start` names. Gives a sentence for each thing that the browser refused.
    pub fn emulate(&mut self, start: &Start) -> Result<Vec<String>> {
        let mut requests = Vec::new();
        if let Some(viewport) = start.viewport {
            let (width, height) = (viewport.width, viewport.height);
            let metrics = json!({ "width": width, "height": height, "deviceScaleFactor": 0, "mobile": false });
            let id = self.send("Emulation.setDeviceMetricsOverride", metrics)?;
            requests.push((format!("viewport {width} × {height}"), self.answer(id)?));
        }
        if let Some(locale) = &start.locale {
            // An empty user agent leaves that as it is.
            self.prepare("Emulation.setUserAgentOverride", json!({ "userAgent": "", "acceptLanguage": locale }))?;
            let id = self.prepare("Emulation.setLocaleOverride", json!({ "locale": locale }))?;
            requests.push((format!("locale {locale}"), self.answer(id)?));
        }
        if let Some(zone) = &start.time_zone {
            let id = self.prepare("Emulation.setTimezoneOverride", json!({ "timezoneId": zone }))?;
            requests.push((format!("time zone {zone}"), self.answer(id)?));
        }
        let refused = requests.into_iter().filter(|(_, answer)| answer.error.is_some());
        Ok(refused.map(|(what, _)| format!("The browser does not take the recorded {what}.")).collect())
    }

    /// Makes it `time` now in every document. The clock runs on from there.
    pub fn set_clock(&mut self, time: Time) -> Result<()> {
        let shift = time.millis() - crate::clock::now().millis();
        self.add_script(&format!("(() => {{\n{}\nshiftClock({shift});\n}})();", join_modules(&[SHIFT_CLOCK])))
    }
}
