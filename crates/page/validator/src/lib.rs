//! JSON Schema validation and the audit, for the panels. `js/contracts/validator.ts` describes the exports.

mod audit;
mod validation;
