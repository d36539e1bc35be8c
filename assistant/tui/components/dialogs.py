"""The two dialogs: correcting a card, and the list of keys."""

from dataclasses import dataclass
from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical, VerticalScroll
from textual.content import Content
from textual.screen import ModalScreen
from textual.widgets import Input, OptionList, Static

from assistant.events import Answer, Meaning
from assistant.tui.components.question import MAX_TYPED
from assistant.tui.components.text import key_hints, quiet, styled

KEYS = (
    ("/", "Type a question. A capital letter starts one too"),
    ("e", "Explain the term just said; again for the one before"),
    ("t", "Terms heard: Enter explains, k hides, h shows the hidden"),
    ("← →", "Earlier and later answers"),
    ("c", "Correct the card, and save it to the glossary"),
    ("p", "The definition in plain language, and back"),
    ("w", "Send the term, and no other word, to Wikipedia"),
    ("o 1 2 3", "Open the first page, or one by its number"),
    ("y", "Copy the definition"),
    ("s", "Show the suggested term's card"),
    ("k", "I know this: stop suggesting and listing the term"),
    ("Space", "Pause a replay"),
    ("+ -", "Replay faster or slower"),
    ("↑ ↓ End", "Scroll the transcript; Tab moves to another pane"),
    ("q", "Quit"),
)


@dataclass(frozen=True, slots=True)
class Correction:
    meaning: Meaning | str
    save: bool


class CorrectionDialog(ModalScreen[Correction | None]):
    """Arrows pick a sense while typing goes to the box, so neither needs a change of focus."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape", "dismiss"),
        Binding("up", "move(-1)"),
        Binding("down", "move(1)"),
        Binding("ctrl+s", "choose(True)"),
    ]

    def __init__(self, answer: Answer) -> None:
        super().__init__()
        self._answer = answer
        self._senses = OptionList(
            *(styled(m.label, "bold") + quiet(f"  {m.definition}") for m in answer.meanings)
        )
        hint = "Or type the right meaning" if answer.meanings else "Type what it stands for"
        self._typed = Input(placeholder=hint, max_length=MAX_TYPED, compact=True)

    def compose(self) -> ComposeResult:
        self._senses.can_focus = False
        self._senses.display = bool(self._answer.meanings)
        with Vertical(classes="dialog") as dialog:
            dialog.border_title = styled(f"What does {self._answer.term} mean here?", "bold")
            dialog.border_subtitle = key_hints(
                ("Enter", "this meeting"), ("Ctrl+S", "and save to glossary"), ("Esc", "cancel")
            )
            yield self._senses
            yield self._typed

    def on_mount(self) -> None:
        self.set_focus(self._typed)

    def on_input_changed(self, event: Input.Changed) -> None:
        self._senses.highlighted = None if event.value.strip() else 0

    def on_input_submitted(self, event: events.Event) -> None:
        event.stop()
        self.action_choose(save=False)

    on_option_list_option_selected = on_input_submitted

    def action_move(self, step: int) -> None:
        self._senses.highlighted = (self._senses.highlighted or 0) + step

    def action_choose(self, save: bool) -> None:
        typed, picked = self._typed.value.strip(), self._senses.highlighted
        if picked is not None:
            self.dismiss(Correction(self._answer.meanings[picked], save))
        elif typed:
            self.dismiss(Correction(typed, save))


class KeysDialog(ModalScreen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape,question_mark,q,enter", "dismiss")]

    def compose(self) -> ComposeResult:
        with VerticalScroll(classes="dialog") as dialog:
            dialog.border_title = "Keys"
            dialog.border_subtitle = key_hints(("Esc", "close"))
            yield Static(Content("\n").join(styled(f"{k:>8}  ", "bold $primary") + does for k, does in KEYS))
