"""The terminal editor.

`editor` holds the state and `commands` change it, both without Textual. `panels` draw the state,
`dialogs` put a command's questions to the user, and `app` joins them to the terminal.
"""
