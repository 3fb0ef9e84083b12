//! How the page shows a tool's risk.

use machvive_openapi::Risk;

/// In the order of their discriminants.
pub const RISKS: [Risk; 3] = [Risk::Read, Risk::Write, Risk::Destructive];

pub struct RiskLabel {
    pub title: &'static str,
    /// The class that colours a badge.
    pub tone: &'static str,
    pub explanation: &'static str,
}

pub fn label(risk: Risk) -> RiskLabel {
    let (title, tone, explanation) = match risk {
        Risk::Read => ("Read", "ok", "Changes nothing. On by default, outside auth and admin routes."),
        Risk::Write => ("Write", "warn", "Creates or changes data. Off until you switch it on."),
        Risk::Destructive => ("Destructive", "err", "Deletes, pays or cancels. The person confirms every call."),
    };
    RiskLabel { title, tone, explanation }
}
