//! The frame around a panel: inline, or a floating overlay with a launcher.
