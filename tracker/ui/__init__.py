"""The terminal editor.

`state` holds what it knows and `commands` change that, both without Textual. `panels` draw it,
`dialogs` put a command's questions to the user, and `app` joins them to the terminal.
"""
