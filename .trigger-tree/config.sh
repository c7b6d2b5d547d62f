# The walkthrough's pages are part of the interface, not docs for agents.
TT_SCOPE_IGNORE='media/*'
