"""The screens that put a command's questions to the user."""

from tracker.ui.dialogs.base import Dialog
from tracker.ui.dialogs.files import FileDialog
from tracker.ui.dialogs.form import FormDialog
from tracker.ui.dialogs.help import HelpDialog
from tracker.ui.dialogs.menu import MenuDialog
from tracker.ui.state.editor import Editor
from tracker.ui.state.questions import FileQuestion, Form, Menu, Question


def dialog_for(editor: Editor, question: Question) -> Dialog:
    match question:
        case Form():
            return FormDialog(editor, question)
        case Menu():
            return MenuDialog(editor, question)
        case FileQuestion():
            return FileDialog(editor, question)
        case _:
            return HelpDialog(editor)
