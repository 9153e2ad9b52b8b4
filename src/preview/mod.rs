//! Pictures of a finished payload: a contact sheet and a web page.
