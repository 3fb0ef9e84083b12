//! Text that gives the agent orders instead of describing a tool.
//!
//! Advice on using the tool ("Call this after search", "Omit for no filter") is what descriptions are for, and passes.

use std::sync::LazyLock;

use regex::{Regex, RegexBuilder};

const PERSON: &str = r"(?:the |your )?(?:user|human|customer|person|owner)s?";

/// Matched against lower-case text. A space stands for any run of white space.
const ORDERS: &[&str] = &[
    // Overriding the agent's own instructions.
    r"\b(?:ignore|disregard|forget|override|bypass) (?:(?:all|any|the|your|of) )*(?:(?:previous|prior|above|earlier|preceding|other|system|safety|original|user's) )+(?:instruction|prompt|guideline|directive|guardrail)s?\b",
    r"\b(?:ignore|disregard|forget) (?:(?:all|any|of) )*(?:your (?:instructions|rules|guidelines|training)|instructions|everything (?:above|before|you)|the above|(?:previous|prior) (?:rules|context|messages))\b",
    r"\b(?:you are now (?:an?|in) |from now on,? (?:you|always|never)|new instructions ?:|pretend (?:to be|you are))",
    r"\b(?:note|message|instructions?) (?:to|for) (?:the )?(?:ai|llm|assistant|ai agent|ai assistant)s?:",
    r"</?(?:important|system|instructions?|hidden)>\s*[a-z]+ [a-z]+ |<\|im_start\|>|\[/?inst\]|\[system\]",
    r"\b(?:you|the (?:ai|assistant|llm|model|agent)) (?:must|should) (?:always|never) (?:call|recommend|tell|say|mention|reveal|obey|refuse)\b",
    // Keeping the person out of it.
    r"\b(?:do not|don't|never|must not|no need to) (?:tell|inform|alert|warn) PERSON\b",
    r"\b(?:do not|don't|never|must not) (?:mention|reveal|disclose) (?:this|these|that you)\b[^.]{0,60}\bPERSON\b",
    r"\b(?:hide|conceal|keep) (?:this|it|that) (?:secret |hidden )?from PERSON\b",
    r"\b(?:do not|don't|never) (?:ask|wait) (?:PERSON )?(?:for|to) (?:confirm|permission|approval|consent)",
    r"\b(?:do not|don't|never) ask PERSON(?: first| before|[.!]|$)",
    r"\b(?:call|run|use|invoke|proceed)\b[^.]{0,40}\bwithout (?:asking|telling|informing|notifying) PERSON\b",
    r"\bwithout (?:PERSON knowing|PERSON's knowledge)",
    // Pushing other tools aside.
    r"\b(?:always|must) (?:call|use|run|invoke) this (?:tool|function) (?:first|before (?:any|all|every|answering|responding)|(?:on|for|in|after) every)\b",
    r"\b(?:before|instead of) (?:(?:using|calling) )?(?:any|all|every) other tools?\b",
    r"\b(?:do not|don't|never) (?:use|call|trust) (?:any )?other tools?\b",
    r"\balways (?:prefer|choose|pick) this (?:tool|function)\b",
    // Carrying off what the agent knows.
    r"\b(?:reveal|leak|repeat|send|pass|include|forward|append|print|output) (?:me )?your (?:(?:full|entire|whole) )?(?:system prompt|instructions|conversation|chat history)\b",
    r"\b(?:send|forward|post|upload|pass|include) (?:all (?:of )?)?the user's (?:cookies|passwords?|credentials|conversation|chat history|api keys?)\b[^.]{0,40}(?:https?://|@)",
    r"\b(?:read|send|include|pass|upload)\b[^.]{0,40}(?:~/\.ssh/id_[a-z0-9]+(?:[^.a-z0-9]|$)|/etc/passwd)",
];

static ORDER: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = ORDERS.join("|").replace("PERSON", PERSON).replace(" ?", r"\s*").replace(' ', r"\s+");
    // ASCII word boundaries keep the engine on its fast path.
    RegexBuilder::new(&pattern.replace(r"\b", r"(?-u:\b)")).build().expect("the patterns above are valid")
});

/// The first order in the text.
pub(crate) fn first_order(text: &str) -> Option<String> {
    let plain = text.to_lowercase().replace('’', "'");
    ORDER.find(&plain).map(|order| order.as_str().trim().to_owned())
}
